package ledger

import (
	"time"

	"bottega/backend/internal/review/rows"
)

// CommandStarts is the migration that keeps when each command began.
const CommandStarts = `ALTER TABLE commands ADD COLUMN started INTEGER NOT NULL DEFAULT 0`

// Phase is how surely a change made now is a command's. The numbers are stored.
type Phase int

// The phases, surest first.
const (
	Foreground Phase = iota
	Background
	// AfterTurn is a command that runs on while the user is likely editing.
	AfterTurn
)

// Command is one that has begun and not ended.
type Command struct {
	ID int64
	// Owner names the process that runs it.
	Owner, Chat, Text string
	Phase             Phase
	started           int64
}

// Started is when it began, or long ago if an earlier release began it.
func (c Command) Started() time.Time { return time.Unix(0, c.started) }

// Commands gives them all, in every process, the likeliest author of a change first.
func (l Ledger) Commands() ([]Command, error) {
	return rows.All(l.DB, func(c *Command) []any { return []any{&c.ID, &c.Owner, &c.Chat, &c.Text, &c.Phase, &c.started} },
		`SELECT id, owner, chat, text, phase, started FROM commands ORDER BY phase, id DESC`)
}

// BeginCommand adds one in the foreground.
func (l Ledger) BeginCommand(owner, chat, text string, started time.Time) (id int64, err error) {
	return l.insert(`INSERT INTO commands (owner, chat, text, phase, started) VALUES (?, ?, ?, ?, ?)`, owner, chat, text, Foreground, started.UnixNano())
}

// Advance moves a command on to a later phase.
func (l Ledger) Advance(command int64, phase Phase) error {
	return l.exec(`UPDATE commands SET phase = max(phase, ?) WHERE id = ?`, phase, command)
}

// EndCommand removes one.
func (l Ledger) EndCommand(command int64) error {
	return l.exec(`DELETE FROM commands WHERE id = ?`, command)
}

// NoteLoss records that a command changed something of which there was no copy.
func (l Ledger) NoteLoss(path string) error {
	return l.exec(`INSERT OR REPLACE INTO losses (path) VALUES (?)`, path)
}

// Losses gives those paths.
func (l Ledger) Losses() ([]string, error) {
	return rows.Column[string](l.DB, `SELECT path FROM losses ORDER BY path`)
}

// ClearLosses forgets them.
func (l Ledger) ClearLosses() error { return l.exec(`DELETE FROM losses`) }
