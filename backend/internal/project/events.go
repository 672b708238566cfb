package project

import (
	"context"
	"sync"
	"time"

	"bottega/backend/event"
)

const frame = 16 * time.Millisecond

// Events is the service that streams a project's events.
type Events struct{ project *Project }

// Follow sends all later events to batches until ctx ends, in order and at most one batch per frame.
// A slow reader never blocks the project. Approvals wait for an answer only while someone follows.
func (e *Events) Follow(ctx context.Context, batches chan<- []event.Event) {
	var mu sync.Mutex
	var queued []event.Event
	wake := make(chan struct{}, 1)
	cancel := e.project.Subscribe(func(next event.Event) {
		mu.Lock()
		defer mu.Unlock()
		if queued = append(queued, next); len(queued) == 1 {
			wake <- struct{}{}
		}
	}, true)
	go func() {
		defer cancel()
		for ; ; time.Sleep(frame) {
			select {
			case <-wake:
			case <-ctx.Done():
				return
			}
			mu.Lock()
			batch := queued
			queued = nil
			mu.Unlock()
			select {
			case batches <- batch:
			case <-ctx.Done():
				return
			}
		}
	}()
}
