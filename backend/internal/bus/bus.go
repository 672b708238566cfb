// Package bus carries a project's events to any number of subscribers.
package bus

import (
	"slices"
	"sync"
	"sync/atomic"

	"bottega/backend/event"
)

// Bus is the one publisher of a project's events. It numbers them and drops none.
type Bus struct {
	mu          sync.Mutex
	latest      int64
	subscribers []*func(event.Event)
	attending   atomic.Int32
}

// Subscribe calls deliver with every later event, in order. deliver must be quick and must not publish.
// A subscriber that attends shows the project to a person who can answer approvals.
func (b *Bus) Subscribe(deliver func(event.Event), attends bool) (cancel func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.subscribers = append(b.subscribers, &deliver)
	if attends {
		b.attending.Add(1)
	}
	return sync.OnceFunc(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.subscribers = slices.DeleteFunc(b.subscribers, func(other *func(event.Event)) bool { return other == &deliver })
		if attends {
			b.attending.Add(-1)
		}
	})
}

// Attended reports whether any subscriber attends now.
func (b *Bus) Attended() bool { return b.attending.Load() > 0 }

// Publish numbers an event, and delivers it.
func (b *Bus) Publish(e event.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.latest++
	e.Seq = b.latest
	for _, deliver := range b.subscribers {
		(*deliver)(e)
	}
}

// Notify publishes an event that only tells a view to refresh, unless nobody attends.
func (b *Bus) Notify(e event.Event) {
	if b.Attended() {
		b.Publish(e)
	}
}

// Seq is the number of the latest event.
func (b *Bus) Seq() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.latest
}
