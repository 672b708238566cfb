package chat

import (
	"context"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/guard/hooks"
)

// session is a chat as hooks know it: from its first message in this process until that ends, or the chat is deleted.
// Whoever runs the chat owns it.
type session struct {
	hooks.Session
	checkout Checkout
	began    time.Time
	last     event.Outcome
	// notes are what hooks have said for the agent, and wait for the next message.
	notes []string
}

type sessions struct{ byChat sync.Map }

// enterSession runs the hooks for a session's start, unless the chat has one.
func (c *conversation) enterSession(turns int) {
	found, known := c.set.sessions.byChat.LoadOrStore(c.id.Chat, &session{began: time.Now(), last: event.TurnDone})
	c.session = found.(*session)
	_, isOwn := c.agent.(*loopAgent)
	c.session.Chat, c.session.Hosted, c.session.checkout = c.id.Chat, !isOwn, c.checkout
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

// end runs the hooks for the end of a chat's session, or with no chat of every session. None may be running.
func (s *sessions) end(chat string, attended bool) {
	ctx, cancel := context.WithTimeout(context.Background(), stopGrace)
	defer cancel()
	s.byChat.Range(func(id, _ any) bool {
		if chat != "" && id != chat {
			return true
		}
		if found, known := s.byChat.LoadAndDelete(id); known {
			ended := found.(*session)
			ended.checkout.RunHooks(ctx, ended.Session, hooks.SessionEnd(ended.last, chat != "", attended, time.Since(ended.began))...)
		}
		return ctx.Err() == nil
	})
}
