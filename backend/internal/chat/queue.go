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
	err = s.running.holding(chat, func(c *conversation) error { // so that the turn cannot end without seeing it
		if queued = c != nil && c.Host.Attended(); !queued {
			return nil
		}
		queue, err := c.Store.Queue(chat)
		if err != nil {
			return err
		}
		if len(queue) >= maxQueued {
			return fmt.Errorf("%d messages are already queued; remove one, or wait for the agent", maxQueued)
		}
		defer c.steeringChanged(chat)
		return c.Store.Enqueue(chat, message)
	})
	return queued, err
}

// Queue lists the messages that a chat's agent has not yet read.
func (s *Set) Queue(chat string) ([]event.Queued, error) { return s.options.Store.Queue(chat) }

// Unqueue removes a queued message. It fails if the agent has already read it.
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
	return s.start(chat, func(c *conversation, last int) error { return c.deliver(last+1, queue[at]) }, (*conversation).converse)
}

// due lists the queued messages that the agent should read now. A queue that cannot be read stays as it is.
func (c *conversation) due() []event.Queued {
	if !c.Host.Attended() {
		return nil
	}
	queue, _ := c.Store.Queue(c.id.Chat)
	return slices.DeleteFunc(queue, func(queued event.Queued) bool { return queued.Problem != "" })
}

// deliver starts a turn from a queued message. The message leaves the queue only when the turn is stored.
func (c *conversation) deliver(number int, queued event.Queued) error {
	defer c.steeringChanged(c.id.Chat)
	err := c.admitAndBegin(number, queued.Message, queued.ID)
	if err != nil && c.ctx.Err() == nil {
		return errors.Join(err, c.Store.Hold(queued.ID, err.Error()))
	}
	return err
}

// takeQueue delivers the queued messages, and reports whether there were any.
// Each starts its own turn, so that it has a checkpoint and can be edited later.
func (c *conversation) takeQueue() (taken bool, err error) {
	for _, queued := range c.due() {
		if err := c.save(); err != nil {
			return taken, err
		}
		if c.deliver(c.id.Number+1, queued) != nil { // the queue shows why
			continue
		}
		c.endTrace(event.TurnDone)
		c.beginTrace()
		taken = true
	}
	return taken, nil
}
