package baseline

import (
	"slices"

	"bottega/backend/internal/review/version"
)

// Change is one entry of a file's history. What lies between two is the user's.
type Change struct {
	Before, After version.State
	// Source numbers the agent's turn or command that made it, from 1. It is 0 for a decision, or Undone.
	Source int
}

// Undone is the Source of a decision that has been undone, and of its undoing.
const Undone = -1

// Part is some of a file's pending changes.
type Part struct {
	// Base is the file without them, and Hunks leads from there to the disk.
	Base  version.State
	Hunks version.Comparison
	// Mixed says which hunks hold an edit of the user's, and BuiltOn which hold a later change from outside the part.
	Mixed, BuiltOn []bool
}

// Whole is all of a file's pending changes.
func (t Tracker) Whole(r Record) Part {
	hunks, mixed := t.Hunks(r)
	return Part{Base: r.Base, Hunks: hunks, Mixed: mixed, BuiltOn: make([]bool, len(mixed))}
}

// without replays a history, leaving some sources out. It conflicts where another has built on their changes.
func (t Tracker) without(r Record, history []Change, leftOut func(source int) bool) (state version.State, conflict bool) {
	first := slices.IndexFunc(history, func(change Change) bool { return change.Source > 0 && leftOut(change.Source) })
	if first < 0 {
		return r.Disk, false
	}
	state = history[first].Before
	last := state
	for _, change := range history[first:] {
		state, _ = t.Merge(last, state, change.Before)
		if last = change.After; change.Source == 0 || change.Source > 0 && !leftOut(change.Source) {
			var overwritten bool
			state, overwritten = t.Merge(change.Before, state, change.After)
			conflict = conflict || overwritten && change.Source != 0
		}
	}
	state, _ = t.Merge(last, state, r.Disk)
	return state, conflict
}

// Touched says which of a file's hunks some sources have had a part in.
func (t Tracker) Touched(r Record, hunks version.Comparison, history []Change, among func(source int) bool) []bool {
	state, _ := t.without(r, history, among)
	return hunks.Overlaps(state)
}

// Part returns what is still pending of some sources' changes. A hunk in which others had a part too is divided.
func (t Tracker) Part(r Record, history []Change, ours func(source int) bool) Part {
	all := t.Compare(r.Base, r.Disk)
	reverted, conflict := t.without(r, history, ours)
	alone, shared := all.Overlaps(reverted), t.Touched(r, all, history, func(source int) bool { return !ours(source) })
	for n := range alone {
		alone[n], shared[n] = alone[n] && !shared[n], alone[n] && shared[n]
	}
	divided := t.narrow(reverted, r.Disk, all.Apply(not(shared)))
	base, _ := t.Merge(r.Disk, all.Apply(not(alone)), divided)
	part := t.Whole(Record{Base: base, Agent: r.Agent, Disk: r.Disk})
	if conflict {
		part.BuiltOn = part.Hunks.Overlaps(divided)
	}
	return part
}

// AcceptPart moves the chosen hunks of a part into the baseline.
// If a hunk cannot be separated from an earlier change that it builds on, that change is accepted too.
func (t Tracker) AcceptPart(r Record, part Part, chosen []bool) Record {
	base, conflict := t.Merge(part.Base, part.Hunks.Apply(chosen), r.Base)
	if conflict {
		all := t.Compare(r.Base, r.Disk)
		base = all.Apply(all.Overlaps(part.Hunks.Apply(not(chosen))))
	}
	r.Base = base
	return t.tidy(r)
}
