package store

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"bottega/backend/event"
)

const chatsFile = "chats.db"

var chatMigrations = []string{`
	CREATE TABLE chats (
		id         TEXT PRIMARY KEY,
		title      TEXT NOT NULL,
		updated_ms INTEGER NOT NULL,
		-- The user's name for it, which hides the title.
		name       TEXT,
		-- For a subagent, the chat that started it and its type.
		parent     TEXT REFERENCES chats ON DELETE CASCADE,
		agent      TEXT NOT NULL
	) STRICT;
	-- A mode can be chosen, and a message queued, before a chat's first turn is stored.
	CREATE TABLE modes (
		chat TEXT PRIMARY KEY,
		mode TEXT NOT NULL
	) STRICT;
	CREATE TABLE queue (
		id      INTEGER PRIMARY KEY AUTOINCREMENT,
		chat    TEXT NOT NULL,
		json    TEXT NOT NULL,
		problem TEXT NOT NULL DEFAULT ''
	) STRICT;
	CREATE TABLE turns (
		chat       TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
		number     INTEGER NOT NULL,
		checkpoint INTEGER NOT NULL,
		context_used   INTEGER NOT NULL DEFAULT 0,
		context_window INTEGER NOT NULL DEFAULT 0,
		PRIMARY KEY (chat, number)
	) STRICT;
	-- What the model reads: messages, and compactions of those before them.
	CREATE TABLE messages (
		id   INTEGER PRIMARY KEY,
		chat TEXT NOT NULL,
		turn INTEGER NOT NULL,
		json TEXT NOT NULL,
		FOREIGN KEY (chat, turn) REFERENCES turns ON DELETE CASCADE
	) STRICT;
	CREATE INDEX messages_by_chat ON messages (chat, turn);
	-- What the user sees.
	CREATE TABLE items (
		chat TEXT NOT NULL,
		turn INTEGER NOT NULL,
		id   INTEGER NOT NULL,
		json TEXT NOT NULL,
		PRIMARY KEY (chat, turn, id),
		FOREIGN KEY (chat, turn) REFERENCES turns ON DELETE CASCADE
	) STRICT;
	-- The files whose content the model has read or written.
	CREATE TABLE seen (
		chat TEXT NOT NULL,
		turn INTEGER NOT NULL,
		path TEXT NOT NULL,
		hash TEXT NOT NULL,
		PRIMARY KEY (chat, path, turn),
		FOREIGN KEY (chat, turn) REFERENCES turns ON DELETE CASCADE
	) STRICT;
	-- Requests to models. They outlive a turn that is replaced, since they were paid for.
	CREATE TABLE calls (
		chat   TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
		id     INTEGER NOT NULL,
		turn   INTEGER NOT NULL,
		json   TEXT NOT NULL,
		runs   TEXT NOT NULL,
		detail BLOB NOT NULL,
		PRIMARY KEY (chat, id)
	) STRICT;
	-- The pieces of their bodies. These and a call's detail are compressed with Snappy.
	CREATE TABLE pieces (
		chat   TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
		number INTEGER NOT NULL,
		hash   BLOB NOT NULL,
		data   BLOB NOT NULL,
		PRIMARY KEY (chat, number),
		UNIQUE (chat, hash)
	) STRICT;
	-- Drafts, tabs and layout, in a form that the window owns.
	CREATE TABLE window_state (
		id   INTEGER PRIMARY KEY CHECK (id = 1),
		json TEXT NOT NULL
	) STRICT`, `
	-- Text in the editor that has not been saved, with the file's text from which it came.
	CREATE TABLE unsaved (
		path TEXT PRIMARY KEY,
		base TEXT NOT NULL,
		text TEXT NOT NULL,
		-- The editor that stored it, which alone may patch it.
		writer TEXT NOT NULL
	) STRICT`, `
	-- The model that a chat asks first. Like a mode, it can be chosen before the first turn.
	CREATE TABLE model_choices (
		chat     TEXT PRIMARY KEY,
		provider TEXT NOT NULL,
		model    TEXT NOT NULL,
		effort   TEXT NOT NULL
	) STRICT`, `
	-- How to save unsaved text whose file has gone.
	ALTER TABLE unsaved ADD COLUMN encoding TEXT NOT NULL DEFAULT '';
	ALTER TABLE unsaved ADD COLUMN ending TEXT NOT NULL DEFAULT ''`, `
	-- The worktree in which a chat runs. It is chosen before the first turn.
	CREATE TABLE worktrees (
		chat TEXT PRIMARY KEY,
		name TEXT NOT NULL
	) STRICT`, `
	-- Hosted agents: which one a chat has chosen, its session there, and what each has offered.
	ALTER TABLE model_choices ADD COLUMN agent TEXT NOT NULL DEFAULT '';
	CREATE TABLE agent_sessions (
		chat TEXT PRIMARY KEY REFERENCES chats ON DELETE CASCADE,
		json TEXT NOT NULL
	) STRICT;
	CREATE TABLE agent_offers (
		agent TEXT PRIMARY KEY,
		json  TEXT NOT NULL
	) STRICT`, `
	-- The latest pull request that was created from a chat's work.
	ALTER TABLE chats ADD COLUMN pull_request INTEGER NOT NULL DEFAULT 0;
	ALTER TABLE chats ADD COLUMN pull_request_url TEXT NOT NULL DEFAULT ''`, `
	-- The chats of comparisons, each with the output of its check.
	CREATE TABLE candidates (
		chat   TEXT PRIMARY KEY REFERENCES chats ON DELETE CASCADE,
		json   TEXT NOT NULL,
		output TEXT NOT NULL
	) STRICT`,
}

// Chats holds a workspace's chats.
type Chats struct {
	db *sql.DB
	// marks holds a hash for each mark.
	marks sync.Map
}

// OpenChats opens the chats in a workspace's data folder.
func OpenChats(dir string) (*Chats, error) {
	db, err := Open(filepath.Join(dir, chatsFile), chatMigrations)
	if err != nil {
		return nil, err
	}
	return &Chats{db: db}, nil
}

// Close releases the database.
func (c *Chats) Close() error { return c.db.Close() }

// List returns every chat that is not a subagent, the latest first.
func (c *Chats) List() ([]event.Chat, error) {
	return collect(c.db, func(rows *sql.Rows, chat *event.Chat) error {
		return rows.Scan(&chat.ID, &chat.Title, &chat.UpdatedMS, &chat.Worktree, &chat.PullRequest.Number, &chat.PullRequest.URL, &chat.Agent, &chat.Failed)
	}, `SELECT id, coalesce(name, title), updated_ms, coalesce((SELECT worktrees.name FROM worktrees WHERE chat = chats.id), ''),
		pull_request, pull_request_url, coalesce((SELECT model_choices.agent FROM model_choices WHERE chat = chats.id), ''),
		(SELECT json ->> 'kind' FROM items WHERE chat = chats.id ORDER BY turn DESC, id DESC LIMIT 1) IS 'error'
		FROM chats WHERE parent IS NULL AND updated_ms > 0 ORDER BY updated_ms DESC, rowid DESC`)
}

// Turns counts a chat's turns. A chat exists from its first turn on.
func (c *Chats) Turns(chat string) (int, error) {
	var count int
	err := c.db.QueryRow("SELECT count(*) FROM turns WHERE chat = ?", chat).Scan(&count)
	return count, err
}

// Checkpoint is the place in review's journal at which a turn began.
func (c *Chats) Checkpoint(chat string, turn int) (int64, error) {
	var checkpoint int64
	err := c.db.QueryRow("SELECT checkpoint FROM turns WHERE chat = ? AND number = ?", chat, turn).Scan(&checkpoint)
	if errors.Is(err, sql.ErrNoRows) {
		count, _ := c.Turns(chat) // only to word the error
		return 0, fmt.Errorf("there is no turn %d: the chat has %d", turn, count)
	}
	return checkpoint, err
}

// Delete permanently removes a chat and its subagents.
func (c *Chats) Delete(chat string) error {
	return Transact(c.db, func(tx Tx) error {
		_, err := tx.Exec("DELETE FROM chats WHERE id = ?1; DELETE FROM modes WHERE chat = ?1; DELETE FROM queue WHERE chat = ?1; "+
			"DELETE FROM model_choices WHERE chat = ?1; DELETE FROM worktrees WHERE chat = ?1", chat)
		return err
	})
}

func touch(tx Tx, chat string, entry Entry, retitle bool) error {
	_, err := tx.Exec(`INSERT INTO chats (id, title, parent, agent, updated_ms) VALUES (?, ?, nullif(?, ''), ?, ?)
		ON CONFLICT DO UPDATE SET updated_ms = excluded.updated_ms, title = iif(?, excluded.title, title)`,
		chat, entry.Title, entry.Parent, entry.Agent, time.Now().UnixMilli(), retitle)
	return err
}

func collect[T any](db *sql.DB, scan func(*sql.Rows, *T) error, query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var next T
		if err := scan(rows, &next); err != nil {
			return nil, err
		}
		all = append(all, next)
	}
	return all, rows.Err()
}
