// Package review records every change that the agent makes, and lets the user keep or revert each one.
//
// Changes land on disk at once. The snapshot knows what each covered file last held, the ledger
// what is pending and what happened, and package baseline how the one follows from the other.
// Package evidence says who made a change. All state is in one database behind one lock, so several processes may review a workspace.
package review

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"bottega/backend/fault"
	"bottega/backend/internal/review/blob"
	"bottega/backend/internal/review/evidence"
	"bottega/backend/internal/review/ledger"
	"bottega/backend/internal/review/snapshot"
	"bottega/backend/internal/store"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/watch"
)

const (
	defaultQuota = 4 << 30
	databaseFile = "review.db"
)

var migrations = []string{blob.Schema + snapshot.Schema + ledger.Schema, ledger.CommandStarts, ledger.Authorship}

// Options say which workspace to review, and where to store the data.
type Options struct {
	Workspace *workspace.Workspace
	// Dir is the workspace's data folder. If it lies in the workspace, it is not covered.
	Dir string
	// Watcher makes finding a command's changes quick. Without one, the workspace is scanned.
	// Nobody else may drain it.
	Watcher *watch.Watcher
	// Quota is the most bytes to store; 0 means 4 GB.
	Quota int64
	// UserBusy reports whether a command has run in one of the user's terminals since a time. It may be nil.
	UserBusy func(since time.Time) bool
	// Start, for a worktree, lets review avoid a second copy of the files that the worktree started with.
	Start Start
}

// Start is the files that a worktree started with, which git keeps for as long as the worktree exists.
type Start struct {
	// Repository is a folder of the main checkout.
	Repository string
	// Blobs returns the id of each file by its path. It is called once at most.
	Blobs func() map[string]string
}

// Review is the review of one workspace. It is safe for concurrent use.
type Review struct {
	ws       *workspace.Workspace
	dir      string
	watcher  *watch.Watcher
	userBusy func(since time.Time) bool
	// repository is a folder in the git repository that holds the contents which are not copied.
	repository string
	news       chan struct{}
	db         *sql.DB
	snapshot   snapshot.Snapshot
	owners     *owners
	// reader opens a second connection, so that a traced command never waits for a scan.
	reader func() (*sql.DB, error)
	// usualModes has, by device, the permissions of a new file.
	usualModes sync.Map

	lifetime   context.Context
	stop       context.CancelFunc
	background sync.WaitGroup
	preparing  sync.Once
	halting    sync.Once

	// scanning is taken before inUse, and guards scanned.
	scanning gate
	// scanned is set while the snapshot is complete except for what the watcher will report.
	scanned bool

	// inUse and then fileLock are the lock on the database and on our writes. They guard the next four.
	inUse    gate
	fileLock *flock.Flock
	// unflushed is set when there are copies that a power cut could still lose.
	unflushed bool
	// collectedAt is how many bytes were in use after the last collection.
	collectedAt int64
	// logs has what has been read of the running commands' traces, and sources who changed each pending file.
	logs    map[int64]*evidence.Log
	sources map[string]knownSources

	mutex   sync.Mutex
	running map[int64]*Command
	// turns has the chats that are in a turn.
	turns map[string]bool
	// leftOpen has, by chat, the files that its ended commands have left open for writing.
	leftOpen map[string]evidence.OpenFiles
	// readerDB is what reader has opened.
	readerDB *sql.DB

	// quick is the time limit under which an untraced command that ran alone is the author of every change.
	quick time.Duration
	// reached lets tests stop the process at each stage of a write.
	reached func(stage string)
}

// Open opens a workspace's review, and recovers any work that a killed process left unfinished.
func Open(options Options) (*Review, error) {
	dir, err := prepareFolders(options.Dir)
	if err != nil {
		return nil, err
	}
	MakeRoom(dir)
	db, err := store.Open(filepath.Join(dir, databaseFile), migrations)
	if err != nil {
		return nil, err
	}
	ws := options.Workspace
	r := &Review{
		ws: ws, dir: dir, watcher: options.Watcher, db: db,
		snapshot: snapshot.Snapshot{Workspace: ws, DataDir: dir, Quota: cmp.Or(options.Quota, defaultQuota), Broad: ws.Broad()},
		owners:   newOwners(filepath.Join(dir, ownersFolder)),
		scanning: make(gate, 1), inUse: make(gate, 1), fileLock: flock.New(filepath.Join(dir, "review.lock")),
		running: map[int64]*Command{}, turns: map[string]bool{}, logs: map[int64]*evidence.Log{}, leftOpen: map[string]evidence.OpenFiles{},
		userBusy: options.UserBusy, quick: quickCommand, news: make(chan struct{}, 1), reached: func(string) {},
	}
	if r.repository = cmp.Or(options.Start.Repository, ws.Root()); options.Start.Blobs != nil {
		r.snapshot.InGit = sync.OnceValue(options.Start.Blobs)
	}
	r.reader = sync.OnceValues(r.openReader)
	r.lifetime, r.stop = context.WithCancel(context.Background())
	if r.watcher != nil {
		r.watcher.Exclude(dir)
	}
	// A failure, such as a full disk, must not keep the workspace from opening. Every later call retries and reports it.
	_ = r.settleAbandoned(r.lifetime)
	return r, nil
}

func (r *Review) openReader() (db *sql.DB, err error) {
	r.readerDB, err = store.Open(filepath.Join(r.dir, databaseFile), migrations)
	return r.readerDB, err
}

func prepareFolders(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for _, folder := range []string{ownersFolder, filepath.Dir(signalFile)} {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(dir)
}

// Prepare starts collecting garbage and making the first copy, so that the first command need not wait.
func (r *Review) Prepare() {
	r.preparing.Do(func() {
		r.background.Go(func() {
			defer fault.Survive("the initial backup")
			// BeginCommand does whatever is left undone here, and reports a failure.
			_ = r.collectDaily(r.lifetime)
			_ = r.refresh(r.lifetime, scanAlways)
		})
	})
}

// Close ends the commands that still run, and stops the work in the background.
func (r *Review) Close() error {
	var failures []error
	for _, command := range r.runningCommands() {
		_, err := command.End()
		failures = append(failures, err)
	}
	if !r.halt() {
		return nil
	}
	r.owners.leave()
	if r.readerDB != nil {
		failures = append(failures, r.readerDB.Close())
	}
	return errors.Join(append(failures, r.db.Close())...)
}

// halt waits for the work in progress, and lets no more begin. It reports whether this call did so.
func (r *Review) halt() (first bool) {
	r.halting.Do(func() {
		r.stop()
		r.background.Wait()
		r.inUse <- struct{}{}
		first = true
	})
	return first
}
