package store

import (
	"database/sql"
	"errors"
)

// SetWorktree has a chat run in a worktree. It works on a chat that has no turn yet, too.
func (c *Chats) SetWorktree(chat, name string) error {
	_, err := c.db.Exec("REPLACE INTO worktrees VALUES (?, ?)", chat, name)
	return err
}

// Worktree names the worktree in which a chat, or the chat that started it, runs. It is "" for the main checkout.
func (c *Chats) Worktree(chat string) (name string, err error) {
	err = c.db.QueryRow("SELECT name FROM worktrees WHERE chat IN (?1, (SELECT parent FROM chats WHERE id = ?1))", chat).Scan(&name)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return name, err
}

// ChatsIn lists the chats that run in a worktree.
func (c *Chats) ChatsIn(name string) ([]string, error) {
	return collect(c.db, func(rows *sql.Rows, chat *string) error { return rows.Scan(chat) }, "SELECT chat FROM worktrees WHERE name = ?", name)
}

// LeaveWorktree moves the chats of a permanently deleted worktree to the main checkout.
func (c *Chats) LeaveWorktree(name string) error {
	return Transact(c.db, func(tx Tx) error {
		_, err := tx.Exec("UPDATE turns SET checkpoint = 0 WHERE chat IN (SELECT chat FROM worktrees WHERE name = ?1); "+
			"DELETE FROM candidates WHERE chat IN (SELECT chat FROM worktrees WHERE name = ?1); DELETE FROM worktrees WHERE name = ?1", name)
		return err
	})
}

// Fork copies a chat's turns before one of them to a new chat, with its mode. The copies have no checkpoints.
func (c *Chats) Fork(from Turn, chat, title string) error {
	return Transact(c.db, func(tx Tx) error {
		if from.Number > 1 {
			if err := touch(tx, chat, Entry{Title: title}, true); err != nil {
				return err
			}
		}
		for _, query := range []string{
			"INSERT INTO turns (chat, number, checkpoint, context_used, context_window) SELECT ?1, number, 0, context_used, context_window FROM turns WHERE chat = ?2 AND number < ?3",
			"INSERT INTO messages (chat, turn, json) SELECT ?1, turn, json FROM messages WHERE chat = ?2 AND turn < ?3 ORDER BY id",
			"INSERT INTO items (chat, turn, id, json) SELECT ?1, turn, id, json FROM items WHERE chat = ?2 AND turn < ?3",
			"INSERT INTO modes (chat, mode) SELECT ?1, mode FROM modes WHERE chat = ?2 AND ?3",
		} {
			if _, err := tx.Exec(query, chat, from.Chat, from.Number); err != nil {
				return err
			}
		}
		return nil
	})
}
