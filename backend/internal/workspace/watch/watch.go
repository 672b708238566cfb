// Package watch tells which paths of a workspace have changed, without polling.
package watch

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/fsnotify/fsnotify"

	"bottega/backend/fault"
	"bottega/backend/internal/workspace"
)

// headPath is reported when git's HEAD, or the branch that it names, may have moved.
const headPath = ".git/HEAD"

// source is the system's API for watching the entries of folders.
type source struct {
	folders
	Events <-chan fsnotify.Event
	Errors <-chan error
}

type folders interface {
	Add(dir string) error
	Remove(dir string) error
	Close() error
}

// Watcher follows every folder that git would not ignore. It is safe for concurrent use.
type Watcher struct {
	ws     *workspace.Workspace
	notify *source // nil when the system gave us none

	// These belong to the goroutine of run. markerDir is fixed once ready is closed.
	tree      *tree
	signals   map[string]func()
	markerDir string

	asked   chan struct{}      // there are requests
	news    chan struct{}      // there is something to deliver
	flushes chan chan struct{} // deliver at once, then close this
	started chan struct{}
	ready   chan struct{}
	closed  chan struct{}
	closing sync.Once
	running sync.WaitGroup

	mutex       sync.Mutex
	requests    []func()
	subscribers []func(paths []string)
	dueSignals  map[string]func()
	barriers    map[string]chan struct{}
	unreported  pathSet
	undrained   pathSet
	incomplete  bool
}

// New creates a watcher that does nothing until Start, Drain or Sync.
// If the system cannot watch everything, subscribers miss some changes, and Drain reports that. dataDir is one of Bottega's folders.
func New(ws *workspace.Workspace, dataDir string) *Watcher {
	w := &Watcher{
		ws:         ws,
		asked:      make(chan struct{}, 1),
		news:       make(chan struct{}, 1),
		flushes:    make(chan chan struct{}),
		started:    make(chan struct{}, 1),
		ready:      make(chan struct{}),
		closed:     make(chan struct{}),
		barriers:   map[string]chan struct{}{},
		dueSignals: map[string]func(){},
		signals:    map[string]func(){},
	}
	var err error
	if w.notify, err = newSource(); err != nil {
		w.incomplete = true
		close(w.ready)
		return w
	}
	w.tree = newTree(w)
	w.running.Go(func() { w.run(dataDir) })
	w.running.Go(w.deliver)
	return w
}

// Start returns at once, and has the watches added in the background.
func (w *Watcher) Start() { nudge(w.started) }

// Subscribe has report called with batches of changed paths, relative to the workspace and with
// slashes. A folder stands for all that is in it, and nil means that anything may have changed.
// Ignored files and folders are reported, but not what lies in an ignored folder.
// Calls come one at a time, and must not modify paths or call Sync or Close.
func (w *Watcher) Subscribe(report func(paths []string)) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.subscribers = append(w.subscribers, report)
}

// Follow also reports the entries of one ignored folder, for as long as it exists.
func (w *Watcher) Follow(absDir string) {
	w.request(func() { w.tree.follow(absDir) })
}

// Exclude stops reporting a folder that holds data of our own.
func (w *Watcher) Exclude(absDir string) {
	w.request(func() { w.tree.excluded = append(w.tree.excluded, absDir) })
}

// OnSignal registers a function to call, like a subscriber, after any process writes the file abs.
// The file's folder must exist, and should hold little else.
func (w *Watcher) OnSignal(abs string, heard func()) {
	w.request(func() {
		w.signals[abs] = heard
		_ = w.notify.Add(filepath.Dir(abs)) // without it, changes by other processes show later
	})
}

// Close stops watching, and waits for a report in progress.
func (w *Watcher) Close() {
	w.closing.Do(func() {
		close(w.closed)
		w.running.Wait()
		if w.notify != nil {
			// The kernel takes some milliseconds to give up its watches, which nobody need wait for.
			go w.notify.Close()
		}
	})
}

// request has work done by the goroutine of run, before the next event is handled.
func (w *Watcher) request(work func()) {
	if w.notify == nil {
		return
	}
	w.mutex.Lock()
	w.requests = append(w.requests, work)
	w.mutex.Unlock()
	nudge(w.asked)
}

func (w *Watcher) serveRequests() {
	w.mutex.Lock()
	requests := w.requests
	w.requests = nil
	w.mutex.Unlock()
	for _, work := range requests {
		work()
	}
}

func (w *Watcher) run(dataDir string) {
	select {
	case <-w.started:
	case <-w.closed:
		return
	}
	w.guarded(func() {
		w.watchMarkers(dataDir)
		w.serveRequests()
		w.tree.addAll()
	})
	close(w.ready)
	for !w.guarded(w.follow) {
		continue // each panic has used up an event or a request
	}
}

// guarded reports whether work returned. After a panic changes may be missing, so callers must scan from then on.
func (w *Watcher) guarded(work func()) (returned bool) {
	if fault.Catch("the file watcher", func() error { work(); return nil }) == nil {
		return true
	}
	w.markUnreliable()
	w.changedAll()
	return false
}

// follow handles events until the Watcher closes.
func (w *Watcher) follow() {
	for {
		select {
		case <-w.closed:
			return
		case <-w.asked:
			w.serveRequests()
		case event := <-w.notify.Events:
			w.serveRequests()
			w.handle(event)
		case err := <-w.notify.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) && !errors.Is(err, syscall.EINVAL) {
				w.markUnreliable() // EINVAL only says that a moved folder's watch had gone already
			}
			// Events may have been lost, including those for new folders.
			w.tree.addAll()
			w.changedAll()
		}
	}
}

// watchMarkers gives them a folder to themselves: beside a database, each of its writes would wake us.
func (w *Watcher) watchMarkers(dataDir string) {
	dir := filepath.Join(dataDir, markersFolder)
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil || w.notify.Add(dir) != nil || !ordered(dir) {
		w.markUnreliable()
	}
	w.markerDir = dir
	if err == nil {
		w.tree.excluded = append(w.tree.excluded, filepath.Dir(dir))
	}
}

func (w *Watcher) handle(event fsnotify.Event) {
	abs := filepath.Clean(event.Name)
	if filepath.Dir(abs) == w.markerDir {
		w.sawMarker(abs)
	} else if heard := w.signals[abs]; heard != nil {
		w.signalled(abs, heard)
	} else {
		w.tree.handle(abs, event.Op)
	}
}

func (w *Watcher) markUnreliable() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.incomplete = true
}
