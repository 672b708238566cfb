package store

import (
	"database/sql"
	"errors"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
)

// entry is a row of the messages table: a message, or a compaction of those before it.
type entry struct {
	llm.Message
	Compaction *llm.Compaction `json:"compaction,omitempty"`
}

// Messages is the model's history, up to and including a turn, as its compactions have left it.
func (c *Chats) Messages(through Turn) ([]llm.Message, error) {
	entries, err := collect(c.db, scanJSON[entry], "SELECT json FROM messages WHERE chat = ? AND turn <= ? ORDER BY turn, id", through.Chat, through.Number)
	var history []llm.Message
	for _, next := range entries {
		if next.Compaction != nil {
			history = next.Compaction.Apply(history)
		} else {
			history = append(history, next.Message)
		}
	}
	return history, err
}

// Compact adds a compaction to a turn, with how full it leaves the context window.
func (c *Chats) Compact(turn Turn, compaction llm.Compaction, use event.ContextUse) error {
	return Transact(c.db, func(tx Tx) error {
		if err := insertJSON(tx, insertMessage, entry{Compaction: &compaction}, turn.Chat, turn.Number); err != nil {
			return err
		}
		return setContextUse(tx, turn, use)
	})
}

func setContextUse(tx Tx, turn Turn, use event.ContextUse) error {
	_, err := tx.Exec("UPDATE turns SET context_used = ?, context_window = ? WHERE chat = ? AND number = ?", use.Used, use.Window, turn.Chat, turn.Number)
	return err
}

// ContextUse is how full a chat's context window was when it was last measured.
func (c *Chats) ContextUse(chat string) (use event.ContextUse, err error) {
	err = c.db.QueryRow("SELECT context_used, context_window FROM turns WHERE chat = ? AND context_window > 0 ORDER BY number DESC LIMIT 1", chat).Scan(&use.Used, &use.Window)
	if errors.Is(err, sql.ErrNoRows) {
		return use, nil
	}
	return use, err
}
