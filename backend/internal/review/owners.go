package review

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"bottega/backend/internal/proc"
	"bottega/backend/internal/review/ledger"
)

const (
	ownersFolder = "review-owners"
	// beatInterval is how often a process that runs a command notes that it is alive.
	beatInterval = 100 * time.Millisecond
)

// owners tracks whether the process that began a command is still alive.
// Each process locks its own file, which the system unlocks when it dies.
// The file's time says when it died: a witness process sets it exactly, and otherwise it is the last heartbeat. join,
// ended and forgetDead need review's lock.
type owners struct {
	dir, self string
	lock      *flock.Flock
	// dismissWitness is set once we have joined.
	dismissWitness func()
	// abandoned has, by ID, the time at which a command of ours ended without that being stored.
	abandoned sync.Map
}

func newOwners(dir string) *owners {
	self := rand.Text()
	return &owners{dir: dir, self: self, lock: flock.New(filepath.Join(dir, self))}
}

func (o *owners) join() error {
	err := o.lock.Lock()
	if err == nil && o.dismissWitness == nil {
		o.dismissWitness = proc.Witness(o.lock.Path())
	}
	return err
}

// Rest ends the witness until the next command, unless one is running.
func (r *Review) Rest() {
	_ = r.locked(r.lifetime, func(h *heldLock) error { // after an error the witness keeps running, which is harmless
		commands, err := h.unlocked().Commands()
		if o := h.owners; err == nil && len(commands) == 0 && o.dismissWitness != nil {
			o.dismissWitness()
			o.dismissWitness = nil
		}
		return err
	})
}

func (o *owners) beat() {
	now := time.Now()
	_ = os.Chtimes(o.lock.Path(), now, now) // without it, rejecting changes found after a crash needs the user's approval
}

// beatUntil keeps updating the times used to estimate when this command died, in case of a crash.
func (c *Command) beatUntil(ctx context.Context) {
	ticker := time.NewTicker(beatInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			if c.review.owners.beat(); c.recorder != nil {
				c.recorder.Sync()
			}
		case <-ctx.Done():
			return
		}
	}
}

func (o *owners) abandon(command int64) { o.abandoned.Store(command, time.Now()) }

func (o *owners) mayHaveEnded(command ledger.Command) bool {
	_, abandoned := o.abandoned.Load(command.ID)
	return abandoned || command.Owner != o.self
}

// ended reports whether nobody is left to end a command, and the latest time at which it may have run.
func (o *owners) ended(command ledger.Command) (latest time.Time, ended bool) {
	if at, found := o.abandoned.Load(command.ID); found {
		return at.(time.Time), true
	}
	return o.death(command.Owner)
}

func (o *owners) leave() {
	if o.dismissWitness != nil {
		o.dismissWitness()
	}
	_ = o.lock.Close()
	_ = os.Remove(o.lock.Path()) // after an error, forgetDead removes it
}

// death reports whether an owner has died, and the latest time at which it may have lived.
func (o *owners) death(owner string) (latest time.Time, dead bool) {
	if owner == o.self {
		return time.Time{}, false
	}
	path := filepath.Join(o.dir, owner)
	lock := flock.New(path, flock.SetFlag(os.O_RDWR))
	defer lock.Close()
	if dead, _ = lock.TryLock(); dead {
		proc.AwaitWitness(path) // otherwise a process that is about to be killed could overwrite a reject
	}
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}, true
	}
	if info.Size() > 0 { // the witness set this time; file times are coarse, so allow for one tick
		return info.ModTime().Add(-time.Nanosecond), dead
	}
	return info.ModTime().Add(2 * beatInterval), dead
}

// forgetDead removes the files of dead owners. None of them may have a command left.
func (o *owners) forgetDead() {
	entries, _ := os.ReadDir(o.dir)
	for _, entry := range entries {
		if _, dead := o.death(entry.Name()); dead {
			_ = os.Remove(filepath.Join(o.dir, entry.Name()))
		}
	}
}
