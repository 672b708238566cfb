package store

import (
	"database/sql"
	"encoding/json"
	"errors"

	"bottega/backend/event"
)

// ErrNotQueued means that a message has been delivered or removed in the meantime.
var ErrNotQueued = errors.New("that message has already left the queue")

// Mode is a chat's mode, which is Agent until it is set.
func (c *Chats) Mode(chat string) (mode event.Mode, err error) {
	err = c.db.QueryRow("SELECT coalesce((SELECT mode FROM modes WHERE chat = ?), ?)", chat, event.AgentMode).Scan(&mode)
	return mode, err
}

// SetMode works on a chat that has no turn yet, too.
func (c *Chats) SetMode(chat string, mode event.Mode) error {
	_, err := c.db.Exec("REPLACE INTO modes VALUES (?, ?)", chat, mode)
	return err
}

// ModelChoice is a chat's own model, which is empty until it is set.
func (c *Chats) ModelChoice(chat string) (choice event.ModelChoice, err error) {
	err = c.db.QueryRow("SELECT provider, model, effort, agent FROM model_choices WHERE chat = ?", chat).Scan(&choice.Provider, &choice.Model, &choice.Effort, &choice.Agent)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return choice, err
}

// SetModelChoice works on a chat that has no turn yet, too.
func (c *Chats) SetModelChoice(chat string, choice event.ModelChoice) error {
	_, err := c.db.Exec("REPLACE INTO model_choices VALUES (?, ?, ?, ?, ?)", chat, choice.Provider, choice.Model, choice.Effort, choice.Agent)
	return err
}

// Queue lists the messages that wait for a chat's agent, oldest first.
func (c *Chats) Queue(chat string) ([]event.Queued, error) {
	return collect(c.db, func(rows *sql.Rows, queued *event.Queued) error {
		var data []byte
		if err := rows.Scan(&queued.ID, &queued.Problem, &data); err != nil {
			return err
		}
		return json.Unmarshal(data, &queued.Message)
	}, "SELECT id, problem, json FROM queue WHERE chat = ? ORDER BY id", chat)
}

// Enqueue adds a message to the end of a chat's queue.
func (c *Chats) Enqueue(chat string, message event.Message) error {
	return Transact(c.db, func(tx Tx) error {
		return insertJSON(tx, "INSERT INTO queue (json, chat) VALUES (?, ?)", message, chat)
	})
}

// Hold notes why a queued message could not be delivered.
func (c *Chats) Hold(id int64, problem string) error {
	_, err := c.db.Exec("UPDATE queue SET problem = ? WHERE id = ?", problem, id)
	return err
}

// Unqueue takes a message out of a chat's queue.
func (c *Chats) Unqueue(chat string, id int64) error {
	return Transact(c.db, func(tx Tx) error { return unqueue(tx, chat, id) })
}

func unqueue(tx Tx, chat string, id int64) error {
	err := tx.QueryRow("DELETE FROM queue WHERE chat = ? AND id = ? RETURNING id", chat, id).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotQueued
	}
	return err
}
