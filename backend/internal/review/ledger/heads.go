package ledger

import "bottega/backend/internal/review/rows"

// Head is where a repository's HEAD was last seen.
type Head struct{ Top, Hash string }

// Heads returns those of the repositories that have held a pending file.
func (l Ledger) Heads() ([]Head, error) {
	return rows.All(l.DB, func(h *Head) []any { return []any{&h.Top, &h.Hash} }, `SELECT top, hash FROM heads`)
}

// SaveHead adds or moves one.
func (l Ledger) SaveHead(head Head) error {
	return l.exec(`INSERT OR REPLACE INTO heads VALUES (?, ?)`, head.Top, head.Hash)
}

// Head returns where one repository's HEAD was last seen, and whether it has been.
func (l Ledger) Head(top string) (hash string, known bool, err error) {
	hashes, err := rows.Column[string](l.DB, `SELECT hash FROM heads WHERE top = ?`, top)
	if len(hashes) == 0 {
		return "", false, err
	}
	return hashes[0], true, nil
}

// MoveHeads follows the repositories at and below a folder to its new path.
func (l Ledger) MoveHeads(from, to string) error {
	return l.exec(`UPDATE OR REPLACE heads SET top = ?2 || substr(top, length(?1) + 1) WHERE substr(top || '/', 1, length(?1) + 1) = ?1 || '/'`, from, to)
}
