package chat

import (
	"context"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/guard/hooks"
)

// session is a chat as hooks see it.
// It lasts from the chat's first message in this process until the process exits, the chat is deleted or its worktree is removed.
// Only the goroutine running the chat may use it.
type session struct {
	hooks.Session
	checkout Checkout
	began    time.Time
	last     event.Outcome
	// notes are the hooks' messages for the agent, which are sent with the next message.
	notes []string
}

type sessions struct{ byChat sync.Map }

// enterSession runs the hooks for a session's start, unless the chat has one.
func (c *conversation) enterSession(turns int) {
	found, known := c.set.sessions.byChat.LoadOrStore(c.id.Chat, &session{checkout: c.checkout, began: time.Now(), last: event.TurnDone})
	c.session = found.(*session)
	_, isOwn := c.agent.(*loopAgent)
	c.session.Chat, c.session.Hosted = c.id.Chat, !isOwn
	if c.session.checkout != c.checkout { // EndSessionsIn may be reading it
		c.session.checkout = c.checkout
	}
	if known {
		return
	}
	source := hooks.Startup
	if turns > 0 {
		source = hooks.Resumed
	}
	said := c.checkout.RunHooks(c.ctx, c.hookSession(turns+1), hooks.SessionStart(source, c.rights().Mode, c.Host.Attended())...)
	c.session.Env, c.session.notes, c.unshown = said.Env, said.ForAgent, said.ForUser
}

func (c *conversation) hookSession(turn int) hooks.Session {
	now := c.session.Session
	now.Turn, now.Plans = turn, c.rights().Mode == event.PlanMode
	return now
}

// EndSessionsIn ends the sessions in a checkout that is about to close. None of its chats may be running.
func EndSessionsIn(s *Set, closing Checkout) {
	s.sessions.endThose(func(_ any, found *session) bool { return found.checkout == closing }, false, s.options.Host.Attended())
}

// end runs the session-end hooks for one chat, or for all if chat is empty. None of them may be running.
func (s *sessions) end(chat string, attended bool) {
	s.endThose(func(id any, _ *session) bool { return chat == "" || id == chat }, chat != "", attended)
}

func (s *sessions) endThose(matches func(id any, found *session) bool, deleted, attended bool) {
	ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	s.byChat.Range(func(id, found any) bool {
		if !matches(id, found.(*session)) {
			return true
		}
		if found, known := s.byChat.LoadAndDelete(id); known {
			ended := found.(*session)
			ended.checkout.RunHooks(ctx, ended.Session, hooks.SessionEnd(ended.last, deleted, attended, time.Since(ended.began))...)
		}
		return ctx.Err() == nil
	})
}
