package terminal

import (
	"sync"

	"bottega/backend/event"
	"bottega/backend/fault"
)

// eventQueue calls listeners in order from a goroutine that exists only while there is work.
type eventQueue struct {
	mu      sync.Mutex
	pending []func()
	drained chan struct{} // nil while no goroutine runs
}

func (q *eventQueue) post(listener func(event.Terminal), info event.Terminal) {
	if listener == nil {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pending = append(q.pending, func() { listener(info) })
	if q.drained == nil {
		q.drained = make(chan struct{})
		go q.drain()
	}
}

func (q *eventQueue) drain() {
	for calls := q.take(); len(calls) > 0; calls = q.take() {
		for _, call := range calls {
			fault.Contained("publishing a terminal event", call)()
		}
	}
}

func (q *eventQueue) take() []func() {
	q.mu.Lock()
	defer q.mu.Unlock()
	calls := q.pending
	if q.pending = nil; len(calls) == 0 {
		close(q.drained)
		q.drained = nil
	}
	return calls
}

func (q *eventQueue) wait() {
	q.mu.Lock()
	drained := q.drained
	q.mu.Unlock()
	if drained != nil {
		<-drained
	}
}
