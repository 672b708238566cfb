package ledger

import (
	"time"

	"bottega/backend/internal/review/rows"
)

// Phase is whether a command's call still waits for it. The numbers are stored.
type Phase int

// The phases. Earlier releases also stored 2, for a command that had outlasted its turn.
const (
	Foreground Phase = iota
	Background
)

// Evidence is what tells a command's changes from the user's. The numbers are stored.
type Evidence int

// The kinds of evidence.
const (
	// Clock marks a command from an earlier release, which attributed every change made while it ran to the command.
	Clock Evidence = iota
	Untraced
	Traced
)

// Command is one that has begun and not ended.
type Command struct {
	ID int64
	// Owner identifies the process that runs it, and Boot identifies the system boot.
	Owner, Boot, Chat, Text string
	Phase                   Phase
	Evidence                Evidence
	// Crowded is set once two untraced commands have run together.
	Crowded bool
	started int64
}

// Number returns its ID.
func (c Command) Number() int64 { return c.ID }

// Started is when it began, or long ago if an earlier release began it.
func (c Command) Started() time.Time { return time.Unix(0, c.started) }

// Commands returns them all, in every process: those in the foreground first, and then the latest.
func (l Ledger) Commands() ([]Command, error) {
	return rows.All(l.DB, func(c *Command) []any {
		return []any{&c.ID, &c.Owner, &c.Boot, &c.Chat, &c.Text, &c.Phase, &c.Evidence, &c.Crowded, &c.started}
	}, `SELECT id, owner, boot, chat, text, phase, evidence, crowded, started FROM commands ORDER BY phase, id DESC`)
}

// BeginCommand adds one.
func (l Ledger) BeginCommand(c Command, started time.Time) (id int64, err error) {
	id, err = l.insert(`INSERT INTO commands (owner, boot, chat, text, phase, evidence, started) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		c.Owner, c.Boot, c.Chat, c.Text, c.Phase, c.Evidence, started.UnixNano())
	if err != nil || c.Evidence == Traced {
		return id, err
	}
	return id, l.exec(`UPDATE commands SET crowded = 1 WHERE evidence = ?1 AND (SELECT count(*) FROM commands WHERE evidence = ?1) > 1`, Untraced)
}

// Background notes that a command's call has returned.
func (l Ledger) Background(command int64) error {
	return l.exec(`UPDATE commands SET phase = ? WHERE id = ?`, Background, command)
}

// EndCommand removes one.
func (l Ledger) EndCommand(command int64) error {
	return l.exec(`DELETE FROM commands WHERE id = ?`, command)
}

// UseCopy notes that a file saved for a command is now in the journal.
func (l Ledger) UseCopy(command int64, name string) error {
	return l.exec(`INSERT OR IGNORE INTO used_copies VALUES (?, ?)`, command, name)
}

// CopyIsUsed reports whether UseCopy has been called.
func (l Ledger) CopyIsUsed(command int64, name string) (used bool, err error) {
	err = l.DB.QueryRow(`SELECT EXISTS (SELECT 1 FROM used_copies WHERE command = ? AND name = ?)`, command, name).Scan(&used)
	return used, err
}

// NoteLoss records that a command changed something of which there was no copy.
func (l Ledger) NoteLoss(command int64, path string) error {
	return l.exec(`INSERT OR REPLACE INTO losses (path, command) VALUES (?, ?)`, path, command)
}

// Losses returns those paths for one command, or for all if it is 0.
func (l Ledger) Losses(command int64) ([]string, error) {
	return rows.Column[string](l.DB, `SELECT path FROM losses WHERE ?1 IN (0, command) ORDER BY path`, command)
}

// ClearLoss forgets one, or all of them if path is "".
func (l Ledger) ClearLoss(path string) error {
	return l.exec(`DELETE FROM losses WHERE ?1 IN ('', path)`, path)
}
