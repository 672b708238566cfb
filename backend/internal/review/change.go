package review

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"sync"

	"bottega/backend/fault"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
)

// change is the only way that review writes the user's files.
// It stores the steps from plan as intents with the old bytes, writes the disk, and then stores the outcome.
// It returns the reason for each path that could not be written.
func (r *Review) change(ctx context.Context, plan func(*txn) ([]ledger.Step, error)) (failures map[string]error, err error) {
	err = r.locked(ctx, func(h *heldLock) error {
		var writes []ledger.Step
		err := h.transact(func(t *txn) error {
			steps, err := plan(t)
			if err == nil {
				writes, err = t.intend(steps)
			}
			return err
		})
		if err != nil {
			return err
		}
		if len(writes) == 0 {
			return h.flush()
		}
		h.reached("intended")
		// The intents and the staged files can be flushed in parallel.
		flushed := sync.OnceValue(h.flush)
		go fault.Contained("flushing review", func() { _ = flushed() })()
		err = h.transact(func(t *txn) error {
			var made []ledger.Step
			made, failures = t.write(writes, flushed)
			h.reached("written")
			return t.settle(made)
		})
		if failures != nil {
			return nil // the disk is written, and if storing the outcome fails, recovery uses the intents
		}
		return err
	})
	return failures, err
}

// intend records the steps that write nothing, and stores the others, removals first, as intents.
func (t *txn) intend(steps []ledger.Step) ([]ledger.Step, error) {
	var removals, others []ledger.Step
	for _, step := range steps {
		abs := t.ws.Abs(step.Path)
		switch {
		case !step.Writes():
			if err := t.ledger.Record(step); err != nil {
				return nil, err
			}
		case step.File.Disk.Kind == version.Absent:
			step.Temp = disk.TempFor(abs)
			removals = append(removals, step)
		default:
			step.Temp, step.NewFolders = disk.TempFor(abs), len(disk.Folders{}.Missing(abs))
			others = append(others, step)
		}
	}
	writes := append(removals, others...)
	return writes, t.ledger.Intend(writes)
}

// write returns the steps that were made, and a map, never nil, of why the others failed.
// No file changes until flushed has returned nil.
func (t *txn) write(steps []ledger.Step, flushed func() error) (made []ledger.Step, failures map[string]error) {
	if steps[0].Together {
		return t.writeTogether(steps, flushed)
	}
	failures = map[string]error{}
	for _, step := range steps {
		replacement, err := t.replacement(step)
		if err = cmp.Or(err, flushed()); err == nil {
			err = replacement.Apply()
		}
		if err != nil {
			failures[step.Path] = cause(err)
		} else {
			made = append(made, step)
		}
		t.reached("replaced")
	}
	return made, failures
}

// writeTogether stages every file before it changes one, so that a full disk changes none.
func (t *txn) writeTogether(steps []ledger.Step, flushed func() error) (made []ledger.Step, failures map[string]error) {
	var staged []*disk.Replacement
	fail := func(step ledger.Step, err error) ([]ledger.Step, map[string]error) {
		for _, replacement := range staged {
			replacement.Discard()
		}
		return t.rollBack(made), map[string]error{step.Path: cause(err)}
	}
	for _, step := range steps {
		replacement, err := t.replacement(step)
		if err == nil {
			staged = append(staged, replacement)
			err = replacement.Stage()
		}
		if err != nil {
			return fail(step, err)
		}
		t.reached("staged")
	}
	if err := flushed(); err != nil {
		return fail(steps[0], err)
	}
	for n, step := range steps {
		if err := staged[n].Commit(); err != nil {
			return fail(step, err)
		}
		staged[n].Discard()
		made = append(made, step)
		t.reached("replaced")
	}
	return made, map[string]error{}
}

// rollBack reverses steps that were made. It returns those that it cannot reverse, so that they are reviewed.
func (t *txn) rollBack(made []ledger.Step) (left []ledger.Step) {
	for _, step := range slices.Backward(made) {
		replacement, err := t.replacement(step)
		if err != nil || replacement.Reversed().Apply() != nil {
			left = append(left, step)
			continue
		}
		for _, dir := range t.newFolders(step) {
			disk.RemoveEmpty(dir, func(string) bool { return true })
		}
	}
	return left
}

func (t *txn) replacement(step ledger.Step) (*disk.Replacement, error) {
	tracker := t.tracker(step.Path)
	content := func(state version.State) disk.Content {
		switch state.Kind {
		case version.Unkept:
			return disk.Content{Exists: true, Stamp: state.Hash}
		case version.Stored:
			return disk.Content{Exists: true, Stored: t.storedPath(state)}
		}
		return disk.Content{Exists: state.Kept(), Link: state.Kind == version.Link, Mode: state.Mode, Data: tracker.Data(state)}
	}
	joined, err := snapshot.Joined(t.tx, step.Path)
	replacement := &disk.Replacement{
		Path: t.ws.Abs(step.Path), Temp: step.Temp, Old: content(step.Before), New: content(step.File.Disk),
		Unshare: joined && !step.Together,
		FolderMode: func(dir string) fs.FileMode {
			rel, _ := t.ws.Rel(dir)
			folder, _ := t.ledger.Folder(rel) // after an error, the usual permissions apply
			return folder.Mode
		},
	}
	return replacement, errors.Join(err, tracker.Err())
}

// settle stores the outcome of the steps that were made, and forgets every intent.
func (t *txn) settle(made []ledger.Step) error {
	t.changed = true
	for _, step := range made {
		if err := errors.Join(t.ledger.Record(step), snapshot.Wrote(t.tx, step.Path, step.File.Disk), t.tidyFolders(step)); err != nil {
			return err
		}
	}
	return t.ledger.ClearIntents()
}

// cause drops the system call and the path, often a temporary one, from an error.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return failure.Err
	}
	return err
}
