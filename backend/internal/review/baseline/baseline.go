// Package baseline says how a file's baseline moves as the agent, the user and their
// decisions change the file. It touches neither the disk nor the database.
package baseline

import (
	"slices"

	"bottega/backend/internal/review/version"
)

// Record is all that review knows of one file.
type Record struct {
	// Base is what rejecting everything leaves. Hunks are the differences from Base to Disk.
	Base version.State `json:"base"`
	// Agent is Disk without the user's edits inside hunks. A hunk in which the two differ is mixed.
	Agent version.State `json:"agent"`
	Disk  version.State `json:"disk"`
}

// Clean is the record of a file with nothing to review.
func Clean(state version.State) Record { return Record{state, state, state} }

// Pending reports whether there is anything to review.
func (r Record) Pending() bool { return r.Base != r.Disk }

// States are those whose contents the record needs.
func (r Record) States() []version.State { return []version.State{r.Base, r.Agent, r.Disk} }

// Tracker moves the records of one file.
type Tracker struct{ *version.Contents }

// Hunks compares the baseline with the disk, and says which hunks hold an edit of the user's.
func (t Tracker) Hunks(r Record) (hunks version.Comparison, mixed []bool) {
	hunks = t.Compare(r.Base, r.Disk)
	return hunks, hunks.Overlaps(r.Agent)
}

// AgentEdit returns the record after the agent has changed the file to next.
// If that overwrites an edit of the user's, all of it is mixed, unless Protect came first.
func (t Tracker) AgentEdit(r Record, next version.State) Record {
	if agent, conflict := t.Merge(r.Disk, r.Agent, next); !conflict {
		r.Agent = agent
	}
	return t.UnsureEdit(r, next)
}

// revertsUser reports whether next touches an edit of the user's. A merge misses that
// when the agent writes again exactly what it had written before.
func (t Tracker) revertsUser(r Record, next version.State) bool {
	return slices.Contains(t.Compare(r.Agent, r.Disk).Overlaps(next), true)
}

// Protect prepares a record for the agent's change to next.
// If that would overwrite a user's edit, the mixed hunks there join the baseline, so that rejecting restores the edit.
func (t Tracker) Protect(r Record, next version.State) Record {
	if r.Disk.Kind == version.Unkept || !t.overwritesUser(r, next) {
		return r
	}
	hunks, mixed := t.Hunks(r)
	overwritten := hunks.Overlaps(next)
	for n := range overwritten {
		overwritten[n] = overwritten[n] && mixed[n]
	}
	if r.Base = hunks.Apply(overwritten); !t.overwritesUser(t.tidy(r), next) {
		return t.tidy(r)
	}
	return Record{Base: hunks.Apply(mixed), Agent: r.Disk, Disk: r.Disk} // repeated lines can line up in several ways
}

func (t Tracker) overwritesUser(r Record, next version.State) bool {
	_, conflict := t.Merge(r.Disk, r.Agent, next)
	return conflict || t.revertsUser(r, next)
}

// UnsureEdit returns the record after a change that may be the agent's or the user's:
// it is shown, and is mixed.
func (t Tracker) UnsureEdit(r Record, next version.State) Record {
	r.Disk = next
	return t.tidy(r)
}

// UserEdit returns the record after the user has changed the file to next. What they changed
// outside the hunks joins the baseline, and what they changed inside makes a hunk mixed.
func (t Tracker) UserEdit(r Record, next version.State) Record {
	if !r.Pending() {
		return Clean(next)
	}
	last := r.Disk
	if last.Size == 0 && r.Agent.Size > 0 {
		last = r.Agent // we looked while an editor was in the middle of saving
	}
	base, inside := t.Merge(last, r.Base, next)
	agent, _ := t.Merge(last, r.Agent, next)
	if inside {
		agent, _ = t.Merge(r.Base, r.Agent, base)
	}
	return t.tidy(Record{Base: base, Agent: agent, Disk: next})
}

// Reject takes the chosen hunks out of the file.
func (t Tracker) Reject(r Record, hunks version.Comparison, chosen []bool) Record {
	return t.revert(r, hunks.Apply(not(chosen)))
}

// revert changes the file at the request of the user, so it does not count as their edit.
func (t Tracker) revert(r Record, next version.State) Record {
	r.Agent, _ = t.Merge(r.Disk, r.Agent, next)
	return t.UnsureEdit(r, next)
}

// UndoneDisk returns what disk becomes when the decision that led from before to after is undone.
// It conflicts if the file has changed since in the same place.
func (t Tracker) UndoneDisk(disk version.State, before, after Record) (next version.State, conflict bool) {
	return t.Merge(after.Disk, before.Disk, disk)
}

// Undo returns the record once that decision is undone, and the file has become next.
func (t Tracker) Undo(r, before, after Record, next version.State) Record {
	overwrites := func(state version.State) bool {
		_, conflict := t.Merge(after.Agent, before.Agent, state)
		return conflict
	}
	// A change of unknown author only changes Disk, while a user's change also moves the baseline.
	if r.Pending() && (overwrites(r.Agent) || overwrites(r.Disk) && !overwrites(r.Base)) {
		before = t.Protect(before, next)
	}
	// Of the user's later edits, those that only the baseline still holds must stay in it.
	later := t.Compare(after.Base, r.Base)
	base, _ := t.Merge(after.Base, later.Apply(later.Overlaps(next)), before.Base)
	base, editedInside := t.Merge(after.Base, base, r.Base)
	agent, _ := t.Merge(after.Agent, before.Agent, r.Agent)
	if editedInside {
		agent, _ = t.Merge(before.Base, before.Agent, base)
	}
	return t.tidy(Record{Base: base, Agent: agent, Disk: next})
}

// tidy forgets the user's edits that no longer lie in a hunk.
func (t Tracker) tidy(r Record) Record {
	if !r.Pending() {
		return Clean(r.Disk)
	}
	r.Agent = t.narrow(r.Agent, r.Disk, r.Base)
	return r
}

// narrow updates state to match disk, except where other also differs from disk.
func (t Tracker) narrow(state, disk, other version.State) version.State {
	hunks := t.Compare(state, disk)
	return hunks.Apply(not(hunks.Overlaps(other)))
}

func not(chosen []bool) []bool {
	others := slices.Clone(chosen)
	for n := range others {
		others[n] = !others[n]
	}
	return others
}
