package terminal

import (
	"context"
	"errors"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/terminal/bash"
)

// shellDefinitions stands, in a list of what a shell has inherited, for its functions and aliases.
const shellDefinitions = "functions or aliases"

// Sandbox confines the shells of commands whose access is Confined.
type Sandbox interface {
	// Wrap returns the words to put before a program to confine it.
	Wrap(network bool, env []string) ([]string, error)
	// WrapGit is Wrap for GitAccess.
	WrapGit(env []string) ([]string, error)
	// Stamp changes when running shells must be replaced by new ones.
	Stamp() string
	// Watch is called before a command. Its result undoes what the sandbox could not prevent,
	// and names the files that it has renamed for that.
	Watch(command string) func() []string
}

// keepsAll reports whether a shell may inherit all of another's state, which requires that it has no more access.
func keepsAll(from, to event.Access) bool {
	return from == "" || from == to || from == event.FullAccess || to == event.SandboxAccess
}

// Environment returns the variables that the agent's shells start with. They hold no API key.
func (s *Set) Environment(ctx context.Context) ([]string, error) {
	if err := s.env.await(ctx, nil); err != nil {
		return nil, err
	}
	return s.env.forAgent(s.options.Secrets), nil
}

// Access is what a line typed into a terminal could reach. It is empty for the user's own.
func (s *Set) Access(id string) event.Access {
	if tab, err := s.find(id); err == nil {
		return tab.base().describe().Access
	}
	return ""
}

// SandboxListens reports whether a command listens on a port of the sandbox's own network.
// A server may print its address before its tab shows the port, so its processes are looked at too.
func (s *Set) SandboxListens(port int) bool {
	return slices.ContainsFunc(s.all(), func(tab tab) bool {
		info := tab.base().describe()
		return info.Access == event.SandboxAccess && (slices.Contains(info.Ports, port) || slices.Contains(proc.Ports(tab.base().leftovers()), port))
	})
}

// Inherited lists what the chat's commands have changed that would reach a shell outside the
// sandbox: NAME=value for each export, and then shellDefinitions if there are any.
func (s *Session) Inherited() []string {
	s.mu.Lock()
	state, from := s.state, s.stateAccess()
	s.mu.Unlock()
	if from == "" {
		return nil
	}
	inherited := state.Exports(s.set.env.forAgent(s.set.options.Secrets))
	if from != event.SandboxAccess && state.Defines() {
		inherited = append(inherited, shellDefinitions)
	}
	return inherited
}

// Watch is Sandbox.Watch for a command that is confined.
func (s *Session) Watch(command Command) func() []string {
	if sandbox := s.set.options.Sandbox; sandbox != nil && command.Access.Confined() {
		return sandbox.Watch(command.Text)
	}
	return func() []string { return nil }
}

// stateAccess is the access of the shell that the state comes from, if any. It needs mu.
func (s *Session) stateAccess() event.Access {
	if s.from == "" {
		return ""
	}
	return s.from
}

// stateFor returns as much of the chat's state as a shell with this access may have.
func (s *Session) stateFor(access event.Access) bash.State {
	s.mu.Lock()
	state, from := s.state, s.stateAccess()
	s.mu.Unlock()
	switch {
	case access.Fresh():
		return bash.State{Dir: state.Dir}
	case keepsAll(from, access):
		return state
	}
	return state.Portable(s.set.env.forAgent(s.set.options.Secrets))
}

// configure fills in what depends on the terminal's access.
func (a *agentTerminal) configure(config *bash.Config) (err error) {
	options := a.set.options
	config.Env = a.set.env.forAgent(options.Secrets)
	config.Admits = func() func(name, value string) bool { return a.set.env.admits(options.Secrets) }
	if config.Program, err = a.set.shell(); err != nil {
		return err
	}
	if a.access.Fresh() && options.ReadEnvironment != nil {
		config.Env = options.ReadEnvironment(slices.Clone(config.Env))
	}
	switch {
	case a.access.Confined() && options.Sandbox == nil:
		return errors.New("there is no sandbox to run the command in")
	case a.access == event.GitAccess:
		config.Wrapper, err = options.Sandbox.WrapGit(config.Env)
	case a.access.Confined():
		config.Wrapper, err = options.Sandbox.Wrap(a.access == event.NetworkAccess, config.Env)
	}
	return err
}

// stamp distinguishes the sandboxes that a shell with this access would get at different times.
func (s *Set) stamp(access event.Access) string {
	if s.options.Sandbox == nil || !access.Confined() {
		return ""
	}
	return s.options.Sandbox.Stamp()
}
