// Package ledger stores what review knows besides the files themselves: the pending files, the
// journal, the decisions, the running commands and the writes in progress.
package ledger

import (
	"slices"
	"strings"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/rows"
)

// Schema creates the tables of a Ledger. A path is kept in a column, never in JSON,
// because it need not be UTF-8.
const Schema = `
CREATE TABLE pending (path TEXT PRIMARY KEY, file TEXT NOT NULL);
CREATE TABLE journal (
	id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER DEFAULT (unixepoch()),
	author TEXT NOT NULL, chat TEXT NOT NULL, command INTEGER, path TEXT, entry TEXT
);
-- Chats keep places in the journal, and may outlive it. Counting on from the time gives none out twice.
INSERT INTO sqlite_sequence VALUES ('journal', CAST(unixepoch('subsec') * 1000000 AS INTEGER));
CREATE INDEX journal_path ON journal (path);
CREATE INDEX journal_command ON journal (command);
CREATE INDEX journal_marks ON journal (author) WHERE path IS NULL;
CREATE TABLE decided (
	decision INTEGER REFERENCES journal ON DELETE CASCADE, path TEXT, records TEXT NOT NULL,
	PRIMARY KEY (decision, path)
);
CREATE TABLE notices (id INTEGER PRIMARY KEY, chat TEXT, decision INTEGER, path TEXT, text TEXT, heard INTEGER DEFAULT 0);
CREATE INDEX notices_decision ON notices (decision, path);
CREATE TABLE commands (id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT, chat TEXT, text TEXT, phase INTEGER);
CREATE TABLE intents (id INTEGER PRIMARY KEY, path TEXT, temp TEXT, step TEXT NOT NULL);
CREATE TABLE folders (path TEXT PRIMARY KEY, made INTEGER, mode INTEGER);
CREATE TABLE heads (top TEXT PRIMARY KEY, hash TEXT);
CREATE TABLE losses (path TEXT PRIMARY KEY, time INTEGER DEFAULT (unixepoch()));`

// Ledger reads and writes through a database or a transaction.
type Ledger struct{ DB rows.Querier }

func (l Ledger) exec(query string, args ...any) error {
	_, err := l.DB.Exec(query, args...)
	return err
}

func (l Ledger) insert(query string, args ...any) (id int64, err error) {
	result, err := l.DB.Exec(query, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// File is a file under review.
type File struct {
	Path string `json:"-"`
	baseline.Record
	// Summary lets the pending files be listed without reading their contents.
	Summary  reviewapi.PendingFile `json:"summary"`
	Chats    []string              `json:"chats,omitempty"`
	Commands []string              `json:"commands,omitempty"`
	// MovedFrom is a name as the user sees it.
	MovedFrom string `json:"moved_from,omitempty"`
	// LastEntry is the journal's latest change by the agent, and LastCommand the command that made it.
	LastEntry   int64 `json:"last_entry,omitempty"`
	LastCommand int64 `json:"last_command,omitempty"`
	// Unknown is set while it is mixed because the author of a change is not known.
	Unknown bool `json:"unknown,omitempty"`
	// Covered has the changes of unknown author that the agent has overwritten.
	Covered []baseline.Covered `json:"covered,omitempty"`
	// AddedInSight is set for an added file that was not ignored at the time. It leaves review if it becomes ignored.
	AddedInSight bool `json:"added_in_sight,omitempty"`
	// Original is the ignored file that this one was, before one move or several.
	Original string `json:"original,omitempty"`
	// Committed is the hash of a content that the agent has committed, or "-" for a deletion.
	Committed string `json:"committed,omitempty"`
}

const maxCommands = 20

// Credit adds an author to those who changed the file.
func (f *File) Credit(chats, commands []string) {
	f.Chats, f.Commands = union(f.Chats, chats), union(f.Commands, commands)
	f.Commands = f.Commands[max(0, len(f.Commands)-maxCommands):]
}

func union(list, more []string) []string {
	list = slices.Clone(list)
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func (f *File) fields() []any { return []any{&f.Path, rows.JSON{Of: f}} }

// File returns the zero File for a path that is not pending.
func (l Ledger) File(path string) (File, error) {
	return rows.First(l.DB, (*File).fields, `SELECT path, file FROM pending WHERE path = ?`, path)
}

// Files returns every pending file, ordered by path.
func (l Ledger) Files() ([]File, error) {
	return rows.All(l.DB, (*File).fields, `SELECT path, file FROM pending ORDER BY path`)
}

// MovedFrom returns the pending files that were moved from one name.
func (l Ledger) MovedFrom(name string) ([]File, error) {
	return rows.All(l.DB, (*File).fields, `SELECT path, file FROM pending WHERE file ->> 'moved_from' = ? ORDER BY path`, name)
}

// Paths returns the path of every pending file, in order.
func (l Ledger) Paths() ([]string, error) {
	return rows.Column[string](l.DB, `SELECT path FROM pending ORDER BY path`)
}

// SaveFile stores a file, or takes it out of review if it is not pending.
func (l Ledger) SaveFile(file File) error {
	if !file.Pending() {
		return l.exec(`DELETE FROM pending WHERE path = ?`, file.Path)
	}
	return l.exec(`INSERT OR REPLACE INTO pending VALUES (?, ?)`, file.Path, rows.JSON{Of: file})
}

// Idle reports whether nothing is pending, nothing could become pending again, and no command is running.
func (l Ledger) Idle() (idle bool, err error) {
	err = l.DB.QueryRow(`SELECT NOT EXISTS (SELECT 1 FROM pending) AND NOT EXISTS (SELECT 1 FROM commands)
		AND NOT EXISTS (SELECT 1 FROM superseded)`).Scan(&idle)
	return idle, err
}

// PendingAmong returns those of a few hundred paths that are pending.
func (l Ledger) PendingAmong(paths []string) (map[string]File, error) {
	args := make([]any, len(paths))
	for n, path := range paths {
		args[n] = path
	}
	places := strings.TrimPrefix(strings.Repeat(",?", len(paths)), ",")
	files, err := rows.All(l.DB, (*File).fields, `SELECT path, file FROM pending WHERE path IN (`+places+`)`, args...)
	byPath := make(map[string]File, len(files))
	for _, file := range files {
		byPath[file.Path] = file
	}
	return byPath, err
}
