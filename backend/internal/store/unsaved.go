package store

import (
	"database/sql"
	"errors"

	"bottega/backend/internal/editor/editorapi"
)

// UnsavedPaths lists the files for which the editor holds unsaved text.
func (c *Chats) UnsavedPaths() ([]string, error) {
	return collect(c.db, func(rows *sql.Rows, path *string) error { return rows.Scan(path) }, "SELECT path FROM unsaved ORDER BY path")
}

// Unsaved is a file's unsaved text, or nil.
func (c *Chats) Unsaved(path string) (*editorapi.Unsaved, error) {
	found := &editorapi.Unsaved{Path: path}
	err := c.db.QueryRow("SELECT base, text, writer, encoding, ending FROM unsaved WHERE path = ?", path).
		Scan(&found.Base, &found.Text, &found.Writer, &found.Encoding, &found.Ending)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return found, err
}

// KeepUnsaved stores a file's unsaved text, in place of any earlier one.
func (c *Chats) KeepUnsaved(unsaved editorapi.Unsaved) error {
	_, err := c.db.Exec("REPLACE INTO unsaved VALUES (?, ?, ?, ?, ?, ?)",
		unsaved.Path, unsaved.Base, unsaved.Text, unsaved.Writer, unsaved.Encoding, unsaved.Ending)
	return err
}

// MoveUnsaved gives a file's unsaved text to another path.
func (c *Chats) MoveUnsaved(from, to string) error {
	_, err := c.db.Exec("UPDATE OR REPLACE unsaved SET path = ? WHERE path = ?", to, from)
	return err
}

// DropUnsaved forgets a file's unsaved text.
func (c *Chats) DropUnsaved(path string) error {
	_, err := c.db.Exec("DELETE FROM unsaved WHERE path = ?", path)
	return err
}
