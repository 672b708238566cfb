package review

import (
	"context"
	"slices"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/snapshot"
)

// scanRule says when a refresh must look at more than the files it was asked about.
type scanRule int

const (
	scanAlways scanRule = iota
	// While no command runs, whatever changed is the user's, and can be found later.
	scanIfCommandsRun
	// A write needs a scan only before a moved HEAD or an abandoned command is dealt with.
	scanIfNeeded
)

// refresh catches up with the disk, with git, and with processes that have died.
func (r *Review) refresh(ctx context.Context, rule scanRule) error {
	commands, err := r.unlocked().Commands()
	if err != nil {
		return err
	}
	if len(commands) == 0 && !r.rootExists() {
		return r.ws.Check() // an unplugged disk is not a deletion of everything on it
	}
	// Read both first, so that the scan sees everything done before HEAD moved or a process died.
	moved, err := r.movedHeads()
	if err != nil {
		return err
	}
	abandoned, err := r.abandoned(ctx, commands)
	if err != nil {
		return err
	}
	if rule == scanAlways || len(commands) > 0 && (rule == scanIfCommandsRun || len(moved)+len(abandoned) > 0) {
		if err := r.scan(ctx, commands); err != nil {
			return err
		}
	}
	if len(moved)+len(abandoned) == 0 {
		return nil
	}
	return r.update(ctx, func(t *txn) error { return t.conclude(moved, abandoned) })
}

func (t *txn) conclude(moved []ledger.Head, abandoned []ledger.Command) error {
	for _, head := range moved {
		if err := t.followHead(head); err != nil {
			return err
		}
	}
	for _, command := range abandoned {
		diedBy, _ := t.owners.ended(command)
		if _, err := t.finish(command.ID, diedBy); err != nil {
			return err
		}
	}
	return nil
}

func (r *Review) rootExists() bool {
	info, _ := disk.Stat(r.ws.Root())
	return info.Mode.IsDir()
}

// abandoned returns the commands whose process has died.
func (r *Review) abandoned(ctx context.Context, commands []ledger.Command) (dead []ledger.Command, err error) {
	if !slices.ContainsFunc(commands, r.owners.mayHaveEnded) {
		return nil, nil
	}
	err = r.locked(ctx, func(*heldLock) error {
		for _, command := range commands {
			if _, died := r.owners.ended(command); died {
				dead = append(dead, command)
			}
		}
		return nil
	})
	return dead, err
}

// settleAbandoned deals with the writes and the commands of dead processes.
func (r *Review) settleAbandoned(ctx context.Context) error {
	var commands []ledger.Command
	err := r.locked(ctx, func(*heldLock) (err error) {
		commands, err = r.unlocked().Commands()
		return err
	})
	if len(commands) == 0 {
		return err
	}
	return r.refresh(ctx, scanIfNeeded)
}

// scan brings the snapshot up to date. It gives up the lock between batches, so that
// writes and decisions do not wait for a long copy.
func (r *Review) scan(ctx context.Context, commands []ledger.Command) error {
	if err := r.enter(ctx, r.scanning); err != nil {
		return err
	}
	defer r.scanning.leave()
	paths := r.changedPaths(ctx)
	r.scanned = false
	candidates, err := r.snapshot.Survey(ctx, r.db, paths, idsOf(commands))
	if err == nil && len(commands) > 0 {
		MakeRoom(r.dir)
		candidates, err = r.withSavedFiles(ctx, candidates)
	}
	if err != nil {
		return err
	}
	for _, batch := range snapshot.Batches(candidates) {
		err := r.locked(ctx, func(h *heldLock) error {
			if err := h.collectIfCrowded(); err != nil {
				return err
			}
			return h.transact(func(t *txn) error {
				_, err := t.observe(batch)
				return err
			})
		})
		if err != nil {
			return err
		}
	}
	r.scanned = true
	return nil
}

func (r *Review) changedPaths(ctx context.Context) []string {
	if r.watcher != nil {
		if paths, complete := r.watcher.Drain(ctx); complete && r.scanned {
			return paths
		}
	}
	return []string{snapshot.Everything}
}
