package chat

import (
	"errors"
	"fmt"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/store"
)

const maxQueued = 20

// enqueue keeps a message for the turn that is running here, if there is one.
func (s *Set) enqueue(chat string, message event.Message) (queued bool, err error) {
	s.mu.Lock() // so that the turn cannot end without seeing it
	defer s.mu.Unlock()
	if t := s.running[chat]; t == nil || !t.Host.Attended() || t.subagent != nil {
		return false, nil
	}
	queue, err := s.options.Store.Queue(chat)
	if err != nil {
		return false, err
	}
	if len(queue) >= maxQueued {
		return false, fmt.Errorf("%d messages are waiting already; remove one, or wait for the agent", maxQueued)
	}
	defer s.options.steeringChanged(chat)
	return true, s.options.Store.Enqueue(chat, message)
}

// Unqueue takes a message back. It fails if the agent has read it.
func (s *Set) Unqueue(chat string, id int64) error {
	defer s.options.steeringChanged(chat)
	return s.options.Store.Unqueue(chat, id)
}

// SendQueued starts a turn with a message that an earlier one left in the queue.
func (s *Set) SendQueued(chat string, id int64) error {
	queue, err := s.options.Store.Queue(chat)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(queue, func(queued event.Queued) bool { return queued.ID == id })
	if at < 0 {
		return store.ErrNotQueued
	}
	return s.start(chat, func(t *turn, last int) error { return t.deliver(last+1, queue[at]) }, (*turn).converse)
}

// due lists the queued messages that the agent should read now. A queue that cannot be read stays as it is.
func (t *turn) due() []event.Queued {
	if !t.Host.Attended() || t.subagent != nil {
		return nil
	}
	queue, _ := t.Store.Queue(t.id.Chat)
	return slices.DeleteFunc(queue, func(queued event.Queued) bool { return queued.Problem != "" })
}

// deliver makes a queued message a turn. It leaves the queue only as it is stored there.
func (t *turn) deliver(number int, queued event.Queued) error {
	defer t.steeringChanged(t.id.Chat)
	err := t.admit(queued.Message)
	if err == nil {
		err = t.begin(number, queued.Message, queued.ID)
	}
	if err != nil && t.ctx.Err() == nil {
		return errors.Join(err, t.Store.Hold(queued.ID, err.Error()))
	}
	return err
}

// takeQueue goes on to the queued messages, and reports whether there were any. Each opens a turn
// of its own, so that it has a checkpoint and can be edited later.
func (t *turn) takeQueue() (taken bool, err error) {
	for _, queued := range t.due() {
		if err := t.save(); err != nil {
			return taken, err
		}
		number := t.id.Number
		if t.deliver(number+1, queued) != nil { // the queue shows why
			t.id.Number = number
			continue
		}
		t.endTrace(event.TurnDone)
		t.equip()
		taken = true
	}
	return taken, nil
}
