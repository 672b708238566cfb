package ledger

import "bottega/backend/internal/review/rows"

// Edited gives the files that any chat has changed.
func (l Ledger) Edited() ([]string, error) {
	return rows.Column[string](l.DB, `SELECT DISTINCT path FROM journal WHERE author IN (?, ?, ?)`, ByAgent, ByCommand, ByCommandOrUser)
}
