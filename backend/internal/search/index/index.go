// Package index finds passages of a workspace by their words and by their meaning. It keeps its
// index on disk, where several processes may use and extend it at once.
package index

import (
	"context"
	"sync"
	"time"

	"bottega/backend/fault"
	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/workspace"
)

// Options say what to index, and how.
type Options struct {
	Workspace *workspace.Workspace
	// Dir is a folder for the index alone.
	Dir string
	// Shared, if set, is the Dir of another checkout's index, whose segments this one uses and adds to.
	Shared string
	// Private are folders of our own, which are never indexed even if the workspace holds them.
	Private []string
	// OpenModel is nil for an index of words.
	OpenModel func(ctx context.Context, progress func(received, size int64)) (embed.Model, error)
	// Settle returns true once Changed has been told of every change so far. Otherwise a search looks at all files first.
	Settle func(context.Context) bool
	// OnStatus, if set, is called when Status changes, and at most a few times a second for progress.
	OnStatus func()
}

// Index keeps itself current in the background. It is safe for concurrent use.
type Index struct {
	options Options
	opened  time.Time
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	wake    chan struct{}
	models  chan loadedModel

	// These belong to the goroutine of run, and to the readers that it waits for.
	ledger *ledger
	store  *store

	// viewing is held to read view, and so keeps its segments and model open.
	viewing sync.RWMutex
	view    *view

	mu       sync.Mutex
	due      work
	progress progress
	// hurry is closed once a search is waiting for the current pass.
	hurry chan struct{}
}

// work is what the next pass must do.
type work struct {
	paths           map[string]bool
	rescan, rebuild bool
	waiters         []waiter
}

// waiter is a search that waits for a pass, and if forModel is set, for one with the model.
type waiter struct {
	done     chan struct{}
	forModel bool
}

// Open starts indexing, on one core until a search waits for it.
func Open(options Options) *Index {
	x := &Index{options: options, opened: time.Now(), wake: make(chan struct{}, 1), models: make(chan loadedModel, 1), view: &view{}, hurry: make(chan struct{})}
	x.ctx, x.cancel = context.WithCancel(context.Background())
	x.due.rescan, x.progress.building = true, true
	if options.OpenModel != nil {
		x.progress.loading = true
		x.running.Go(x.loadModel)
	}
	x.running.Go(fault.Contained("the search index", x.run))
	return x
}

// Close stops the work, and keeps what is done.
func (x *Index) Close() {
	x.mu.Lock()
	x.cancel()
	x.mu.Unlock()
	x.running.Wait()
	if len(x.models) > 0 {
		if late := <-x.models; late.model != nil {
			late.model.Close()
		}
	}
}

// Changed takes a watcher's report: relative paths of files and folders, or nil for anything.
func (x *Index) Changed(paths []string) {
	x.request(func(due *work) {
		if due.rescan = due.rescan || paths == nil; due.paths == nil {
			due.paths = map[string]bool{}
		}
		for _, path := range paths {
			due.paths[path] = true
		}
	})
}

// Rebuild discards what is stored, and begins again.
func (x *Index) Rebuild() {
	x.report(func(p *progress) { p.building, p.done, p.total = true, 0, 0 })
	x.request(func(due *work) { due.rebuild = true })
	x.retryModel(0)
}

func (x *Index) request(add func(*work)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	add(&x.due)
	select {
	case x.wake <- struct{}{}:
	default:
	}
}

// await returns once every change so far is indexed, or ctx ends.
func (x *Index) await(ctx context.Context, forModel bool) (current bool) {
	settled, done := x.options.Settle != nil && x.options.Settle(ctx), make(chan struct{})
	x.retryModel(modelRetry)
	x.request(func(due *work) {
		due.rescan, due.waiters = due.rescan || !settled, append(due.waiters, waiter{done, forModel})
		select {
		case <-x.hurry:
		default:
			close(x.hurry)
		}
	})
	select {
	case <-done:
		return true
	case <-ctx.Done():
	case <-x.ctx.Done():
	}
	return false
}
