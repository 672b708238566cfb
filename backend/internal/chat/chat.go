// Package chat runs a workspace's chats: their turns, cancellation, approvals and history.
package chat

import (
	"context"
	"crypto/rand"
	"math"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/store"
)

// Host is the project to which chats belong.
type Host interface {
	// Checkout is the working tree in which a chat's turns run.
	Checkout(chat string) (Checkout, error)
	// AwaitSetup blocks until the checkout is ready for a turn or ctx ends. It calls waiting if it has to wait.
	// problem completes "The worktree's setup", for the agent. It is empty if the setup succeeded, or there is none.
	AwaitSetup(ctx context.Context, chat string, waiting func()) (problem string)
	// Attended reports whether someone is connected who can answer approvals.
	Attended() bool
	// Models returns the models for a chat's next turn.
	Models(chat string) (Models, error)
	// Tracer is called once. The Set closes its exporter.
	Tracer() trace.Tracer
	// Publish numbers an event and sends it to the subscribers. Seq is the latest number.
	Publish(event.Event)
	Seq() int64
}

// Checkout is a working tree as a turn sees it.
type Checkout interface {
	Guard
	// Brief is what the model should be told about the project.
	Brief() brief.Source
	Tools(Scope) []tool.Tool
	// Kinds are the types of subagent that the project defines.
	Kinds() []Kind
	// Polls reports whether a call looks at a running terminal, or waits for one.
	Polls(tool.Effects) bool
	// Reminders returns what has happened outside the chat. Each reminder is returned once.
	Reminders(chat string) []string
	// TakeShellIsNew reports, once, that the chat's shell has none of the state of its earlier turns.
	TakeShellIsNew(chat string) bool
	Checkpoint(chat string) (int64, error)
	TurnEnded(chat string)
}

// Options configure a Set.
type Options struct {
	Host  Host
	Store *store.Chats
	// LockDir holds a lock for each running chat, so that two processes never run the same one.
	LockDir string
	// Checked is called whenever a candidate's result has been stored.
	Checked func(event.Candidate) error
	// Agent, if set, creates the Agent for a chat that is about to run. If it returns nil, the chat uses the built-in loop.
	Agent func(chat string, reporter *Reporter) Agent
}

// Set holds the chats of one workspace. An idle chat exists only in the store.
type Set struct {
	options  Options
	tracer   trace.Tracer
	running  running
	sessions sessions
}

// NewSet makes a Set.
func NewSet(options Options) *Set {
	s := &Set{options: options, tracer: options.Host.Tracer()}
	s.running = running{host: options.Host, lockDir: options.LockDir, turns: map[string]*turn{}}
	s.running.lifetime, s.running.end = context.WithCancel(context.Background())
	return s
}

// NewID returns the ID for a new chat, which is created by its first message.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }

// Chats returns every chat, the latest first.
func (s *Set) Chats() ([]event.Chat, error) {
	chats, err := s.options.Store.List()
	for n := range chats {
		if t := s.running.find(chats[n].ID); t != nil {
			chats[n].Running, chats[n].Failed = true, false
			chats[n].Needs, chats[n].Waiting = t.transcript.waiting()
			chats[n].Subagents = s.running.subagentsOf(t)
		}
	}
	return chats, err
}

// Transcript is a chat as the user sees it.
func (s *Set) Transcript(chat string) (event.Transcript, error) {
	return s.TranscriptEnd(chat, math.MaxInt)
}

// TranscriptEnd returns the last count items of a chat, or more if that is needed to include an item that waits for the user.
func (s *Set) TranscriptEnd(chat string, count int) (event.Transcript, error) {
	// Read the sequence number first, because replaying an event that the snapshot already includes is harmless.
	seq := s.options.Host.Seq()
	if t := s.running.find(chat); t != nil {
		if snapshot, ok := t.transcript.snapshot(); ok {
			start := max(0, len(snapshot.Items)-max(0, count))
			if waiting := slices.IndexFunc(snapshot.Items, waitsForUser); waiting >= 0 {
				start = min(start, waiting)
			}
			snapshot.Items = snapshot.Items[start:]
			return snapshot, nil
		}
	}
	items, err := s.options.Store.LastItems(chat, max(0, count))
	for n, item := range items {
		items[n], _ = settled(item)
	}
	return event.Transcript{Seq: seq, Items: items}, err
}

// Stop ends a chat's turn, if it has one, and returns once it has ended.
func (s *Set) Stop(chat string) {
	if t := s.running.find(chat); t != nil {
		t.cancel()
		<-t.ended
	}
}

// WhileIdle runs work, unless a turn of the chat is running in any process. None starts meanwhile.
func (s *Set) WhileIdle(chat string, work func() error) error {
	lock, err := s.running.lock(chat)
	if err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

// DeleteChat removes a chat. Its changes stay in review.
func (s *Set) DeleteChat(chat string) error {
	s.Stop(chat)
	defer s.options.Host.Publish(event.Event{Type: event.ChatsChanged})
	return s.WhileIdle(chat, func() error {
		s.sessions.end(chat, s.options.Host.Attended())
		return s.options.Store.Delete(chat)
	})
}

// Close stops every turn and waits for them to end.
func (s *Set) Close() {
	s.running.close()
	s.sessions.end("", s.options.Host.Attended())
	s.tracer.Exporter.Close()
}
