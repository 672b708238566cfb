package review

import (
	"errors"
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
)

// outcome is a command whose changes so far have all been observed.
type outcome struct {
	*txn
	runningCommand
	// changes has its net change to each file, in order of path.
	changes []ledger.Entry
}

// finish closes a command. If its call has already returned, any loss is reported to the model in a notice.
func (t *txn) finish(id int64, ended time.Time) (event.CommandChanges, error) {
	commands, err := t.ledger.Commands()
	n := slices.Index(idsOf(commands), id)
	if n < 0 { // another process has closed it
		return event.CommandChanges{}, err
	}
	changes, err := t.sumUp(id, ended)
	if command := commands[n]; err == nil && len(changes.Lost) > 0 && (command.Phase != ledger.Foreground || command.Owner != t.owners.self) {
		err = t.ledger.Notify(command.Chat, "After `"+startOf(command.Text)+"`: "+lossWarning(changes.Lost)+" Tell the user.")
	}
	t.ended = append(t.ended, id)
	return changes, errors.Join(err, t.ledger.EndCommand(id))
}

// sumUp decides what depends on all of a command's changes together. ended is zero while the command runs.
func (t *txn) sumUp(id int64, ended time.Time) (summary event.CommandChanges, err error) {
	running, err := t.activity()
	n := slices.Index(idsOf(running.commands), id)
	if n < 0 {
		return summary, err
	}
	entries, err := t.ledger.OfCommand(id)
	if err != nil {
		return summary, err
	}
	o := outcome{t, running.commands[n], netChanges(entries)}
	if o.log != nil {
		err = t.noteUnsaved(o.runningCommand)
	} else if !ended.IsZero() {
		err = o.confirm(ended)
	}
	if err == nil && len(o.changes) > 0 {
		err = errors.Join(o.followMoves(), o.withdrawIgnored())
	}
	if err != nil {
		return summary, err
	}
	for _, change := range o.changes {
		tracker := t.tracker(change.Path)
		file := tracker.Compare(change.Before.Disk, change.After).Summary()
		if err := tracker.Err(); err != nil {
			return summary, err
		}
		summary.Files = append(summary.Files, event.FileLink{Path: shown(change.Path), Status: file.Status, Added: file.Added, Removed: file.Removed})
	}
	lost, err := t.ledger.Losses(id)
	for _, rel := range lost {
		summary.Lost = append(summary.Lost, shown(rel))
	}
	return summary, err
}

// netChanges joins each file's entries into its first, and leaves out those that cancel.
func netChanges(entries []ledger.Entry) []ledger.Entry {
	var changes []ledger.Entry
	for _, entry := range entries {
		if last := len(changes) - 1; last >= 0 && changes[last].Path == entry.Path {
			joined := &changes[last]
			joined.Provisional = joined.Provisional && entry.Provisional && joined.After == entry.Before.Disk
			joined.After = entry.After
		} else {
			changes = append(changes, entry)
		}
	}
	return slices.DeleteFunc(changes, func(e ledger.Entry) bool { return e.Before.Disk == e.After })
}

// withdraw removes the matching changes from review and the journal, unless something else has touched their files.
func (o *outcome) withdraw(fits func(ledger.Entry, ledger.File) bool) (err error) {
	o.changes = slices.DeleteFunc(o.changes, func(change ledger.Entry) bool {
		file, failure := o.ledger.File(change.Path)
		if err = errors.Join(err, failure); err != nil || change.Before.Pending() || file.LastCommand != o.ID || !fits(change, file) {
			return false
		}
		o.changed = true
		err = errors.Join(o.ledger.Withdraw(o.ID, change.Path), o.ledger.SaveFile(ledger.File{Path: change.Path}))
		return true
	})
	return err
}

// withdrawIgnored deals with added files that were seen before the command had made them ignored or generated.
func (o *outcome) withdrawIgnored() error {
	return o.withdraw(func(change ledger.Entry, file ledger.File) bool {
		if change.Before.Disk.Kind != version.Absent || file.MovedFrom+file.Original != "" || file.Unknown {
			return false
		}
		beyond, _ := snapshot.Beyond(o.tx, change.Path) // after an error, it stays in review
		return o.ignored(snapshot.Observation{Path: change.Path, Beyond: beyond})
	})
}
