package sourcecontrol

import (
	"context"
	"errors"
	"sync"
)

// commandQueue runs commands one at a time. Its zero value is ready.
type commandQueue struct {
	running sync.Mutex

	mu     sync.Mutex
	closed bool
	cancel context.CancelFunc
}

func (l *commandQueue) run(ctx context.Context, work func(context.Context) error) error {
	if !hasGit() {
		return errNoGit
	}
	l.running.Lock()
	defer l.running.Unlock()
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	l.mu.Lock()
	closed := l.closed
	l.cancel = cancel
	l.mu.Unlock()
	if closed {
		return errors.New("the folder is closed")
	}
	return work(ctx)
}

// stop ends the work that is running.
func (l *commandQueue) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cancel != nil {
		l.cancel()
	}
}

// close stops the work, waits for it, and refuses any more.
func (l *commandQueue) close() {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	l.stop()
	l.running.Lock()
	defer l.running.Unlock()
}
