package ledger

import (
	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/rows"
	"bottega/backend/internal/review/version"
)

// Author is who or what made an entry of the journal. The words are stored.
type Author string

// The authors. The user has no entries: a user's edit is any difference between one entry's After and the next entry's Before.
const (
	ByAgent   Author = "agent"
	ByCommand Author = "command"
	// ByCommandOrUser is the unknown author of a change that was made while a command ran.
	ByCommandOrUser Author = "unsure"
	ByAccept        Author = "accept"
	ByReject        Author = "reject"
	ByRestore       Author = "restore"
	ByUndo          Author = "undo"
	// ByCheckpoint only marks a place.
	ByCheckpoint Author = "checkpoint"
)

// Entry is one change to one file.
type Entry struct {
	ID      int64  `json:"-"`
	Path    string `json:"-"`
	Author  Author `json:"author"`
	Chat    string `json:"chat,omitempty"`
	Command int64  `json:"command,omitempty"`
	// Text is the start of the command.
	Text string `json:"text,omitempty"`
	// Provisional is set when the change becomes the command's if that turns out to have been alone and quick.
	Provisional bool `json:"provisional,omitempty"`
	// Original is the file's own path if it is ignored, and otherwise File.Original.
	Original string `json:"original,omitempty"`
	// Before is review's record just before the change; its Disk is what the file held.
	Before baseline.Record `json:"before"`
	After  version.State   `json:"after"`
	// FormerInode lets a move be recognised.
	FormerInode uint64 `json:"former_inode,omitempty"`
	// Decision is the one that made the change, or that was undone. A restore went back to Checkpoint.
	Decision   int64 `json:"decision,omitempty"`
	Checkpoint int64 `json:"checkpoint,omitempty"`
	// Undone is review's record just after an undo.
	Undone *baseline.Record `json:"undone,omitempty"`
}

// ByChat reports whether the change is one that a restore of chat reverts.
func (e Entry) ByChat(chat string) bool { return e.Chat == chat && e.ByAnyChat() }

// ByAnyChat reports whether the change is not a decision's.
func (e Entry) ByAnyChat() bool {
	return e.Author == ByAgent || e.Author == ByCommand || e.Author == ByCommandOrUser
}

func (e *Entry) fields() []any { return []any{&e.ID, &e.Path, rows.JSON{Of: e}} }

func (l Ledger) entries(where string, args ...any) ([]Entry, error) {
	return rows.All(l.DB, (*Entry).fields, `SELECT id, path, entry FROM journal WHERE `+where, args...)
}

// Append adds an entry. A command's further change to a file extends its last one, unless
// something lies between them, so that a growing log does not fill the store.
func (l Ledger) Append(entry Entry) (id int64, err error) {
	last, err := l.extendable(entry)
	if err != nil {
		return 0, err
	}
	if last != nil {
		last.After = entry.After
		return last.ID, l.exec(`UPDATE journal SET entry = ? WHERE id = ?`, rows.JSON{Of: last}, last.ID)
	}
	return l.insert(`INSERT INTO journal (author, chat, command, path, entry) VALUES (?, ?, ?, ?, ?)`,
		entry.Author, entry.Chat, entry.Command, entry.Path, rows.JSON{Of: entry})
}

func (l Ledger) extendable(next Entry) (*Entry, error) {
	if next.Command == 0 {
		return nil, nil
	}
	found, err := l.entries(`path = ? ORDER BY id DESC LIMIT 1`, next.Path)
	if len(found) == 0 || found[0].Command != next.Command || found[0].Author != next.Author ||
		found[0].Provisional != next.Provisional || found[0].After != next.Before.Disk {
		return nil, err
	}
	if checkpoint, err := l.LatestCheckpoint(); err != nil || checkpoint > found[0].ID {
		return nil, err
	}
	return &found[0], nil
}

// Doubt records that a command's change to a file may include the user's work.
func (l Ledger) Doubt(command int64, path string) error {
	return l.exec(`UPDATE journal SET author = ?1, entry = json_set(entry, '$.author', ?1) WHERE path = ?2 AND +command = ?3`,
		ByCommandOrUser, path, command)
}

// Withdraw removes a command's entries for a file.
func (l Ledger) Withdraw(command int64, path string) error {
	return l.exec(`DELETE FROM journal WHERE path = ? AND +command = ?`, path, command)
}

// Latest returns a file's latest entry, or the zero Entry.
func (l Ledger) Latest(path string) (Entry, error) {
	return rows.First(l.DB, (*Entry).fields, `SELECT id, path, entry FROM journal WHERE path = ? ORDER BY id DESC LIMIT 1`, path)
}

// OfCommand returns a command's entries, by path and then in order.
func (l Ledger) OfCommand(command int64) ([]Entry, error) {
	return l.entries(`command = ? ORDER BY path, id`, command)
}

// History returns a file's entries after a place in the journal, in order.
func (l Ledger) History(path string, after int64) ([]Entry, error) {
	return l.entries(`path = ? AND id > ? ORDER BY id`, path, after)
}

// ChangedBy returns the files that a chat changed after a place in the journal.
func (l Ledger) ChangedBy(chat string, after int64) ([]string, error) {
	return rows.Column[string](l.DB, `SELECT DISTINCT path FROM journal WHERE id > ? AND chat = ? AND author IN (?, ?, ?) ORDER BY path`,
		after, chat, ByAgent, ByCommand, ByCommandOrUser)
}

// Mark adds a checkpoint or a decision, and returns its place.
func (l Ledger) Mark(kind Author, chat string) (int64, error) {
	return l.insert(`INSERT INTO journal (author, chat) VALUES (?, ?)`, kind, chat)
}

// MarkCheckpoint adds a checkpoint, made while a git branch was checked out, or none.
func (l Ledger) MarkCheckpoint(chat, branch string) (int64, error) {
	return l.insert(`INSERT INTO journal (author, chat, entry) VALUES (?, ?, json_object('branch', ?))`, ByCheckpoint, chat, branch)
}

// Checkpoint returns the branch of a checkpoint, and whether that was made and is still kept.
func (l Ledger) Checkpoint(id int64) (branch string, kept bool, err error) {
	found, err := rows.Column[string](l.DB, `SELECT coalesce(entry ->> 'branch', '') FROM journal WHERE id = ? AND author = ?`, id, ByCheckpoint)
	if len(found) == 0 {
		return "", false, err
	}
	return found[0], true, nil
}

// Checkpoints returns a chat's, in order.
func (l Ledger) Checkpoints(chat string) ([]int64, error) {
	return rows.Column[int64](l.DB, `SELECT id FROM journal INDEXED BY journal_marks WHERE path IS NULL AND author = ? AND chat = ? ORDER BY id`, ByCheckpoint, chat)
}

// LatestCheckpoint is 0 if there is none.
func (l Ledger) LatestCheckpoint() (id int64, err error) {
	err = l.DB.QueryRow(`SELECT coalesce(max(id), 0) FROM journal WHERE path IS NULL AND author = ?`, ByCheckpoint).Scan(&id)
	return id, err
}

// End is the latest place that has been given out.
func (l Ledger) End() (id int64, err error) {
	err = l.DB.QueryRow(`SELECT seq FROM sqlite_sequence WHERE name = 'journal'`).Scan(&id)
	return id, err
}
