package review

import (
	"os"
	"path/filepath"

	"bottega/backend/fault"
)

// signalFile is written after each change, for the watchers of other processes.
const signalFile = "review-signal/changed"

// announce calls the listener, here and in other processes.
func (r *Review) announce() {
	_ = os.WriteFile(filepath.Join(r.dir, signalFile), nil, 0o600) // after an error, other processes find out at their next scan
	r.tell()
}

func (r *Review) tell() {
	select {
	case r.news <- struct{}{}:
	default:
	}
}

// Listen calls onChange on its own goroutine whenever the pending changes may have changed, whoever changed them.
// There is at most one listener.
func (r *Review) Listen(onChange func()) {
	r.background.Go(func() {
		for {
			select {
			case <-r.lifetime.Done():
				return
			case <-r.news:
				fault.Contained("publishing a review change", onChange)()
			}
		}
	})
	if r.watcher == nil {
		return
	}
	r.watcher.OnSignal(filepath.Join(r.dir, signalFile), r.tell)
	r.watcher.Subscribe(func([]string) {
		if idle, err := r.unlocked().Idle(); err == nil && !idle {
			r.tell()
		}
	})
}
