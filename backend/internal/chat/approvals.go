package chat

import (
	"errors"
	"strings"
	"sync"

	"bottega/backend/event"
)

var errNotWaiting = errors.New("that call is no longer waiting for an answer")

type verdict struct {
	allow  bool
	reason string
	// choices answer a form.
	choices []event.Choice
}

// Denial is what the user wrote when they denied a call.
type Denial string

func (d Denial) Error() string { return "the user denied this call and said: " + string(d) }

// err is the error that the model gets for a denial.
func (v verdict) err() error {
	switch reason := strings.TrimSpace(v.reason); {
	case v.allow:
		return nil
	case reason != "":
		return Denial(reason)
	}
	return errors.New("the user denied this call. Continue without it, or say what you need it for")
}

// approvals delivers the user's answers to waiting calls, by item. A chat message never counts as an answer.
type approvals struct{ waiting sync.Map }

type waiter struct {
	answered chan verdict
	// question is nil for a form.
	question *event.Approval
}

func (a *approvals) expect(item int, question *event.Approval) <-chan verdict {
	answered := make(chan verdict, 1)
	a.waiting.Store(item, waiter{answered, question})
	return answered
}

func (a *approvals) forget(item int) { a.waiting.Delete(item) }

// Answer allows or denies the call that an item is waiting on. A reason goes to the model.
func (s *Set) Answer(chat string, item int, allow bool, reason string) error {
	return s.answer(chat, item, verdict{allow: allow, reason: reason})
}

// Choose answers the form that an item shows. A question that has no choice counts as skipped.
func (s *Set) Choose(chat string, item int, choices []event.Choice) error {
	return s.answer(chat, item, verdict{choices: choices})
}

func (s *Set) answer(chat string, item int, answer verdict) error {
	if t := s.running.find(chat); t != nil {
		if waiting, ok := t.approvals.waiting.LoadAndDelete(item); ok {
			waiting.(waiter).answered <- answer
			return nil
		}
	}
	return errNotWaiting
}

// AllowAlways stores the rules that an item's question offers, and then allows its call.
func (s *Set) AllowAlways(chat string, item int) error {
	t := s.running.find(chat)
	if t == nil {
		return errNotWaiting
	}
	waiting, ok := t.approvals.waiting.Load(item)
	if !ok {
		return errNotWaiting
	}
	offered := waiting.(waiter).question.Offered()
	if len(offered) == 0 {
		return errors.New("no rule can match this call; allow it once")
	}
	for _, rule := range offered {
		if err := t.checkout.Allow(rule); err != nil {
			return err
		}
	}
	return s.Answer(chat, item, true, "")
}
