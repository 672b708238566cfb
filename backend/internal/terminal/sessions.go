package terminal

import (
	"slices"

	"bottega/backend/event"
)

// Session returns a chat's shell, which starts with its first command.
func (s *Set) Session(chat string) *Session {
	s.mu.Lock()
	defer s.mu.Unlock()
	var session *Session
	if at := slices.IndexFunc(s.sessions, func(known *Session) bool { return known.chat == chat }); at >= 0 {
		session = s.sessions[at]
		s.sessions = slices.Delete(s.sessions, at, at+1)
	} else {
		session = &Session{set: s, chat: chat, current: map[rights]*agentTerminal{}}
		s.dropOldestSession()
	}
	s.sessions = append(s.sessions, session)
	return session
}

// dropOldestSession makes room, sparing those that have a terminal. It needs mu.
func (s *Set) dropOldestSession() {
	if len(s.sessions) < maxSessions {
		return
	}
	inUse := map[*Session]bool{}
	for _, tab := range s.tabs {
		if a, ok := tab.(*agentTerminal); ok {
			inUse[a.session] = true
		}
	}
	if at := slices.IndexFunc(s.sessions, func(session *Session) bool { return !inUse[session] }); at >= 0 {
		if forget, chat := s.options.OnForget, s.sessions[at].chat; forget != nil {
			s.events.post(func(event.Terminal) { forget(chat) }, event.Terminal{})
		}
		s.sessions = slices.Delete(s.sessions, at, at+1)
	}
}

// TakeIsNew reports true the first time that it is called.
func (s *Session) TakeIsNew() bool { return !s.introduced.Swap(true) }
