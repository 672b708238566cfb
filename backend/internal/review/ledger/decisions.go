package ledger

import (
	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/rows"
	"bottega/backend/internal/review/version"
)

// Decision is an accept, a reject or a restore that can still be undone for some files.
type Decision struct {
	ID    int64
	Kind  Author
	Paths []string
}

// Decided is what a decision did to one file.
type Decided struct {
	Before File            `json:"before"`
	After  baseline.Record `json:"after"`
}

// Final reports whether it cannot be undone: it replaced a file of which there is no copy, or
// brought back one that review cannot compare.
func (d Decided) Final() bool {
	return d.Before.Disk != d.After.Disk && (d.Before.Disk.Kind == version.Unkept || d.After.Disk.Kind == version.Stored)
}

// ForgetDecided leaves a file out of what can be undone.
func (l Ledger) ForgetDecided(decision int64, path string) error {
	return l.exec(`DELETE FROM decided WHERE decision = ? AND path = ?`, decision, path)
}

// LatestDecision returns the newest of one kind, or of any if kind is "". Its ID is 0 if there is none.
func (l Ledger) LatestDecision(kind Author) (Decision, error) {
	return l.newestDecision(`?1 IN ('', author)`, kind)
}

// Decision returns the files of a decision that are still to undo. Its ID is 0 if there are none.
func (l Ledger) Decision(id int64) (Decision, error) { return l.newestDecision(`decision = ?`, id) }

func (l Ledger) newestDecision(condition string, value any) (Decision, error) {
	decision, err := rows.First(l.DB, func(d *Decision) []any { return []any{&d.ID, &d.Kind} },
		`SELECT id, author FROM decided CROSS JOIN journal ON id = decision WHERE `+condition+` ORDER BY decision DESC LIMIT 1`, value)
	if err == nil && decision.ID != 0 {
		decision.Paths, err = rows.Column[string](l.DB, `SELECT path FROM decided WHERE decision = ? ORDER BY path`, decision.ID)
	}
	return decision, err
}

// Decided returns what a decision did to path.
func (l Ledger) Decided(decision int64, path string) (decided Decided, err error) {
	err = l.DB.QueryRow(`SELECT records FROM decided WHERE decision = ? AND path = ?`, decision, path).Scan(rows.JSON{Of: &decided})
	return decided, err
}

// MayHaveNotices reports whether a chat has undelivered notices, or could get one from a change in progress.
func (l Ledger) MayHaveNotices(chat string) (due bool, err error) {
	err = l.DB.QueryRow(`SELECT EXISTS (SELECT 1 FROM notices WHERE chat = ? AND NOT heard) OR EXISTS (SELECT 1 FROM intents)`, chat).Scan(&due)
	return due, err
}

// TakeNotices returns a chat's undelivered notices, oldest first. Each records the journal position at which it was delivered.
func (l Ledger) TakeNotices(chat string) ([]string, error) {
	texts, err := rows.Column[string](l.DB, `SELECT text FROM notices WHERE chat = ? AND NOT heard ORDER BY id`, chat)
	if len(texts) == 0 {
		return nil, err
	}
	return texts, l.exec(`UPDATE notices SET heard = (SELECT seq FROM sqlite_sequence WHERE name = 'journal') WHERE chat = ? AND NOT heard`, chat)
}

// RewindNotices is called when a chat drops its turns from a checkpoint onward.
// The notices delivered in those turns are delivered again, except those about the changes made in them.
// A notice without text is never delivered again.
func (l Ledger) RewindNotices(chat string, checkpoint int64) error {
	err := l.exec(`UPDATE notices SET heard = 1, text = '' WHERE chat = ?1 AND decision > ?2 AND path != '' AND (
		NOT EXISTS (SELECT 1 FROM journal WHERE path = notices.path AND id < ?2 AND chat = ?1 AND author IN (?3, ?4, ?5))
		OR EXISTS (SELECT 1 FROM journal WHERE path = notices.path AND entry ->> 'decision' = notices.decision AND entry ->> 'checkpoint' >= ?2))`,
		chat, checkpoint, ByAgent, ByCommand, ByCommandOrUser)
	if err != nil {
		return err
	}
	// The notice of an undo has no path, and goes with those of its decision.
	err = l.exec(`UPDATE notices SET heard = 1, text = '' WHERE chat = ?1 AND decision > ?2 AND path = ''
		AND decision NOT IN (SELECT decision FROM notices WHERE chat = ?1 AND path != '' AND text != '')`, chat, checkpoint)
	if err != nil {
		return err
	}
	return l.exec(`UPDATE notices SET heard = 0 WHERE chat = ? AND heard >= ? AND text != ''`, chat, checkpoint)
}

// Notify queues a notice for a chat.
func (l Ledger) Notify(chat, text string) error {
	return l.exec(`INSERT INTO notices (chat, decision, path, text) VALUES (?, 0, '', ?)`, chat, text)
}

func (l Ledger) noteDecision(step Step) error {
	if err := l.exec(`INSERT INTO decided VALUES (?, ?, ?)`, step.Decision, step.Path, rows.JSON{Of: step.Decided}); err != nil {
		return err
	}
	for _, chat := range step.Tell {
		err := l.exec(`INSERT INTO notices (chat, decision, path, text) VALUES (?, ?, ?, ?)`, chat, step.Decision, step.Path, step.Notice)
		if err != nil {
			return err
		}
	}
	return nil
}

// noteUndoing withdraws the undelivered notices, and corrects the others.
func (l Ledger) noteUndoing(step Step) error {
	for _, query := range []string{
		`DELETE FROM decided WHERE decision = ?1 AND path = ?2`,
		`DELETE FROM notices WHERE decision = ?1 AND path = ?2 AND NOT heard`,
	} {
		if err := l.exec(query, step.Decision, step.Path); err != nil {
			return err
		}
	}
	return l.exec(`INSERT INTO notices (chat, decision, path, text) SELECT chat, decision, '', ? FROM notices
		WHERE decision = ? AND path = ?`, step.Notice, step.Decision, step.Path)
}
