package acpserver

import (
	"bytes"
	"encoding/json"
	"io"
	"sync"

	"github.com/coder/acp-go-sdk"

	"bottega/backend/event"
)

// output writes to the client, one whole message at a time.
// It can send an update right after a response, which the SDK's connection cannot do.
type output struct {
	io.Writer
	// waiting holds, by session, an update to send after the first message that names the session.
	waiting sync.Map
}

func (o *output) follow(id acp.SessionId, update acp.SessionUpdate) {
	params := acp.SessionNotification{SessionId: id, Update: update}
	if line, err := json.Marshal(map[string]any{"jsonrpc": "2.0", "method": acp.ClientMethodSessionUpdate, "params": params}); err == nil {
		o.waiting.Store(id, append(line, '\n'))
	}
}

func (o *output) Write(message []byte) (int, error) {
	n, err := o.Writer.Write(message)
	o.waiting.Range(func(id, line any) bool {
		if err == nil && bytes.Contains(message, []byte(id.(acp.SessionId))) {
			o.waiting.Delete(id)
			_, err = o.Writer.Write(line.([]byte))
		}
		return true
	})
	return n, err
}

// inbox buffers a turn's events, so that a slow client never blocks the workspace. It drops events between turns.
type inbox struct {
	mu     sync.Mutex
	events []event.Event
	wake   chan struct{}
}

func (b *inbox) open() (shut func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.wake = make(chan struct{}, 1)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.events, b.wake = nil, nil
	}
}

func (b *inbox) put(e event.Event) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.wake == nil {
		return
	}
	if b.events = append(b.events, e); len(b.events) == 1 {
		b.wake <- struct{}{}
	}
}

// take waits for events. Only the goroutine that has opened the inbox may call it.
func (b *inbox) take() []event.Event {
	<-b.wake
	b.mu.Lock()
	defer b.mu.Unlock()
	events := b.events
	b.events = nil
	return events
}
