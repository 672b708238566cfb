// Package terminal runs a workspace's terminals: a stateful shell for each chat, and the user's own.
// Each is mirrored to a text file, which is how the model sees it.
package terminal

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/terminal/mirror"
)

const (
	maxTerminals = 64
	// maxSessions is how many chats and subagents keep their shell's folder and exports.
	maxSessions = 100
	// maxSpare is how many of the agent's terminals are kept with nothing running in them.
	maxSpare = 12
)

var errShutDown = errors.New("the workspace's terminals have been shut down")

// Options set a Set up. The functions may be nil.
type Options struct {
	// Dir is the folder of the terminal files. Other processes may share it.
	Dir string
	// Root is the folder in which shells start.
	Root string
	// Secrets returns the API keys. No variable that holds one reaches the agent's shells.
	Secrets func() []string
	// Sandbox may be nil if no command is to be confined.
	Sandbox Sandbox
	// ReadEnvironment narrows the variables for commands with ReadAccess.
	ReadEnvironment func(env []string) []string
	// Beside, if set, lends its login environment, so that the profile is not run again.
	Beside *Set
	// OnWarning is given what the user should know of their shell's profile.
	OnWarning func(string)
	// OnChange and OnClose are called in order, one at a time and under no lock.
	// They may call any method but Close.
	OnChange func(event.Terminal)
	OnClose  func(event.Terminal)
	// OnForget is called in the same way, with a chat whose session has made room for a later one.
	OnForget func(chat string)
}

// Set is the terminals of one workspace. It is safe for concurrent use.
type Set struct {
	options Options
	env     *environment
	events  eventQueue
	// work counts the goroutines that Close waits for.
	work      sync.WaitGroup
	closeOnce sync.Once

	mu       sync.Mutex
	folder   *mirror.Folder // claimed for the first terminal
	tabs     []tab          // oldest first
	sessions []*Session     // the latest to be asked for last
	closed   bool
}

// tab is a terminal together with what differs between the agent's and the user's.
type tab interface {
	base() *terminal
	press(keys []byte) error
	enter(typed Command) error
	stop()
	restart() error
	rest()
}

// NewSet makes a set with no terminals, and tidies the folder in the background.
func NewSet(options Options) *Set {
	s := &Set{options: options, env: newEnvironment(options.OnWarning)}
	if options.Beside != nil {
		s.env = options.Beside.env
	}
	s.work.Go(fault.Contained("clearing old terminal files", func() { mirror.Sweep(options.Dir) }))
	return s
}

// Warm starts to resolve the user's login environment, so that the first command need not wait.
func (s *Set) Warm() { s.env.resolve(true) }

// List describes every terminal, oldest first.
func (s *Set) List() []event.Terminal {
	return s.describe(func(*terminal) bool { return true })
}

// Busy describes the terminals in which a command, or something that one left behind, is running.
func (s *Set) Busy() []event.Terminal { return s.describe((*terminal).busy) }

func (s *Set) describe(wanted func(*terminal) bool) []event.Terminal {
	described := []event.Terminal{}
	for _, tab := range s.all() {
		if t := tab.base(); wanted(t) {
			described = append(described, t.describe())
		}
	}
	return described
}

// Close ends every terminal and all their processes. The agent's files stay, marked as exited,
// for a chat that goes on later.
func (s *Set) Close() {
	s.closeOnce.Do(func() {
		s.mu.Lock()
		s.closed = true
		s.mu.Unlock()
		for _, tab := range s.all() {
			_, keepFile := tab.(*agentTerminal)
			s.work.Go(fault.Contained("closing a terminal", func() { tab.base().close(keepFile) }))
		}
		if s.options.Beside == nil {
			s.env.profile.close()
		}
		s.work.Wait()
		s.events.wait()
		if s.folder != nil {
			s.folder.Release()
		}
	})
}

// add makes a terminal, which has no shell yet.
func (s *Set) add(info event.Terminal, cols, rows int, wrap func(*terminal) tab) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return errShutDown
	case len(s.tabs) >= maxTerminals:
		return fmt.Errorf("%d terminals are open, which is the limit; close one that is no longer needed", maxTerminals)
	case s.folder == nil:
		if s.folder, err = mirror.Claim(s.options.Dir); err != nil {
			return err
		}
	}
	s.tabs = append(s.tabs, wrap(newTerminal(s, info, cols, rows)))
	return nil
}

func (s *Set) forget(t *terminal) {
	if tab, err := s.find(t.id); err == nil {
		if a, ok := tab.(*agentTerminal); ok {
			a.session.forget(a)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tabs = slices.DeleteFunc(s.tabs, func(tab tab) bool { return tab.base() == t })
}

func (s *Set) all() []tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.tabs)
}

func (s *Set) find(id string) (tab, error) {
	for _, tab := range s.all() {
		if tab.base().id == id {
			return tab, nil
		}
	}
	return nil, fmt.Errorf("terminal %s has been closed, or belongs to another Bottega process", id)
}

// prune closes the agent's spare terminals beyond the limit, those that have rested longest first.
// A chat whose shell goes gets another with the same state.
func (s *Set) prune() {
	var spare []*terminal
	ended := map[*terminal]int64{}
	for _, tab := range s.all() {
		if a, ok := tab.(*agentTerminal); ok {
			if since, resting := a.restingSince(); resting {
				spare, ended[a.terminal] = append(spare, a.terminal), since
			}
		}
	}
	slices.SortStableFunc(spare, func(a, b *terminal) int { return int(ended[a] - ended[b]) })
	for _, t := range spare[:max(0, len(spare)-maxSpare)] {
		t.closeUnlessBusy()
	}
}
