package terminal

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/clip"
)

// Job is a command that a chat has started.
type Job struct {
	terminal *agentTerminal
	command  Command
	done     chan struct{}
	released chan struct{}
	release  func()
	started  time.Time
	// checkpoints counts the changes of folder or variables that the shell may yet report.
	checkpoints atomic.Int32

	// Guarded by the terminal's mu.
	stopped bool
	final   *Progress
	lingers func() bool
}

// Progress is how far a job has come.
type Progress struct {
	// Terminal has the exit code once the command has ended.
	Terminal event.Terminal
	// File is the terminal file, and FileErr says why it is not current, if so.
	File    string
	FileErr error
	// Output is the command's text as the screen showed it. Clipped is set if its middle is left out.
	Output  string
	Clipped bool
	// Stopped is set if the command was ended from outside.
	Stopped bool
}

func newJob(a *agentTerminal, command Command) *Job {
	j := &Job{terminal: a, command: command, done: make(chan struct{}), released: make(chan struct{}), started: time.Now()}
	j.release = sync.OnceFunc(func() { close(j.released) })
	return j
}

// Done is closed once the command has ended and its OnEnd has returned.
func (j *Job) Done() <-chan struct{} { return j.done }

// Released is closed when there is no point in waiting longer: the command waits for input, or
// the user has sent it to the background.
func (j *Job) Released() <-chan struct{} { return j.released }

// Stop ends the command and every process that it started.
func (j *Job) Stop() { j.terminal.stopJob(j) }

// Lingers waits until the command has ended, and reports whether processes that began since its start still run.
func (j *Job) Lingers() bool {
	<-j.done
	return j.lingers()
}

// Progress describes the job now.
func (j *Job) Progress() Progress {
	j.terminal.mu.Lock()
	defer j.terminal.mu.Unlock()
	return j.progress()
}

// Background moves a running command to the background.
// The chat's next command gets another terminal, and this command's end produces a notice.
// If it has already ended, the result says so.
func (j *Job) Background() Progress {
	j.settle()
	a := j.terminal
	a.mu.Lock()
	defer a.mu.Unlock()
	if j.final == nil {
		a.markBackground()
	}
	return j.progress()
}

// settle gives a command that has only just started the time to pass its `cd` or `export`.
func (j *Job) settle() {
	const limit = time.Second
	for j.checkpoints.Load() > 0 && time.Since(j.started) < limit {
		select {
		case <-j.done:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// progress needs the terminal's mu.
func (j *Job) progress() Progress {
	if j.final != nil {
		return *j.final
	}
	a := j.terminal
	text := a.commandText()
	return Progress{
		Terminal: a.info,
		File:     a.file.Path(),
		FileErr:  a.fileErr,
		Output:   string(text.Bytes()),
		Clipped:  text.Omitted() > 0,
		Stopped:  j.stopped || a.closed(),
	}
}

// end needs the terminal's mu.
func (j *Job) end() {
	a := j.terminal
	j.final = new(j.progress())
	if a.info.Background {
		a.session.notify(j.final.notice(a.closed()))
	}
	shell, since := a.shell, a.latest
	j.lingers = func() bool { return shell != nil && since != nil && len(shell.Since(*since)) > 0 }
	a.set.work.Go(func() {
		defer close(j.done)
		defer fault.Survive("ending a command")
		if j.command.OnJobs != nil && detaches.MatchString(j.command.Text) && j.lingers() {
			j.command.OnJobs()
		}
		if j.command.OnEnd != nil {
			j.command.OnEnd()
		}
	})
}

// detaches lets most commands skip listing every process, which costs more than the command itself.
var detaches = regexp.MustCompile(`[^&>|<]&($|[^&>])|\b(setsid|coproc)\b`)

func (p Progress) notice(closed bool) string {
	const maxCommand, maxLastLines = 200, 1500
	how, file := "has ended", "Terminal file: "+p.File
	if p.Stopped {
		how = "was stopped"
	}
	if closed {
		file = "Its terminal was closed."
	}
	notice := fmt.Sprintf("A background command %s: %s\nExit code: %d\n%s",
		how, clip.Head(p.Terminal.Command, maxCommand), *p.Terminal.ExitCode, file)
	if lines := strings.TrimSpace(p.Output); lines != "" {
		notice += "\nLast lines:\n" + clip.Tail(lines, maxLastLines)
	}
	return notice
}
