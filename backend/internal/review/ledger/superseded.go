package ledger

import (
	"bottega/backend/internal/review/rows"
)

// maxSuperseded is how many of a file's earlier records are kept: one for each discard that can be undone.
const maxSuperseded = 20

// Supersede keeps the record that a pending file had before an edit of the user's.
func (l Ledger) Supersede(file File) error {
	if err := l.exec(`INSERT INTO superseded (path, file) VALUES (?, ?)`, file.Path, rows.JSON{Of: file}); err != nil {
		return err
	}
	return l.exec(`DELETE FROM superseded WHERE id IN (SELECT id FROM superseded WHERE path = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`, file.Path, maxSuperseded)
}

// Superseded returns a file's earlier records, the latest first.
func (l Ledger) Superseded(path string) ([]File, error) {
	return rows.All(l.DB, (*File).fields, `SELECT path, file FROM superseded WHERE path = ? ORDER BY id DESC`, path)
}

// ForgetSuperseded deletes those records once the agent or a decision has changed the file again.
func (l Ledger) ForgetSuperseded(path string) error {
	return l.exec(`DELETE FROM superseded WHERE path = ?`, path)
}

// Followed returns the paths that are pending, or would be again if the user undid an edit.
func (l Ledger) Followed() ([]string, error) {
	return rows.Column[string](l.DB, `SELECT path FROM pending UNION SELECT path FROM superseded ORDER BY path`)
}
