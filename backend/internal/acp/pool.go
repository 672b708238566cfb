// Package acp hosts other coding agents, such as Claude Code and Codex, over the Agent Client Protocol.
// Each is a chat.Agent whose process runs under the write trace, so review needs no help from it.
package acp

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/acp/preset"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/review"
	"bottega/backend/internal/store"
	"bottega/backend/internal/workspace"
)

// idleTime is how long an agent is kept running for its chat's next message.
const idleTime = 15 * time.Minute

// Options are the working tree in which agents run.
type Options struct {
	Files    *workspace.Workspace
	Checkout chat.Checkout
	Review   *review.Review
	Store    *store.Chats
	// Version is this release.
	Version string
	// Program finds an agent, and refuses if it may not start here.
	Program func(ctx context.Context, agent string) (preset.Program, error)
	// Servers are the MCP servers that it is given.
	Servers func(context.Context) []mcpfile.Server
	// Traces reports whether there is a write trace, and Careful whether the user wants to be asked before each command.
	Traces, Careful func() bool
	Notify          func(event.Event)
}

// Pool holds the running agents of one working tree, one for each chat.
type Pool struct {
	Options
	lifetime context.Context
	stop     context.CancelFunc

	mu    sync.Mutex
	slots map[string]*slot
}

// slot holds a chat's agent. Only the goroutine that put the token in held may use the other fields.
type slot struct {
	held    chan struct{}
	session *session
	idle    *time.Timer
}

// NewPool starts nothing.
func NewPool(options Options) *Pool {
	p := &Pool{Options: options, slots: map[string]*slot{}}
	p.lifetime, p.stop = context.WithCancel(context.Background())
	return p
}

// using gives work a chat's slot, and a context that also ends when the pool closes.
func (p *Pool) using(ctx context.Context, chat string, work func(context.Context, *slot) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.lifetime, cancel)()
	p.mu.Lock()
	if p.slots[chat] == nil {
		p.slots[chat] = &slot{held: make(chan struct{}, 1), idle: time.AfterFunc(idleTime, func() { p.End(chat) })}
	}
	s := p.slots[chat]
	p.mu.Unlock()
	select {
	case s.held <- struct{}{}:
		defer func() { <-s.held }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if p.lifetime.Err() != nil {
		return errors.New("the folder has been closed")
	}
	s.idle.Stop()
	defer s.idle.Reset(idleTime)
	return work(ctx, s)
}

func (s *slot) end() {
	if s.session != nil {
		s.session.end()
		s.session = nil
	}
}

// End ends a chat's agent, unless that is in use.
func (p *Pool) End(chat string) {
	p.endIdle(func(of string, _ *session) bool { return of == chat })
}

// Rest ends the idle agents that can be stopped without losing anything.
func (p *Pool) Rest() {
	p.endIdle(func(_ string, s *session) bool { return s.canResume() })
}

func (p *Pool) endIdle(matches func(chat string, s *session) bool) {
	p.mu.Lock()
	slots := maps.Clone(p.slots)
	p.mu.Unlock()
	for chat, s := range slots {
		select {
		case s.held <- struct{}{}:
			if s.session != nil && matches(chat, s.session) {
				s.end()
			}
			<-s.held
		default:
		}
	}
}

// Close ends every agent, and all that they have started.
func (p *Pool) Close() {
	p.stop()
	p.mu.Lock()
	defer p.mu.Unlock()
	var ending sync.WaitGroup
	for _, s := range p.slots {
		ending.Go(func() {
			s.held <- struct{}{}
			s.idle.Stop()
			s.end()
			<-s.held
		})
	}
	ending.Wait()
}

// prepare ends the slot's agent unless it is the wanted agent with the wanted conversation. It returns the tracker for the next agent.
func (p *Pool) prepare(ctx context.Context, s *slot, chat, agent string, wanted store.AgentSession) (launch, *tracker, error) {
	program, err := p.Program(ctx, agent)
	if err != nil {
		s.end()
		return launch{}, nil, err
	}
	with, traced := launch{agent, program, p.Servers(ctx)}, p.Traces()
	if old := s.session; old != nil {
		sameState := old.state.Seen == wanted.Seen && old.state.Digest == wanted.Digest && (wanted.ID == "" || old.state.ID == wanted.ID)
		if sameState && old.isAlive() && old.tracker.traced == traced && reflect.DeepEqual(old.launch, with) {
			return with, old.tracker, nil
		}
		s.end()
	}
	begin := func(ctx context.Context) (*review.Command, error) {
		return p.Review.BeginCommand(ctx, chat, program.Title, traced)
	}
	return with, &tracker{files: p.Files, traced: traced, begin: begin}, nil
}

// start fills an empty slot. The agent may be there after an error too.
func (p *Pool) start(ctx context.Context, s *slot, with launch, tracker *tracker) (err error) {
	if s.session != nil {
		return nil
	}
	if s.session, err = startSession(with, p.Files.Root(), tracker); err != nil {
		return err
	}
	return s.session.initialize(ctx, p.Version)
}

// storedSession is the conversation that a chat has had with an agent here, or none.
func (p *Pool) storedSession(chat, agent string) (store.AgentSession, error) {
	stored, err := p.Store.AgentSession(chat)
	if stored.Agent != agent || stored.Dir != p.Files.Root() || stored.Seen == 0 {
		stored = store.AgentSession{}
	}
	return stored, err
}

// keepOffer stores what a session has offered. If that fails, the window only lists fewer options.
func (p *Pool) keepOffer(s *session) {
	earlier, _ := p.Store.AgentOffer(s.launch.agent)
	if offer := s.offer(earlier); !reflect.DeepEqual(offer, earlier) && p.Store.SetAgentOffer(s.launch.agent, offer) == nil {
		p.Notify(event.Event{Type: event.AgentChanged, Text: s.launch.agent})
	}
}

// outsideTurn runs work with a chat's agent, and ends the agent after an error.
func (p *Pool) outsideTurn(ctx context.Context, chat, agent string, work func(context.Context, *slot, store.AgentSession) error) error {
	return p.using(ctx, chat, func(ctx context.Context, s *slot) error {
		stored, err := p.storedSession(chat, agent)
		if err != nil {
			return err
		}
		with, tracker, err := p.prepare(ctx, s, chat, agent, stored)
		if err == nil {
			err = p.start(ctx, s, with, tracker)
		}
		if err == nil {
			err = work(ctx, s, stored)
		}
		if s.session != nil {
			if p.keepOffer(s.session); err != nil {
				err = s.session.explain(err)
				s.end()
			}
		}
		return err
	})
}

// commandsWait is how long an agent has to list its commands, which it does after it has opened a session.
const commandsWait = 500 * time.Millisecond

// Start has a chat's agent ready for its next message, and learns what that offers.
func (p *Pool) Start(ctx context.Context, chat, agent string) error {
	return p.outsideTurn(ctx, chat, agent, func(ctx context.Context, s *slot, stored store.AgentSession) error {
		if s.session.state.ID != "" {
			return nil
		}
		if err := s.session.open(ctx, stored); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, commandsWait)
		defer cancel()
		if err := s.session.await(ctx, startTimeout, s.session, nil); ctx.Err() == nil {
			return err
		}
		return nil
	})
}
