package chat

import (
	"context"
	"errors"
	"sync"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/guard/policy"
	"bottega/backend/internal/store"
)

// start claims a chat, prepares its turn and then does the work in the background.
func (s *Set) start(chat string, prepare func(t *turn, last int) error, do work) error {
	models, err := s.options.Host.Models(chat)
	if err != nil {
		return err
	}
	t, err := s.claim(s.lifetime, chat, s.options.Host, nil)
	if err != nil {
		return err
	}
	t.models = models
	last, err := s.options.Store.Turns(chat)
	if err == nil {
		err = prepare(t, last)
	}
	if err != nil {
		s.release(t, nil)
		return err
	}
	s.turns.Go(fault.Contained("what follows a turn", func() { s.finish(t, do) }))
	return nil
}

func (s *Set) finish(t *turn, do work) {
	chat := t.id.Chat
	var answer string
	// The chat must be released, whatever becomes of the turn's last steps.
	err := fault.Catch("ending a turn", func() (err error) {
		defer t.checkout.TurnEnded(chat)
		answer, err = t.run(do)
		return err
	})
	stopped := t.ctx.Err() != nil
	s.release(t, &event.Event{Type: event.TurnEnded, Chat: chat, Outcome: outcomeOf(err), Text: answer})
	if err != nil || stopped {
		return
	}
	if late := t.due(); len(late) > 0 { // it came after the turn's last look
		_ = s.SendQueued(chat, late[0].ID) // else it stays in the queue, where the user sees it
	}
	if t.Host.Attended() && t.untitled != "" {
		s.entitle(chat, t.untitled, t.models)
	}
}

// claim makes a chat's turn, which ends with ctx and must be released.
func (s *Set) claim(ctx context.Context, chat string, host Host, sub *subagent) (*turn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lifetime.Err() != nil {
		return nil, errors.New("the folder has been closed")
	}
	mode, err := s.options.Store.Mode(chat)
	if err != nil {
		return nil, err
	}
	if entry, _ := s.options.Store.Entry(chat); entry.Parent != "" && sub == nil { // a new chat has no entry
		return nil, errors.New("a subagent takes messages only from the chat that started it")
	}
	lock, err := s.lock(chat)
	if err != nil {
		return nil, err
	}
	t := &turn{Options: s.options, set: s, id: store.Turn{Chat: chat}, lock: lock, ended: make(chan struct{}), subagent: sub}
	t.ctx, t.cancel = context.WithCancel(ctx)
	t.Host, t.transcript.chat, t.transcript.host = host, chat, host
	t.checkout = host.Checkout(chat)
	t.modes.rights = policy.Rights{Mode: mode, Granted: mode}
	t.slots, t.projectKinds = make(chan struct{}, maxSubagents), sync.OnceValue(func() []Kind { return loadKinds(t.checkout) })
	s.running[chat] = t
	s.turns.Add(1)
	return t, nil
}

// release frees the chat before it announces the end, so that a front may answer with the next message.
func (s *Set) release(t *turn, ending *event.Event) {
	t.cancel()
	s.mu.Lock()
	delete(s.running, t.id.Chat)
	_ = t.lock.Close() // it goes with the process in any case
	if ending != nil {
		s.options.Host.Publish(*ending)
	}
	s.mu.Unlock()
	s.options.Host.Publish(event.Event{Type: event.ChatsChanged})
	close(t.ended)
	s.turns.Done()
}
