package ledger

import (
	"bottega/backend/internal/review/rows"
	"bottega/backend/internal/review/version"
)

// Step describes the change to one file.
// It is stored as an intent before the disk is touched, so that after a crash it can be finished or reverted.
type Step struct {
	Path string `json:"-"`
	// Temp is where the new content waits.
	Temp string `json:"-"`
	// Before is what the disk holds, and File what review will know afterwards.
	Before version.State `json:"before"`
	File   File          `json:"file"`
	// Entry goes into the journal, if there is one.
	Entry *Entry `json:"entry,omitempty"`
	// Together is set on the steps of a write, which are applied all or not at all.
	Together bool `json:"together,omitempty"`
	// NewFolders is how many of the folders above the file have to be made.
	NewFolders int `json:"new_folders,omitempty"`

	// Decision is what the step belongs to if Decided is set, or else what it undoes.
	Decision int64    `json:"decision,omitempty"`
	Decided  *Decided `json:"decided,omitempty"`
	// Notice is for the chats in Tell, or for those that were told of the undone decision.
	Notice string   `json:"notice,omitempty"`
	Tell   []string `json:"tell,omitempty"`
}

// Writes reports whether the step changes the disk.
func (s Step) Writes() bool { return s.Before != s.File.Disk }

// Intend stores steps that are about to be made.
func (l Ledger) Intend(steps []Step) error {
	for _, step := range steps {
		if err := l.exec(`INSERT INTO intents (path, temp, step) VALUES (?, ?, ?)`, step.Path, step.Temp, rows.JSON{Of: step}); err != nil {
			return err
		}
	}
	return nil
}

// Intents returns the steps that were begun and not settled, in order.
func (l Ledger) Intents() ([]Step, error) {
	return rows.All(l.DB, func(s *Step) []any { return []any{&s.Path, &s.Temp, rows.JSON{Of: s}} },
		`SELECT path, temp, step FROM intents ORDER BY id`)
}

// ClearIntents forgets them.
func (l Ledger) ClearIntents() error { return l.exec(`DELETE FROM intents`) }

// Record stores the outcome of a step that has been made.
func (l Ledger) Record(step Step) error {
	step.File.Path = step.Path
	if step.Entry != nil {
		step.Entry.Path = step.Path
		id, err := l.Append(*step.Entry)
		if err != nil {
			return err
		}
		if step.Decision == 0 {
			step.File.LastEntry, step.File.LastCommand = id, step.Entry.Command
		}
	}
	if step.Entry != nil || step.Decision != 0 {
		if err := l.ForgetSuperseded(step.Path); err != nil {
			return err
		}
	}
	if err := l.SaveFile(step.File); err != nil || step.Decision == 0 {
		return err
	}
	if step.Decided != nil {
		return l.noteDecision(step)
	}
	return l.noteUndoing(step)
}
