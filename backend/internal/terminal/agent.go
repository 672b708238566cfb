package terminal

import (
	"errors"
	"os"
	"regexp"
	"strings"
	"unicode"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/terminal/bash"
	"bottega/backend/internal/terminal/tty"
	"bottega/backend/internal/workspace"
)

// An agent's terminal is wide until a window shows it, since many programs cut their lines to fit.
const agentCols, agentRows = 200, 50

// listsText matches the commands that print commit messages and names, and never redraw the screen themselves.
var listsText = regexp.MustCompile(`\bgit\b[^\n|;&]*\s(log|show|shortlog|reflog|blame|branch|tag|stash|status|diff|for-each-ref|rev-list|ls-files|cat-file)\b|(^|[\n|;&(])\s*(ls|find|grep|rg)\b`)

var errOccupied = errors.New("the terminal is running another command")

// rights are fixed when a shell starts. A traced shell cannot gain privileges.
type rights struct {
	access event.Access
	traced bool
}

// agentTerminal runs a chat's commands, one at a time.
type agentTerminal struct {
	*terminal
	session *Session
	rights
	stamp string // of the sandbox that the shell started in; guarded by the session's starting lock

	// Guarded by mu.
	shell  *agentShell
	router *router    // of the shell, if that is traced
	spent  bool       // the shell has ended with its command, as each does on Windows
	state  bash.State // as the last command left it
	last   Command    // with the folder in which it started
}

// run starts a command, and first a shell if the last has exited.
func (a *agentTerminal) run(command Command) (*Job, error) {
	a.lifecycle.Lock()
	defer a.lifecycle.Unlock()
	a.mu.Lock()
	occupied, needsShell := a.job != nil, a.process == nil || a.spent || a.info.State == event.TerminalExited
	// A folder elsewhere may exist on only one side of the sandbox. A cd then fails, where a
	// new shell would quietly start in another.
	if dir := a.state.Dir; needsShell && command.Dir == "" && dir != "" && !workspace.WithinAny([]string{a.set.options.Root}, dir) {
		command.Dir = dir
	}
	command.Access = a.access
	cwd := a.state.Dir
	a.mu.Unlock()
	switch {
	case a.closed():
		return nil, errShutDown
	case occupied:
		return nil, errOccupied
	case needsShell:
		if err := a.startShell(); err != nil {
			return nil, err
		}
	}
	job, shell := a.beginJob(command)
	if job == nil {
		return nil, errExited
	}
	checkpoints, err := shell.Run(a.set.order(command, cwd))
	if job.checkpoints.Add(int32(checkpoints)); err != nil {
		a.receive([]byte("bottega: " + err.Error() + "\r\n"))
		shell.Signal(os.Kill) // its exit ends the job
	}
	return job, nil
}

// startShell is the one place where the agent's shells start.
func (a *agentTerminal) startShell() error {
	a.mu.Lock()
	state := a.state
	a.mu.Unlock()
	state.Dir = a.set.startingFolder(state.Dir)
	return a.launch(state.Dir, func(p *process) (func(), error) {
		config := bash.Config{TTY: p.tty, State: state, Script: a.private + ".sh", Physical: a.access.Fresh()}
		if err := a.configure(&config); err != nil {
			return nil, err
		}
		var calls *router
		if a.traced {
			calls = &router{}
			config.Start = calls.start
		}
		shell, err := startAgentShell(config)
		if err != nil {
			return nil, err
		}
		p.Family, p.probe = shell.Family, shell.Probe
		a.mu.Lock()
		defer a.mu.Unlock()
		a.shell, a.router, a.spent = shell, calls, false
		return func() { shell.Follow(a.reported) }, nil
	})
}

// startingFolder is dir, or the workspace's root if dir is empty or has gone.
func (s *Set) startingFolder(dir string) string {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return dir
	}
	return s.options.Root
}

// beginJob returns nil if the shell has just exited.
func (a *agentTerminal) beginJob(command Command) (*Job, *agentShell) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.info.State == event.TerminalExited {
		return nil, nil
	}
	a.process.tty.Reset()
	a.process.tty.Resize(a.cols, a.rows)
	a.announce(command.Text)
	if command.Dir != "" {
		a.info.Cwd = command.Dir
	}
	a.job, a.last = newJob(a, command), Command{Text: command.Text, Dir: a.info.Cwd, ByRule: command.ByRule}
	if a.noteMoment(); a.router != nil {
		a.router.add(a.shell.Family, *a.latest, command.OnCall)
	}
	a.begin(command.Text)
	a.screen.AppendOnly = !tty.Paints && listsText.MatchString(command.Text)
	return a.job, a.shell
}

// announce shows the command as if it had been typed at a prompt. It needs mu.
func (a *agentTerminal) announce(command string) {
	const maxShown = 2000
	shown := strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\n' && c != '\t' {
			return unicode.ReplacementChar
		}
		return c
	}, clip.Head(strings.TrimSpace(command), maxShown))
	a.endLine()
	a.screen.Commit()
	a.show([]byte("$ " + strings.ReplaceAll(shown, "\n", "\r\n> ") + "\r\n"))
	if tty.Paints { // the new console takes the whole page, so what is on it moves to the window's history
		a.raw.write([]byte(strings.Repeat("\n", a.rows-1) + "\x1b[H"))
	}
}

// reported records a new state, and with it the end of a command, of the shell, or of both.
func (a *agentTerminal) reported(report bash.Report) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.state = report.State; a.state.Dir != "" {
		a.info.Cwd = a.state.Dir
	}
	if !a.info.Background {
		a.session.remember(a)
	}
	if report.Midway {
		a.passCheckpoint()
		return
	}
	state, code, job := event.TerminalIdle, report.ExitCode, a.job
	if a.spent = report.Spent; report.Last && !report.Spent {
		state = event.TerminalExited
	}
	if job == nil && a.info.ExitCode != nil {
		code = *a.info.ExitCode
	}
	a.endLine()
	a.finish(code, state)
	if job != nil {
		a.job = nil
		job.end()
	}
}

// passCheckpoint needs mu.
func (a *agentTerminal) passCheckpoint() {
	if a.job != nil {
		a.job.checkpoints.Add(-1)
		a.publish()
	}
}

// restingSince tells when the last command ended, unless one is running.
func (a *agentTerminal) restingSince() (ms int64, resting bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.info.EndedMS, a.info.EndedMS != 0
}
