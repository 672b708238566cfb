package trace

import (
	"cmp"
	"sync"
	"time"

	"bottega/backend/fault"
)

// writeDelay moves a write out of the agent's step, and into its wait for a tool or the model.
const writeDelay = 250 * time.Millisecond

// backlog makes writes in order, after writeDelay or when it is flushed.
type backlog struct {
	mu      sync.Mutex
	writes  []func() error
	failure error
}

func (b *backlog) add(write func() error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.writes = append(b.writes, write); len(b.writes) == 1 {
		time.AfterFunc(writeDelay, b.flush)
	}
}

func (b *backlog) flush() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, write := range b.writes {
		b.failure = cmp.Or(b.failure, fault.Catch("storing a model call", write))
	}
	b.writes = nil
}

func (b *backlog) err() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.failure
}
