package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/blob"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
)

// Writer writes files for one author.
type Writer struct {
	review *Review
	chat   string
	byUser bool
}

// Writer returns the writer for a chat's agent.
func (r *Review) Writer(chat string) *Writer { return &Writer{review: r, chat: chat} }

// UserWriter returns the writer for the user's own saves, which are theirs even while a command runs.
func (r *Review) UserWriter() *Writer { return &Writer{review: r, byUser: true} }

// Write makes all of the edits or none, having kept what they replace. The paths may be
// ignored ones, or lie outside the workspace.
func (w *Writer) Write(ctx context.Context, edits []Edit) error {
	r := w.review
	paths := make([]string, len(edits))
	for n, edit := range edits {
		if paths[n], _ = r.ws.Rel(r.ws.Abs(edit.Path)); slices.Contains(paths[:n], paths[n]) {
			return fmt.Errorf("%s is named twice in one write", shown(paths[n]))
		}
	}
	if err := r.refresh(ctx, scanIfNeeded); err != nil {
		return err
	}
	failures, err := r.change(ctx, func(t *txn) ([]ledger.Step, error) { return w.plan(t, paths, edits) })
	for _, path := range paths {
		if failure := failures[path]; failure != nil {
			return fmt.Errorf("cannot write %s: %w", shown(path), failure)
		}
	}
	return err
}

func (w *Writer) plan(t *txn, paths []string, edits []Edit) ([]ledger.Step, error) {
	observations, err := t.look(paths)
	if err != nil {
		return nil, err
	}
	var steps []ledger.Step
	for n, edit := range edits {
		seen := observations[paths[n]]
		if err := check(edit, seen); err != nil {
			return nil, fmt.Errorf("cannot write %s: %w", shown(seen.Path), err)
		}
		step, err := w.step(t, edit, seen)
		if err != nil {
			return nil, err
		}
		if step.Writes() {
			steps = append(steps, step)
		}
	}
	return steps, nil
}

// check refuses an edit that does not fit what is on the disk, or could not be reverted.
func check(edit Edit, seen snapshot.Observation) error {
	now := seen.After
	switch {
	case seen.Err != nil:
		return cause(seen.Err)
	case seen.IsFolder:
		return errors.New("it is a folder")
	case len(edit.After) > disk.MaxSize || now.Size > disk.MaxSize:
		return fmt.Errorf("review cannot revert a change to a file of more than %d MB", disk.MaxSize>>20)
	case now.Kind == version.Unkept:
		return errors.New("it cannot be read, so the change could not be reverted")
	case edit.Create != (now.Kind == version.Absent):
		return ErrChanged
	case edit.Create || edit.Delete && edit.Before == nil:
		return nil
	case now.Hash != blob.Hash(edit.Before) || now.Kind == version.Link && !edit.Delete && !edit.Exact:
		return ErrChanged
	case !edit.Delete && now.Kind != version.Link && now.Mode&0o222 == 0:
		return errors.New("it is read-only; make it writable first, if it is meant to change")
	}
	return nil
}

func (w *Writer) step(t *txn, edit Edit, seen snapshot.Observation) (ledger.Step, error) {
	file, err := t.file(seen)
	if err != nil {
		return ledger.Step{}, err
	}
	tracker := t.tracker(seen.Path)
	next := t.outcome(tracker, edit, seen.After)
	step := ledger.Step{Path: seen.Path, Before: seen.After, File: file}
	if w.byUser {
		if step.File, err = t.userEdit(tracker, file, next); err != nil {
			return step, err
		}
	} else {
		step = agentStep(tracker, file, next, ledger.Entry{Author: ledger.ByAgent, Chat: w.chat})
		step.File.AddedInSight = file.AddedInSight || edit.Create && !file.Pending() && !t.ignored(seen)
	}
	if edit.MovedFrom != "" {
		from, _ := t.ws.Rel(t.ws.Abs(edit.MovedFrom))
		source, err := t.ledger.File(from)
		if err != nil {
			return step, err
		}
		step.File.MovedFrom, step.File.Original = shown(from), source.Original
	}
	step.Together = true
	return step, t.complete(tracker, &step)
}

func (r *Review) outcome(tracker baseline.Tracker, edit Edit, now version.State) version.State {
	switch {
	case edit.Delete:
		return version.State{}
	case edit.Exact && edit.Mode.Type() == fs.ModeSymlink:
		link := tracker.File(edit.After, 0)
		link.Kind = version.Link
		return link
	case !edit.Create && !edit.Exact:
		return tracker.File(edit.After, now.Mode)
	case edit.Mode.Perm() == 0:
		return tracker.File(edit.After, r.usualMode(r.ws.Abs(edit.Path)))
	}
	return tracker.File(edit.After, edit.Mode.Perm())
}
