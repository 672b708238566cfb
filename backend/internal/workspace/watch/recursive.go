package watch

import (
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"
)

// maxQueued is how many events may be queued before the rest are reported as lost.
const maxQueued = 16_384

// stream reports every change below a folder, until its result is called. The paths are relative to the folder.
// An op of 0 says that changes have been lost.
type stream func(dir string, report func(rel string, op fsnotify.Op)) (stop func(), err error)

// recursive watches single folders by filtering a few streams. On Windows a handle on each folder would keep
// its parents from being renamed, and on macOS kqueue would need a descriptor for each file.
type recursive struct {
	open    stream
	events  chan fsnotify.Event
	errors  chan error
	streams map[string]func()
	watched sync.Map
}

func newRecursive(open stream) *source {
	r := &recursive{open: open, events: make(chan fsnotify.Event, maxQueued), errors: make(chan error, 1), streams: map[string]func(){}}
	return &source{r, r.events, r.errors}
}

func (r *recursive) Add(dir string) error {
	r.watched.Store(dir, true)
	for top := range r.streams {
		if isWithin(top, dir) {
			return nil
		}
	}
	stop, err := r.open(dir, func(rel string, op fsnotify.Op) { r.report(filepath.Join(dir, rel), op) })
	if err != nil {
		return err
	}
	for top := range r.streams {
		if isWithin(dir, top) {
			r.stop(top)
		}
	}
	r.streams[dir] = stop
	return nil
}

func (r *recursive) Remove(dir string) error {
	r.watched.Delete(dir)
	r.stop(dir)
	return nil
}

func (r *recursive) Close() error {
	for top := range r.streams {
		r.stop(top)
	}
	return nil
}

func (r *recursive) stop(top string) {
	if stop := r.streams[top]; stop != nil {
		stop()
		delete(r.streams, top)
	}
}

// report never waits, since the reader of the events may be stopping the stream.
func (r *recursive) report(abs string, op fsnotify.Op) {
	_, isFolder := r.watched.Load(abs)
	_, inFolder := r.watched.Load(filepath.Dir(abs))
	if op != 0 && (!isFolder && !inFolder || isFolder && op == fsnotify.Write) { // Windows says that of a folder whose entries change
		return
	}
	if op != 0 {
		select {
		case r.events <- fsnotify.Event{Name: abs, Op: op}:
			return
		default:
		}
	}
	select {
	case r.errors <- fsnotify.ErrEventOverflow:
	default:
	}
}
