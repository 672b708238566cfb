package review

import (
	"context"
	"errors"
	"fmt"

	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/review/snapshot"
)

// Undo reverses the latest accept, reject or restore that has not been undone, merging around
// later edits. Unless forced, it refuses a file that has since been edited in the same place;
// that file stays the next thing to undo.
func (r *Review) Undo(ctx context.Context, force bool) (reviewapi.Decided, error) {
	return r.rule(ctx, func(u *decisionBuilder) error { return u.undoLatest("", force) })
}

// UndoRestore is Undo for the latest restore, whatever has been decided since.
func (r *Review) UndoRestore(ctx context.Context, force bool) (reviewapi.Decided, error) {
	return r.rule(ctx, func(u *decisionBuilder) error { return u.undoLatest(ledger.ByRestore, force) })
}

// UndoDecision is Undo for the decision with this ID, whatever has been decided since.
func (r *Review) UndoDecision(ctx context.Context, id int64, force bool) (reviewapi.Decided, error) {
	return r.rule(ctx, func(u *decisionBuilder) error {
		decision, err := u.ledger.Decision(id)
		if err != nil {
			return err
		}
		if decision.ID == 0 {
			return errors.New("that has already been undone")
		}
		return u.undo(decision, force)
	})
}

func (u *decisionBuilder) undoLatest(kind ledger.Author, force bool) error {
	decision, err := u.ledger.LatestDecision(kind)
	switch {
	case err != nil:
		return err
	case decision.ID == 0 && kind == "":
		return errors.New("there is no accept, reject or restore to undo")
	case decision.ID == 0:
		return fmt.Errorf("there is no %s to undo", kind)
	}
	return u.undo(decision, force)
}

func (u *decisionBuilder) undo(decision ledger.Decision, force bool) error {
	if err := u.moveFoldersForward(decision.ID); err != nil {
		return err
	}
	observations, err := u.look(decision.Paths)
	for _, path := range decision.Paths {
		if err == nil {
			err = u.undoFile(decision, observations[path], force)
		}
	}
	return err
}

func (u *decisionBuilder) undoFile(decision ledger.Decision, seen snapshot.Observation, force bool) error {
	file, err := u.file(seen)
	if err != nil {
		return err
	}
	decided, err := u.ledger.Decided(decision.ID, seen.Path)
	if err != nil {
		return err
	}
	if decided.Final() { // reported once, so that earlier decisions can then be undone
		u.changed = true
		u.fail(seen.Path, fmt.Errorf("the %s of a repository or a very large file cannot be undone", decision.Kind))
		return u.ledger.ForgetDecided(decision.ID, seen.Path)
	}
	tracker, earlier := u.tracker(seen.Path), decided.Before
	next, conflicts := tracker.UndoneDisk(file.Disk, earlier.Record, decided.After)
	step := ledger.Step{Path: seen.Path, Before: file.Disk, File: earlier, Decision: decision.ID}
	step.File.Record = tracker.Undo(file.Record, earlier.Record, decided.After, next)
	step.File.Credit(file.Chats, file.Commands)
	step.File.Unknown = earlier.Unknown || file.Unknown
	step.File.LastEntry = max(earlier.LastEntry, file.LastEntry)
	step.Notice = fmt.Sprintf("The user undid their %s of %s, so your change is in that file again.", decision.Kind, shown(seen.Path))
	step.Entry = &ledger.Entry{Author: ledger.ByUndo, Decision: decision.ID, Before: file.Record, After: next, Undone: new(step.File.Record)}
	var found conflict
	if conflicts && !force {
		found = conflict{reviewapi.EditConflict, fmt.Sprintf("undoing the %s would discard a later edit", decision.Kind)}
	}
	return u.add(tracker, seen, step, found)
}

// describe names a decision for the user, as "reject of a.txt".
func describe(decision ledger.Decision) string {
	switch len(decision.Paths) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("%s of %s", decision.Kind, shown(decision.Paths[0]))
	}
	return fmt.Sprintf("%s of %d files", decision.Kind, len(decision.Paths))
}
