package review

import (
	"cmp"
	"slices"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/version"
)

// agentStep is the agent's change of a file to next. entry says who made it.
func agentStep(tracker baseline.Tracker, file ledger.File, next version.State, entry ledger.Entry) ledger.Step {
	step := ledger.Step{Path: file.Path, Before: file.Disk, File: file, Entry: &entry}
	if entry.Author == ledger.ByCommandOrUser {
		// What the same command may have written a moment ago must not pass into the baseline.
		if entry.Before = file.Record; !file.Unknown || file.LastCommand != entry.Command {
			entry.Before = tracker.Protect(file.Record, next)
		}
		step.File.Record, step.File.Unknown = tracker.UnsureEdit(entry.Before, next), true
	} else {
		entry.Before = tracker.Protect(file.Record, next)
		step.File.Record = tracker.AgentEdit(entry.Before, next)
	}
	if file.Unknown && entry.Before.Base != file.Base {
		step.File.Covered = baseline.Cover(file.Covered, file.Base, entry.Before.Base)
	}
	uncover(tracker, &step.File)
	entry.After, entry.Original = next, cmp.Or(entry.Original, file.Original)
	step.File.Credit([]string{entry.Chat}, nil)
	return step
}

// uncover reports whether an overwritten change of unknown author has become pending again.
func uncover(tracker baseline.Tracker, file *ledger.File) bool {
	base := file.Base
	file.Record, file.Covered = tracker.Uncover(file.Record, file.Covered)
	file.Unknown = file.Unknown || file.Base != base
	return file.Base != base
}

// complete sums up the step's file, and stores the contents that the step names.
func (t *txn) complete(tracker baseline.Tracker, step *ledger.Step) error {
	needed := step.File.States()
	for _, covered := range step.File.Covered {
		needed = append(needed, covered.Before, covered.After)
	}
	if step.Entry != nil {
		needed = append(needed, step.Entry.Before.States()...)
	}
	if step.File.Pending() {
		hunks, mixed := tracker.Hunks(step.File.Record)
		step.File.Summary = hunks.Summary()
		step.File.Summary.Mixed = slices.Contains(mixed, true)
		step.File.Unknown = step.File.Unknown && step.File.Summary.Mixed
		if err := t.followRepository(step.Path); err != nil {
			return err
		}
	}
	t.changed = true
	return tracker.Keep(needed...)
}

// record stores a step that needs nothing written.
func (t *txn) record(tracker baseline.Tracker, step ledger.Step) error {
	if err := t.complete(tracker, &step); err != nil {
		return err
	}
	return t.ledger.Record(step)
}
