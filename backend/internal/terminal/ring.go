package terminal

import (
	"context"
	"slices"
	"sync"
	"time"

	"bottega/backend/event"
)

const (
	ringSize      = 1 << 20
	maxRead       = 128 << 10
	keptOfBacklog = 8 << 10
)

// ring holds a terminal's latest raw output: between half of ringSize and all of it.
// A reader that falls behind skips ahead, and never blocks the program.
type ring struct {
	mu       sync.Mutex
	data     []byte
	start    int64         // the offset of data[0]
	changed  chan struct{} // nil while nobody waits
	readers  int
	lastRead time.Time
	readTo   int64 // where the latest read ended
	closed   bool
}

func (r *ring) write(output []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.data = append(r.data, output...); len(r.data) > ringSize {
		r.keepLast(ringSize / 2)
	}
	r.wake()
}

func (r *ring) keepLast(size int) {
	drop := len(r.data) - size
	r.data, r.start = r.data[:copy(r.data, r.data[drop:])], r.start+int64(drop)
}

// dropBacklog lets a reader that is far behind skip the rest of a flood, which would be slow to draw.
func (r *ring) dropBacklog() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.start+int64(len(r.data))-r.readTo > maxRead {
		r.keepLast(min(len(r.data), keptOfBacklog))
	}
}

func (r *ring) close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	r.wake()
}

func (r *ring) wake() {
	if r.changed != nil {
		close(r.changed)
		r.changed = nil
	}
}

// end is the offset after the last byte.
func (r *ring) end() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.start + int64(len(r.data))
}

// watched tells whether a window is showing the terminal.
func (r *ring) watched() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.readers > 0 || time.Since(r.lastRead) < time.Second
}

func (r *ring) read(ctx context.Context, from int64) (event.TerminalOutput, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	from = max(0, min(from, r.start+int64(len(r.data))))
	for from == r.start+int64(len(r.data)) && !r.closed {
		if err := r.await(ctx); err != nil {
			return event.TerminalOutput{Next: from}, err
		}
	}
	r.lastRead = time.Now()
	first := max(from, r.start)
	rest := r.data[first-r.start:]
	data := slices.Clone(rest[:min(len(rest), maxRead)])
	r.readTo = first + int64(len(data))
	return event.TerminalOutput{
		Data:    data,
		Next:    r.readTo,
		Skipped: first > from,
		Closed:  r.closed && len(data) == len(rest),
	}, nil
}

// await releases the lock until something changes.
func (r *ring) await(ctx context.Context) error {
	if r.changed == nil {
		r.changed = make(chan struct{})
	}
	changed := r.changed
	r.readers++
	r.mu.Unlock()
	select {
	case <-changed:
	case <-ctx.Done():
	}
	r.mu.Lock()
	r.readers--
	return ctx.Err()
}
