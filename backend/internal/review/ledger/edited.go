package ledger

import "bottega/backend/internal/review/rows"

// Edited returns the files that any chat has changed.
func (l Ledger) Edited() ([]string, error) {
	return rows.Column[string](l.DB, `SELECT DISTINCT path FROM journal WHERE author IN (?, ?, ?)`, ByAgent, ByCommand, ByCommandOrUser)
}
