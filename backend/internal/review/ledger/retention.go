package ledger

import (
	"time"

	"bottega/backend/internal/review/rows"
)

// forgettable is the journal before the latest checkpoint and before any running command's changes.
const forgettable = `id < (SELECT coalesce(max(id), 0) FROM journal WHERE path IS NULL AND author = 'checkpoint')
	AND id < (SELECT coalesce(min(journal.id), 1 << 62) FROM commands CROSS JOIN journal ON command = commands.id)`

// ForgetOlder drops the checkpoints, changes and decisions from before a time.
func (l Ledger) ForgetOlder(than time.Time) error {
	for _, table := range []string{"losses", "superseded", "folder_moves"} {
		if err := l.exec(`DELETE FROM `+table+` WHERE time < ?`, than.Unix()); err != nil {
			return err
		}
	}
	_, err := l.forgetThrough(`SELECT max(id) FROM journal WHERE time < ? AND `+forgettable, than.Unix())
	return err
}

// ForgetHalf drops the older half of what may be dropped.
func (l Ledger) ForgetHalf() (forgot bool, err error) {
	return l.forgetThrough(`SELECT (min(id) + max(id)) / 2 FROM journal WHERE ` + forgettable)
}

// forgetThrough deletes only from the start of the journal, so any remaining checkpoint keeps all its later entries.
func (l Ledger) forgetThrough(query string, args ...any) (bool, error) {
	var last *int64
	if err := l.DB.QueryRow(query, args...).Scan(&last); err != nil || last == nil {
		return false, err
	}
	if err := l.exec(`DELETE FROM notices WHERE heard AND decision <= ?`, *last); err != nil {
		return false, err
	}
	return true, l.exec(`DELETE FROM journal WHERE id <= ?`, *last)
}

// Hashes names the contents that the ledger needs.
func (l Ledger) Hashes() ([]string, error) {
	return rows.Column[string](l.DB, `SELECT DISTINCT atom FROM (
		SELECT file AS document FROM pending UNION ALL SELECT entry FROM journal WHERE entry IS NOT NULL
		UNION ALL SELECT records FROM decided UNION ALL SELECT step FROM intents UNION ALL SELECT file FROM superseded
	), json_tree(document) WHERE key = 'hash'`)
}
