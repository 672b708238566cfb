package review

import (
	"context"
	"errors"
	"slices"
	"strings"

	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/snapshot"
)

// Rearrange runs act, by which the user moves a file or folder between two paths of the workspace.
// from is "" if act makes it, and to is "" if act deletes it. That is the user's change even while
// a command runs, and what was pending at from is pending at to afterwards.
func (r *Review) Rearrange(ctx context.Context, from, to string, act func() error) error {
	if err := r.refresh(ctx, scanIfCommandsRun); err != nil {
		return err
	}
	return r.locked(ctx, func(h *heldLock) error {
		if err := act(); err != nil {
			return err
		}
		// The disk has changed whatever happens here, and a later scan finds what this misses.
		_ = h.transact(func(t *txn) error { return t.noteRearranged(from, to) })
		return nil
	})
}

func (t *txn) noteRearranged(from, to string) error {
	carried, err := t.carryPending(from, to)
	if err != nil {
		return err
	}
	commands, err := t.ledger.Commands()
	if err != nil {
		return err
	}
	var candidates []snapshot.Candidate
	if len(commands)+len(carried) > 0 { // otherwise there is nothing to attribute or move
		paths := slices.DeleteFunc([]string{from, to}, func(path string) bool { return path == "" })
		if candidates, err = t.snapshot.Survey(t.ctx, t.tx, paths, idsOf(commands)); err != nil {
			return err
		}
	}
	// The survey also returns files elsewhere, whose changes may be a command's.
	candidates = slices.DeleteFunc(candidates, func(candidate snapshot.Candidate) bool {
		path := snapshot.Paths([]snapshot.Candidate{candidate})[0]
		return !covers(from, path) && !covers(to, path)
	})
	for _, batch := range slices.Concat(snapshot.Batches(candidates), snapshot.Batches(snapshot.Demand(carried))) {
		if _, err := t.observeAmong(&activity{}, batch); err != nil {
			return err
		}
	}
	return nil
}

// carryPending returns the pending files at or below from their new paths, and lists those.
func (t *txn) carryPending(from, to string) (carried []string, err error) {
	if from == "" || to == "" {
		return nil, nil
	}
	files, err := t.ledger.Files()
	for _, file := range files {
		old := file.Path
		if !covers(from, old) {
			continue
		}
		file.Path = to + old[len(from):]
		if slices.ContainsFunc(files, func(other ledger.File) bool { return other.Path == file.Path }) {
			continue // a deletion waits there, and its baseline must stay
		}
		if covers(from, file.MovedFrom) {
			file.MovedFrom = to + file.MovedFrom[len(from):]
		}
		carried, t.changed = append(carried, file.Path), true
		err = errors.Join(err, t.ledger.SaveFile(ledger.File{Path: old}), t.ledger.SaveFile(file))
	}
	return carried, err
}

func covers(top, path string) bool { return top != "" && strings.HasPrefix(path+"/", top+"/") }
