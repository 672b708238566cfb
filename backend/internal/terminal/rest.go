package terminal

import "bottega/backend/event"

// Rest ends the shells in which nothing runs. Their terminals stay, with their output. The agent's next command
// gets a new shell with the same state, and Wake starts the user's again.
func (s *Set) Rest() {
	for _, tab := range s.all() {
		tab.rest()
	}
}

// Wake starts the user's shells that Rest ended, each in the folder where it was.
func (s *Set) Wake() {
	for _, tab := range s.all() {
		if u, ok := tab.(*userTerminal); ok && u.rested.Swap(false) {
			_ = u.startShell() // after an error it shows as exited, and Restart reports the reason
		}
	}
}

// endIdleShell needs the lifecycle lock. It returns the terminal as it was.
func (t *terminal) endIdleShell() (before event.Terminal, ended bool) {
	t.mu.Lock()
	before, hasShell := t.info, t.process != nil
	t.mu.Unlock()
	if !hasShell || before.State != event.TerminalIdle || t.busy() {
		return before, false
	}
	t.endProcess()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.info.ExitCode = before.ExitCode // that of the last command, and not of the shell
	return before, true
}

func (u *userTerminal) rest() {
	u.lifecycle.Lock()
	defer u.lifecycle.Unlock()
	if u.program != nil { // it has no prompt by which to tell that it is idle
		return
	}
	if _, ended := u.endIdleShell(); ended {
		u.rested.Store(true)
	}
}

func (a *agentTerminal) rest() {
	a.lifecycle.Lock()
	defer a.lifecycle.Unlock()
	a.mu.Lock()
	state := a.state
	a.mu.Unlock()
	if before, ended := a.endIdleShell(); ended {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.state, a.info = state, before
		a.publish()
	}
}
