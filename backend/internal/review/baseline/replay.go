package baseline

import (
	"slices"

	"bottega/backend/internal/review/version"
)

// Replay follows a file from a checkpoint to the present as though nothing had been accepted,
// and as though only one chat were the agent. Its baseline is then what a restore leaves.
type Replay struct {
	tracker Tracker
	start   Record // review's own record at the checkpoint
	// origin is start's baseline, with what the user has changed since.
	origin    version.State
	record    Record
	decisions map[int64][2]Record
	// overwrote is set once a change has replaced an edit of the user's, which a reject may then bring back.
	overwrote bool
}

// Replay starts from review's record just before the chat first changed the file.
func (t Tracker) Replay(start Record) *Replay {
	return &Replay{tracker: t, start: start, origin: start.Base, record: Clean(start.Disk), decisions: map[int64][2]Record{}}
}

// AgentEdit follows a change by the chat. One that overwrites an edit of the user's stays mixed:
// a reject brings that edit back, and only a forced restore can bring back what stood before it.
func (p *Replay) AgentEdit(next version.State) {
	p.noteOverwrite(next)
	p.record = p.tracker.AgentEdit(p.record, next)
}

// UnsureEdit follows a change by the chat or the user.
func (p *Replay) UnsureEdit(next version.State) {
	p.noteOverwrite(next)
	p.record = p.tracker.UnsureEdit(p.record, next)
}

func (p *Replay) noteOverwrite(next version.State) {
	p.overwrote = p.overwrote || p.record.Agent != p.record.Disk && p.tracker.revertsUser(p.record, next)
}

// OtherEdit follows a change by the user or another chat.
func (p *Replay) OtherEdit(next version.State) {
	p.origin, _ = p.tracker.Merge(p.record.Disk, p.origin, next)
	p.record = p.tracker.UserEdit(p.record, next)
}

// Revert follows a reject, or another chat's restore. What it returned to a state from before the
// checkpoint needs no restoring.
func (p *Replay) Revert(decision int64, next version.State) {
	t, before := p.tracker, p.record
	base, _ := t.Merge(before.Disk, before.Base, next)
	narrowed := Record{Base: t.narrow(base, next, p.origin), Agent: before.Agent, Disk: before.Disk}
	if p.record = t.revert(narrowed, next); p.overwrote {
		p.record = t.UnsureEdit(narrowed, next)
	}
	p.decisions[decision] = [2]Record{before, p.record}
}

// Now is the replay's record so far, for Rewind.
func (p *Replay) Now() Record { return p.record }

// Rewind follows a restore of the same chat, which returned to an earlier record of this replay.
// Whatever else is in next is somebody else's.
func (p *Replay) Rewind(decision int64, earlier Record, next version.State) {
	before := p.record
	p.record = p.tracker.UserEdit(earlier, next)
	p.decisions[decision] = [2]Record{before, p.record}
}

// Undo follows the undoing of a decision, which took review's record from before to after.
func (p *Replay) Undo(decision int64, before, after Record) {
	if records, followed := p.decisions[decision]; followed {
		p.record = p.tracker.Undo(p.record, records[0], records[1], after.Disk)
		return
	}
	p.record = p.tracker.UserEdit(p.record, after.Disk)
	p.origin, _ = p.tracker.Merge(before.Base, p.origin, after.Base) // what was accepted may be pending again
}

// Restore returns review's record once the chat's changes are gone; its Disk is what to write.
// What was pending at the checkpoint, and has not been accepted since, is pending again.
// conflict is set if an edit by someone else would go too.
func (p *Replay) Restore(now Record) (restored Record, conflict bool) {
	t := p.tracker
	p.OtherEdit(now.Disk)
	if !p.record.Pending() {
		return now, false
	}
	_, mixed := t.Hunks(p.record)
	next := p.record.Base

	withUndecided, _ := t.Merge(now.Disk, now.Base, next)
	untouched, _ := t.Merge(now.Disk, next, now.Base)
	base, _ := t.Merge(next, untouched, t.narrow(p.origin, next, withUndecided))

	agent, _ := t.Merge(now.Disk, now.Agent, next)
	agent, _ = t.Merge(next, agent, t.UserEdit(p.start, next).Agent)
	return t.tidy(Record{Base: base, Agent: agent, Disk: next}), slices.Contains(mixed, true)
}
