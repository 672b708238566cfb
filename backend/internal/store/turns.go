package store

import (
	"database/sql"
	"encoding/json"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
)

// Turn names one turn of one chat, counting from 1.
type Turn struct {
	Chat   string
	Number int
}

// Opening is how a turn begins.
type Opening struct {
	// Entry describes the chat, if this is its first turn.
	Entry Entry
	// Queued, if set, is the message's id in the queue, which it leaves.
	Queued     int64
	Checkpoint int64
	Message    llm.Message
	Item       event.Item
}

// Begin stores a turn with the user's message, in place of any turns from that number on.
func (c *Chats) Begin(turn Turn, opening Opening) error {
	return Transact(c.db, func(tx Tx) error {
		if opening.Queued != 0 {
			if err := unqueue(tx, turn.Chat, opening.Queued); err != nil {
				return err
			}
		}
		if err := touch(tx, turn.Chat, opening.Entry, turn.Number == 1); err != nil {
			return err
		}
		if _, err := tx.Exec("DELETE FROM turns WHERE chat = ? AND number >= ?", turn.Chat, turn.Number); err != nil {
			return err
		}
		if _, err := tx.Exec("UPDATE calls SET turn = 0 WHERE chat = ? AND turn >= ?", turn.Chat, turn.Number); err != nil {
			return err
		}
		if _, err := tx.Exec("INSERT INTO turns (chat, number, checkpoint) VALUES (?, ?, ?)", turn.Chat, turn.Number, opening.Checkpoint); err != nil {
			return err
		}
		return write(tx, turn, []llm.Message{opening.Message}, []event.Item{opening.Item})
	})
}

// Append adds messages to a turn and saves its new or changed items and the files that it has seen, all at once.
func (c *Chats) Append(turn Turn, messages []llm.Message, items []event.Item) error {
	return Transact(c.db, func(tx Tx) error {
		c.storeMarks(tx, turn)
		return write(tx, turn, messages, items)
	})
}

const insertMessage = "INSERT INTO messages (json, chat, turn) VALUES (?, ?, ?)"

func write(tx Tx, turn Turn, messages []llm.Message, items []event.Item) error {
	for _, message := range messages {
		if err := insertJSON(tx, insertMessage, message, turn.Chat, turn.Number); err != nil {
			return err
		}
	}
	for _, item := range items {
		if err := insertJSON(tx, "REPLACE INTO items (json, chat, turn, id) VALUES (?, ?, ?, ?)", item, turn.Chat, item.Turn, item.ID); err != nil {
			return err
		}
	}
	return nil
}

func insertJSON(tx Tx, query string, value any, rest ...any) error {
	data, err := json.Marshal(value)
	if err == nil {
		_, err = tx.Exec(query, append([]any{string(data)}, rest...)...)
	}
	return err
}

// Items is what the user sees of a chat.
func (c *Chats) Items(chat string) ([]event.Item, error) {
	return collect(c.db, scanJSON[event.Item], "SELECT json FROM items WHERE chat = ? ORDER BY turn, id", chat)
}

// LastItems is the end of Items, count long at most.
func (c *Chats) LastItems(chat string, count int) ([]event.Item, error) {
	items, err := collect(c.db, scanJSON[event.Item], "SELECT json FROM items WHERE chat = ? ORDER BY turn DESC, id DESC LIMIT ?", chat, count)
	slices.Reverse(items)
	return items, err
}

func scanJSON[T any](rows *sql.Rows, into *T) error {
	var data sql.RawBytes
	if err := rows.Scan(&data); err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// Checkpoints returns the checkpoint of each of a chat's turns, in order.
func (c *Chats) Checkpoints(chat string) ([]int64, error) {
	return collect(c.db, func(rows *sql.Rows, id *int64) error { return rows.Scan(id) }, "SELECT checkpoint FROM turns WHERE chat = ? ORDER BY number", chat)
}
