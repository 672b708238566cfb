package terminal

import (
	"fmt"
	"os"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/proc"
)

// press drops keys that no command is there to read: a password that came late would be echoed.
func (a *agentTerminal) press(keys []byte) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.job == nil {
		return nil
	}
	return a.send(keys)
}

func (a *agentTerminal) enter(command Command) error {
	a.mu.Lock()
	if a.job != nil || a.info.State == event.TerminalExited {
		defer a.mu.Unlock()
		return a.sendLines(command.Text)
	}
	a.mu.Unlock()
	if err := command.Check(); err != nil {
		return fmt.Errorf("nothing is running in the terminal, so the text would be a command, and %w", err)
	}
	_, err := a.run(command)
	return err
}

func (a *agentTerminal) stop() {
	a.mu.Lock()
	job := a.job
	a.mu.Unlock()
	if job == nil {
		a.endLeftovers()
		return
	}
	job.Stop()
}

// stopJob ends a job's processes, but not those of earlier jobs. The shell is killed only if it does not abort the command.
func (a *agentTerminal) stopJob(job *Job) {
	a.mu.Lock()
	shell, since, current := a.shell, a.latest, a.job == job
	job.stopped = job.stopped || current
	a.mu.Unlock()
	if !current {
		return
	}
	deadline := time.Now().Add(proc.Grace * 3 / 2)
	proc.Terminate(func() ([]proc.Process, bool) {
		// List the processes first: a shell that has started one is ready to handle Abort.
		found := shell.Since(*since)
		a.mu.Lock()
		superseded, unfinished := a.latest != since, a.job == job
		a.mu.Unlock()
		if superseded {
			return nil, false
		}
		if unfinished {
			if shell.Abort(); time.Now().After(deadline) {
				shell.Signal(os.Kill)
			}
		}
		return found, unfinished
	})
}

func (a *agentTerminal) restart() error {
	a.stop()
	a.mu.Lock()
	last := a.last
	a.mu.Unlock()
	_, err := a.run(last)
	return err
}
