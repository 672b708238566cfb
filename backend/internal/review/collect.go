package review

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"time"

	"bottega/backend/internal/review/blob"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/review/version"
)

const (
	// retention is how long checkpoints and decisions are kept when there is enough space.
	retention       = 30 * 24 * time.Hour
	collectInterval = 24 * time.Hour
	// collectedFile has the time of the last collection.
	collectedFile = "review.collected"
	// minReclaimed is the minimum free space that makes rewriting the database worthwhile.
	minReclaimed = 32 << 20
)

func (r *Review) collectDaily(ctx context.Context) error {
	path := filepath.Join(r.dir, collectedFile)
	if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) < collectInterval {
		return nil
	}
	return r.locked(ctx, func(h *heldLock) error {
		if commands, err := h.unlocked().Commands(); err == nil && len(commands) == 0 {
			h.owners.forgetDead()
			_ = os.RemoveAll(filepath.Join(h.dir, tracesFolder)) // leftovers from a crash; after an error, the next collection retries
		}
		if err := h.collect(); err != nil {
			return err
		}
		if err := h.shrink(); err != nil {
			return err
		}
		return os.WriteFile(path, []byte(time.Now().Format(time.RFC3339)), 0o600)
	})
}

// collectIfCrowded collects once the store is half full, and again each time it has grown somewhat.
func (h *heldLock) collectIfCrowded() error {
	used, err := h.usage(h.db)
	if quota := h.snapshot.Quota; err != nil || used < max(quota/2, h.collectedAt+quota/16) {
		return err
	}
	return h.collect()
}

// collect deletes old history, and newer history too while the store is too full.
// It always keeps what the snapshot, pending files and the latest checkpoint need.
func (h *heldLock) collect() error {
	return h.transact(func(t *txn) error {
		if err := t.ledger.ForgetOlder(time.Now().Add(-retention)); err != nil {
			return err
		}
		for forgot := true; forgot; {
			history, err := t.sweep()
			if err == nil {
				h.collectedAt, err = t.usage(t.tx)
			}
			if quota := h.snapshot.Quota; err != nil || h.collectedAt < quota/2 || history < quota/8 {
				return err
			}
			if forgot, err = t.ledger.ForgetHalf(); err != nil {
				return err
			}
		}
		return nil
	})
}

// sweep deletes unreferenced contents, and returns the size of those that only the ledger references.
func (t *txn) sweep() (history int64, err error) {
	store := blob.Store{Tx: t.tx}
	unneeded, sizesErr := store.Sizes()
	current, currentErr := snapshot.Hashes(t.tx)
	past, pastErr := t.ledger.Hashes()
	if err := errors.Join(sizesErr, currentErr, pastErr); err != nil {
		return 0, err
	}
	stored := t.storedSizes()
	maps.Copy(unneeded, stored)
	for _, hash := range current {
		delete(unneeded, hash)
	}
	for _, hash := range past {
		history += unneeded[hash]
		delete(unneeded, hash)
	}
	for hash := range unneeded {
		if _, found := stored[hash]; found {
			_ = os.RemoveAll(t.storedPath(version.State{Hash: hash})) // after an error, the next sweep retries
		} else if err := store.Delete(hash); err != nil {
			return 0, err
		}
	}
	return history, nil
}

// shrink returns freed space to the disk, if it is most of the file.
func (h *heldLock) shrink() error {
	info, err := os.Stat(filepath.Join(h.dir, databaseFile))
	if err == nil && info.Size() > 2*h.collectedAt+minReclaimed {
		_, err = h.db.Exec(`VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	return err
}
