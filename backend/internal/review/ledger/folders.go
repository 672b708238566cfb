package ledger

import (
	"io/fs"

	"bottega/backend/internal/review/rows"
)

// Folder is what is remembered of a folder that the agent made or removed.
type Folder struct {
	// Made is set when it may go again once it is empty.
	Made bool
	// Mode is what it should have if it is made again, or 0.
	Mode fs.FileMode
}

// Folder returns the zero Folder for one of which nothing is remembered.
func (l Ledger) Folder(path string) (Folder, error) {
	return rows.First(l.DB, func(f *Folder) []any { return []any{&f.Made, &f.Mode} }, `SELECT made, mode FROM folders WHERE path = ?`, path)
}

// SaveFolder remembers a folder; the zero Folder forgets it.
func (l Ledger) SaveFolder(path string, folder Folder) error {
	if folder == (Folder{}) {
		return l.exec(`DELETE FROM folders WHERE path = ?`, path)
	}
	return l.exec(`INSERT OR REPLACE INTO folders VALUES (?, ?, ?)`, path, folder.Made, folder.Mode)
}

// MarkMade notes that the agent, or review, made a folder.
func (l Ledger) MarkMade(path string) error {
	return l.exec(`INSERT INTO folders VALUES (?, 1, 0) ON CONFLICT DO UPDATE SET made = 1`, path)
}

// UnmarkMade notes that such a folder has been removed.
func (l Ledger) UnmarkMade(path string) error {
	return l.exec(`UPDATE folders SET made = 0 WHERE path = ?`, path)
}

// FolderMove is a command's renaming of a folder.
type FolderMove struct {
	ID, Command    int64
	Source, Target string
	// Decision is the one that moved the rest of it back, and Entries names what that was, with a NUL after each.
	Decision int64
	Entries  string
}

// FolderMoves returns them all, the latest first.
func (l Ledger) FolderMoves() ([]FolderMove, error) {
	return rows.All(l.DB, func(m *FolderMove) []any {
		return []any{&m.ID, &m.Command, &m.Source, &m.Target, &m.Decision, &m.Entries}
	},
		`SELECT id, command, source, target, decision, CAST(entries AS BLOB) FROM folder_moves ORDER BY id DESC`)
}

// SaveFolderMove adds one, or updates it.
func (l Ledger) SaveFolderMove(m FolderMove) error {
	return l.exec(`INSERT INTO folder_moves (command, source, target) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET decision = ?, entries = ?`,
		m.Command, m.Source, m.Target, m.Decision, []byte(m.Entries))
}
