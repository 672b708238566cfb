package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"bottega/backend/event"
	"bottega/backend/internal/proc/shells"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/terminal/bash"
)

const (
	maxCommand = 4 << 20
	maxNotices = 20
)

// Command is something for a chat's shell to run.
type Command struct {
	Text string
	// Dir, if set, is the absolute path of a folder that the shell changes to first.
	Dir string
	// Access is what the command may reach. The default is FullAccess.
	Access event.Access
	// ByRule is set if a saved rule allowed the command, so the user has not seen it.
	ByRule bool
	// OnWait, if set, is told why when the command has to wait long before it starts.
	OnWait func(notice string)
	// OnCall, if set, makes the command traced.
	// It receives the calls of every process that the command starts, even after OnEnd. writetrace.Check must have passed.
	OnCall writetrace.Observer
	// OnEnd, if set, is called once when the command has ended, however that came about. Job.Done
	// and Set.Close wait for it. It is not called if the command could not be started.
	OnEnd func()
	// OnJobs, if set, is called before OnEnd when the command has left processes running, as `&` does.
	OnJobs func()
}

func (c Command) rights() rights { return rights{c.Access, c.OnCall != nil} }

// Check says why the command cannot be run, if so.
func (c Command) Check() error {
	switch {
	case strings.TrimSpace(c.Text) == "":
		return errors.New("the command is empty")
	case strings.ContainsRune(c.Text, 0):
		return errors.New(`the command contains a NUL character, which bash cannot read; print one with printf '\0'`)
	case len(c.Text) > maxCommand:
		return fmt.Errorf("the command is longer than the limit of %d MiB; put the data in a file", maxCommand>>20)
	}
	return nil
}

// Session is one chat's shell. Its state moves to another terminal whenever the last is taken, or
// has other rights than the next command.
type Session struct {
	set  *Set
	chat string

	starting   sync.Mutex
	introduced atomic.Bool

	mu      sync.Mutex // taken last
	state   bash.State
	current map[rights]*agentTerminal
	holder  *agentTerminal // whose shell the state comes from, while that is open
	from    event.Access   // the access of that shell
	notices []string
}

// Cwd is the folder in which the next command starts.
func (s *Session) Cwd() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(s.state.Dir, s.set.options.Root)
}

// Start starts a command. ctx bounds only the start.
func (s *Session) Start(ctx context.Context, command Command) (*Job, error) {
	if err := command.Check(); err != nil {
		return nil, err
	}
	command.Access = cmp.Or(command.Access, event.FullAccess)
	if err := s.set.env.awaitFor(ctx, command); err != nil {
		return nil, err
	}
	s.starting.Lock()
	defer s.starting.Unlock()
	s.mu.Lock()
	a := s.current[command.rights()]
	s.mu.Unlock()
	if a != nil {
		if a.reusable() && s.prepareTerminal(a) {
			if job, err := a.run(s.inFolder(a, command)); err == nil {
				return job, nil
			}
		}
		a.setAside()
	}
	return s.startInNewTerminal(command)
}

// prepareTerminal makes a terminal ready to go on from the chat's state. If its shell is out of date, that
// must end, and so prepareTerminal fails while the shell has processes.
func (s *Session) prepareTerminal(a *agentTerminal) bool {
	s.mu.Lock()
	current := s.holder == a
	s.mu.Unlock()
	stamp := s.set.stamp(a.access)
	if current && stamp == a.stamp {
		return true
	}
	if a.busy() {
		return false
	}
	state := s.stateFor(a.access)
	a.lifecycle.Lock()
	defer a.lifecycle.Unlock()
	a.endProcess()
	a.mu.Lock()
	a.state, a.stamp = state, stamp
	a.mu.Unlock()
	s.handTo(a, state)
	return true
}

// handTo makes a terminal the one that the state follows. A fresh shell never is.
func (s *Session) handTo(a *agentTerminal, state bash.State) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !a.access.Fresh() {
		s.holder, s.from, s.state = a, a.access, state
	}
}

// inFolder makes a shell follow a folder change made by a read-only command, which ran in another shell.
func (s *Session) inFolder(a *agentTerminal, command Command) Command {
	a.mu.Lock()
	defer a.mu.Unlock()
	if dir := s.Cwd(); command.Dir == "" && a.state.Dir != "" && a.state.Dir != dir {
		command.Dir = s.set.startingFolder(dir)
	}
	return command
}

func (s *Session) startInNewTerminal(command Command) (*Job, error) {
	s.set.prune()
	access := command.Access
	a := &agentTerminal{session: s, rights: command.rights(), stamp: s.set.stamp(access), state: s.stateFor(access)}
	err := s.set.add(event.Terminal{Chat: s.chat, Shell: shells.Agent().Name(), Access: access}, agentCols, agentRows, func(t *terminal) tab {
		a.terminal = t
		return a
	})
	if err != nil {
		return nil, err
	}
	s.handTo(a, a.state)
	job, err := a.run(command)
	if err != nil {
		a.close(false)
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current[a.rights] = a
	return job, nil
}

// forget drops a closed terminal and its buffers, because a session outlives them.
func (s *Session) forget(a *agentTerminal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.holder == a {
		s.holder = nil
	}
	if s.current[a.rights] == a {
		delete(s.current, a.rights)
	}
}

// reusable is false for a shell that has exited and left processes, which a new shell would end.
func (a *agentTerminal) reusable() bool {
	a.mu.Lock()
	background, exited := a.info.Background, a.spent || a.info.State == event.TerminalExited
	a.mu.Unlock()
	return !background && (!exited || !a.busy())
}

// setAside makes the terminal a background one, whose state no longer reaches the chat.
func (a *agentTerminal) setAside() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.closed() {
		a.markBackground()
	}
}

// markBackground needs mu.
func (a *agentTerminal) markBackground() {
	if !a.info.Background {
		a.info.Background = true
		a.publish()
	}
}

// remember stores a terminal's state as the chat's. It needs the terminal's mu.
func (s *Session) remember(a *agentTerminal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case a.job == nil: // a shell that is being ended may be behind
	case a.access.Fresh():
		s.state.Dir = a.state.Dir
	case s.holder == a:
		s.state = a.state
	}
}

func (s *Session) notify(notice string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notices = append(s.notices[max(0, len(s.notices)+1-maxNotices):], notice)
}

// TakeNotices tells the model of the background commands that have ended since the last call.
func (s *Session) TakeNotices() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	notices := s.notices
	s.notices = nil
	return notices
}
