// Package lsp runs a workspace's language servers on demand. The agent asks them about the files on
// disk, and the editor about its own text, which may be unsaved.
package lsp

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/workspace"
)

const (
	maxServers = 8
	// A server that has crashed maxCrashes times within crashWindow is not restarted until that period ends.
	maxCrashes  = 3
	crashWindow = 3 * time.Minute
	// newsDelay is how long changes are batched before OnChange is called.
	newsDelay = 40 * time.Millisecond
)

var (
	// ErrUntrusted means that a server would handle the file if the folder were trusted.
	ErrUntrusted = errors.New("language servers are off until this folder is trusted")
	// ErrNoServer means that no server is defined for a kind of file.
	ErrNoServer = errors.New("no language server is set up")
	// errStopped means that a server ended while it was being asked. Another may be started.
	errStopped = errors.New("stopped before it responded")
)

// Config is what the user has decided. A change restarts every server.
type Config struct {
	Definitions []catalog.Definition
	Trusted     bool
	// Confine puts servers in the sandbox, where there is one.
	Confine bool
}

// Sandbox confines a program.
type Sandbox interface {
	Check() error
	Wrap(network bool, env []string) ([]string, error)
}

// Options are a Set's surroundings.
type Options struct {
	Workspace   *workspace.Workspace
	Config      func() Config
	Environment func(context.Context) ([]string, error)
	// ReadingSandbox lets nothing in the workspace be written, and is for CheckReading.
	Sandbox, ReadingSandbox Sandbox
	// SyncFiles returns once FilesChanged has been told of all earlier changes, or says that it may not have been.
	SyncFiles func(context.Context) (complete bool)
	// OnChange, if set, is told event.ProblemsChanged or event.LanguagesChanged.
	OnChange func(event.Type)
	// Unwatched, if set, reports that nobody is looking at the problems, so that they need not be kept current.
	Unwatched func() bool
}

// waits are how long servers are given.
type waits struct {
	answer      time.Duration // for a request or a check, a start included
	start       time.Duration
	sign        time.Duration // for a response to a ping, after a request has timed out
	beforeEdit  time.Duration
	afterEdit   time.Duration
	late        time.Duration // for the errors of an edit that no longer waits
	furtherPush time.Duration // for a further part of a file's diagnostics
	cargoStart  time.Duration // for cargo to begin, which it never does outside a crate or with the check turned off
	idle        time.Duration
}

// Set is the language servers of one workspace. It starts nothing until a file is asked about, and is safe for concurrent use.
type Set struct {
	options Options
	waits   waits
	closing context.Context
	close   context.CancelFunc
	running sync.WaitGroup

	// mu guards the servers and the documents too. Nothing waits for a server while holding it.
	mu        sync.Mutex
	config    Config
	servers   []*server
	kinds     map[string]*kind
	documents map[string]*document
	// existing are the files whose creation has been reported to servers.
	existing map[string]bool
	dueNews  map[event.Type]bool
	// reader has the servers of CheckReading, from its first call.
	reader *Set
}

// NewSet makes a Set. The caller must call Close.
func NewSet(options Options) *Set {
	s := &Set{
		options: options, kinds: map[string]*kind{}, documents: map[string]*document{}, existing: map[string]bool{}, dueNews: map[event.Type]bool{},
		waits: waits{
			answer: 30 * time.Second, start: time.Minute, sign: 30 * time.Second, beforeEdit: time.Second, afterEdit: 2 * time.Second,
			late: 2 * time.Minute, furtherPush: 300 * time.Millisecond, cargoStart: 2 * time.Second, idle: 10 * time.Minute,
		},
	}
	s.closing, s.close = context.WithCancel(context.Background())
	return s
}

// Close ends every server, and waits for that.
func (s *Set) Close() {
	s.mu.Lock()
	s.close()
	s.mu.Unlock()
	s.alsoReader((*Set).Close)
	s.running.Wait()
}

// Reconfigure applies a change in what Options.Config returns.
func (s *Set) Reconfigure() {
	s.alsoReader((*Set).Reconfigure)
	config := s.options.Config()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !reflect.DeepEqual(config, s.config) {
		s.config = config
		s.restart("")
	}
}

// Restart ends the servers with a name, or all for "", and resets their crash counts. Those with files open in the editor start again.
func (s *Set) Restart(name string) {
	s.alsoReader(func(reader *Set) { reader.Restart(name) })
	s.mu.Lock()
	defer s.mu.Unlock()
	s.restart(name)
}

// Rest ends every server. The next request starts one again.
func (s *Set) Rest() {
	s.alsoReader((*Set).Rest)
	s.locked(func() {
		for _, sv := range slices.Clone(s.servers) {
			sv.retire(errStopped)
		}
	})
}

// Wake starts the servers of the editor's files again.
func (s *Set) Wake() { s.locked(s.serveBuffers) }

func (s *Set) restart(name string) {
	for _, sv := range slices.Clone(s.servers) {
		if name == "" || sv.Name == name {
			sv.retire(errStopped)
		}
	}
	for other, k := range s.kinds {
		if name == "" || other == name {
			k.crashes, k.failure = nil, nil
		}
	}
	s.serveBuffers()
	s.announce(event.LanguagesChanged)
}

// spawn runs work in the background, unless the Set has closed.
func (s *Set) spawn(work func()) {
	if s.closing.Err() == nil {
		s.running.Go(fault.Contained("the language server client", work))
	}
}

func (s *Set) locked(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	work()
}

func (s *Set) announce(newErrors event.Type) {
	if s.options.OnChange == nil || s.dueNews[newErrors] {
		return
	}
	s.dueNews[newErrors] = true
	s.spawn(func() {
		if pause(s.closing, newsDelay) == nil {
			s.locked(func() { delete(s.dueNews, newErrors) })
			s.options.OnChange(newErrors)
		}
	})
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err()
}
