package review

import (
	"context"
	"errors"
	"path/filepath"
	"sync"

	"bottega/backend/internal/review/baseline"
	"bottega/backend/internal/review/blob"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/store"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/internal/workspace/ignore"
)

var errClosed = errors.New("the workspace's review is closed")

// gate is a mutex that serves its waiters in order, and lets them give up.
type gate chan struct{}

func (r *Review) enter(ctx context.Context, g gate) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case g <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-r.lifetime.Done():
		return errClosed
	}
}

func (g gate) leave() { <-g }

// heldLock is the review, while its lock is held.
type heldLock struct {
	*Review
	ctx context.Context
	// changed is set once the pending files may differ.
	changed bool
	// ended has the commands whose end has been stored.
	ended []int64
}

// locked runs work while no other goroutine or process uses review.
func (r *Review) locked(ctx context.Context, work func(*heldLock) error) error {
	h := &heldLock{Review: r, ctx: ctx}
	err := h.run(work)
	if h.changed {
		r.announce()
	}
	return err
}

func (h *heldLock) run(work func(*heldLock) error) error {
	if err := h.enter(h.ctx, h.inUse); err != nil {
		return err
	}
	defer h.inUse.leave()
	if err := h.fileLock.Lock(); err != nil {
		return err
	}
	defer h.fileLock.Close()
	// A write holds the lock from its intent to its outcome, so an intent found here was abandoned.
	if err := h.settleIntents(); err != nil {
		return err
	}
	err := work(h)
	if err == nil {
		h.dropLogs()
	}
	return err
}

// txn is one transaction under the lock.
type txn struct {
	*heldLock
	tx     store.Tx
	ledger ledger.Ledger
	// followed has the folders whose repository's HEAD is known to be followed.
	followed map[string]bool
	// checkpoints has those of the chats that have been asked about.
	checkpoints map[string][]int64
	// rules returns the ignore rules.
	rules func() *ignore.Rules
}

func (h *heldLock) transact(work func(*txn) error) error {
	return store.Transact(h.db, func(tx store.Tx) error {
		return work(&txn{
			heldLock: h, tx: tx, ledger: ledger.Ledger{DB: tx},
			followed: map[string]bool{}, checkpoints: map[string][]int64{}, rules: sync.OnceValue(h.ws.IgnoreRules),
		})
	})
}

// flush returns once every transaction so far would survive a power cut.
func (r *Review) flush() error { return store.Flush(filepath.Join(r.dir, databaseFile)) }

// update is one transaction under a lock of its own.
func (r *Review) update(ctx context.Context, work func(*txn) error) error {
	return r.locked(ctx, func(h *heldLock) error { return h.transact(work) })
}

// unlocked reads the ledger without the lock, so its answers may already be stale.
func (r *Review) unlocked() ledger.Ledger { return ledger.Ledger{DB: r.db} }

func (t *txn) tracker(path string) baseline.Tracker {
	return baseline.Tracker{Contents: version.New(blob.Store{Tx: t.tx, ReadGit: t.readGit}, path)}
}

func (r *Review) readGit(id string) ([]byte, error) {
	repo := git.Open(r.repository)
	if repo == nil {
		return nil, errors.New("the folder is no longer in a git repository")
	}
	return repo.Read(r.lifetime, git.Blob{ID: id})
}
