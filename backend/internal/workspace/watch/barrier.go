package watch

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"time"
)

const markersFolder, lastingMarker = "markers", "marker"

// markerTimeout ends the wait for an event that will never come, as when our folder was replaced.
const markerTimeout = 5 * time.Second

// Drain returns every path that changed since the last Drain. A folder stands for everything in it.
// If complete is false, other paths may have changed too, and the caller must scan.
// There is only one set of paths, so there can be only one caller.
func (w *Watcher) Drain(ctx context.Context) (paths []string, complete bool) {
	passed := w.barrier(ctx)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	paths, everything := w.undrained.take()
	return paths, passed && !everything && !w.incomplete
}

// Sync returns once subscribers have been told of every change made before the call.
// If complete is false, they may have missed some, and the caller must scan.
// Anyone may call it, except while holding a lock that a subscriber takes.
func (w *Watcher) Sync(ctx context.Context) (complete bool) {
	if w.notify == nil {
		return false
	}
	passed, done := w.barrier(ctx), make(chan struct{})
	for flushes := w.flushes; ; {
		select {
		case flushes <- done:
			flushes = nil
		case <-done:
			w.mutex.Lock()
			defer w.mutex.Unlock()
			return passed && !w.incomplete
		case <-ctx.Done():
			return false
		case <-w.closed:
			return false
		}
	}
}

// barrier returns true once all earlier events are handled. The kernel keeps them in one queue,
// so that is when the event of a file made now comes through.
func (w *Watcher) barrier(ctx context.Context) bool {
	w.Start()
	select {
	case <-w.ready:
	case <-w.closed:
		return false
	case <-ctx.Done():
		return false
	}
	marker, passed := filepath.Join(w.markerDir, rand.Text()), make(chan struct{}, 1)
	if !w.expect(marker, passed) {
		return false
	}
	defer w.forget(marker)
	if w.makeMarker(marker) != nil || os.Remove(marker) != nil {
		return false
	}
	select {
	case <-passed:
		return true
	case <-time.After(markerTimeout):
	case <-ctx.Done():
	case <-w.closed:
	}
	return false
}

// makeMarker gives one lasting file a further name where it can, which costs far less than a new file.
func (w *Watcher) makeMarker(marker string) error {
	lasting := filepath.Join(w.markerDir, lastingMarker)
	if os.Link(lasting, marker) == nil {
		return nil
	}
	_ = os.WriteFile(lasting, nil, 0o600) // for next time
	return os.WriteFile(marker, nil, 0o600)
}

func (w *Watcher) expect(marker string, passed chan struct{}) (worthwhile bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !w.incomplete {
		w.barriers[marker] = passed
	}
	return !w.incomplete
}

func (w *Watcher) forget(marker string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.barriers, marker)
}

func (w *Watcher) sawMarker(marker string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	nudge(w.barriers[marker])
}
