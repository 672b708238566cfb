package store

import "bottega/backend/event"

// Candidates lists those of every comparison, in the order in which they were first stored.
func (c *Chats) Candidates() ([]event.Candidate, error) {
	return collect(c.db, scanJSON[event.Candidate], "SELECT json FROM candidates ORDER BY rowid")
}

// Candidate is nil for a chat that is in no comparison.
func (c *Chats) Candidate(chat string) (*event.Candidate, error) {
	found, err := collect(c.db, scanJSON[event.Candidate], "SELECT json FROM candidates WHERE chat = ?", chat)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// SetCandidate stores a candidate with the output of its check. Its chat must be reserved, or have a turn.
func (c *Chats) SetCandidate(candidate event.Candidate, output string) error {
	return Transact(c.db, func(tx Tx) error {
		return insertJSON(tx, "INSERT INTO candidates (json, chat, output) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET json = excluded.json, output = excluded.output",
			candidate, candidate.Chat, output)
	})
}

// CheckOutput is the end of what a candidate's check has printed, or why that did not run.
func (c *Chats) CheckOutput(chat string) (output string, err error) {
	err = c.db.QueryRow("SELECT coalesce((SELECT output FROM candidates WHERE chat = ?), '')", chat).Scan(&output)
	return output, err
}
