package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"bottega/backend/event"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/proc/shells"
	"bottega/backend/internal/terminal/integration"
	"bottega/backend/internal/terminal/tty"
)

// userTerminal runs the user's own shell, and learns of its commands from the marks that it prints.
type userTerminal struct {
	*terminal
	shell string
	hooks integration.Integration
	// startedIn is the folder in which the last command began. It is guarded by mu.
	startedIn string
	// rested is set while its shell waits for Wake.
	rested atomic.Bool
	// program, if set, runs in place of the shell.
	program *exec.Cmd
}

// OpenUser opens a terminal with the user's shell in the workspace's root.
func (s *Set) OpenUser(cols, rows int) (event.Terminal, error) { return s.openUser(cols, rows, nil) }

// OpenProgram opens a terminal of the user's that runs a program, with its arguments and variables, in place of a shell.
func (s *Set) OpenProgram(program *exec.Cmd) (event.Terminal, error) {
	return s.openUser(100, 24, program)
}

func (s *Set) openUser(cols, rows int, program *exec.Cmd) (event.Terminal, error) {
	if err := checkSize(cols, rows); err != nil {
		return event.Terminal{}, err
	}
	u := &userTerminal{shell: loginenv.Shell(s.env.given), hooks: integration.New(), program: program}
	if program != nil {
		u.shell = program.Path
	}
	err := s.add(event.Terminal{Shell: shells.Shell(u.shell).Name()}, cols, rows, func(t *terminal) tab {
		u.terminal, t.onOSC, t.screen.Painted = t, u.marked, tty.Paints
		return u
	})
	if err != nil {
		return event.Terminal{}, err
	}
	if err := u.startShell(); err != nil {
		u.close(false)
		return event.Terminal{}, err
	}
	return u.describe(), nil
}

func (u *userTerminal) startShell() error {
	u.lifecycle.Lock()
	defer u.lifecycle.Unlock()
	dir := u.set.startingFolder(u.describe().Cwd)
	return u.launch(dir, func(p *process) (func(), error) {
		cmd, err := u.command(dir)
		if err == nil {
			cmd.Dir = dir
			p.Family, err = p.tty.Start(cmd)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot start %s in %s: %w", u.shell, dir, err)
		}
		return func() { u.follow(p) }, nil
	})
}

func (u *userTerminal) command(dir string) (*exec.Cmd, error) {
	if u.program == nil {
		return u.hooks.Command(u.shell, append(u.set.env.forUser(), "PWD="+dir), u.private)
	}
	cmd := exec.Command(u.program.Path, u.program.Args[1:]...)
	cmd.Env = u.program.Env
	return cmd, nil
}

// plainInput shows the cursor, and turns off what a killed program leaves on: reports of the mouse
// and the focus, marks around pastes, and its own codes for the arrows and the keypad.
const plainInput = "\x1b[?25h\x1b[?9;1000;1002;1003;1004;1006;2004;1l\x1b>"

func (u *userTerminal) follow(p *process) {
	code := p.Wait()
	p.tty.Drain()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.endLine()
	u.raw.write([]byte(plainInput))
	u.finish(code, event.TerminalExited)
}

// marked is called under mu.
func (u *userTerminal) marked(osc string) {
	if u.info.State == event.TerminalExited {
		return
	}
	switch mark := u.hooks.Parse(osc).(type) {
	case integration.Started:
		if mark.FromHistory && running(u.info) { // an old bash marks each subshell of a line
			return
		}
		u.startedIn = u.info.Cwd
		u.begin(u.commandOf(mark))
	case integration.Prompted:
		moved := u.info.Cwd != mark.Cwd
		if u.info.Cwd = mark.Cwd; running(u.info) {
			u.finish(mark.ExitCode, event.TerminalIdle)
		} else if moved {
			u.publish()
		}
	}
}

// commandOf checks a command from the history against the line that was entered. If the history
// has left it out, as bash may one that starts with a space, the command stays unnamed.
func (u *userTerminal) commandOf(mark integration.Started) string {
	lastWord := mark.Command[strings.LastIndexAny(mark.Command, " \t\n")+1:]
	if mark.FromHistory && !bytes.Contains(lastLine(u.screen.Live()), []byte(lastWord)) {
		return ""
	}
	return strings.TrimSpace(mark.Command)
}

func lastLine(text []byte) []byte {
	text = bytes.TrimSpace(text)
	return text[bytes.LastIndexByte(text, '\n')+1:]
}

func (u *userTerminal) press(keys []byte) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	if bytes.ContainsAny(keys, "\r\n") {
		u.beforeEnter()
	}
	return u.send(keys)
}

func (u *userTerminal) enter(typed Command) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.beforeEnter()
	return u.sendLines(typed.Text)
}

// beforeEnter records the time before a command's processes start, because its mark may arrive after them. It needs mu.
func (u *userTerminal) beforeEnter() {
	if u.info.State == event.TerminalIdle {
		u.noteMoment()
		u.startWatching()
	}
}

// stop presses Ctrl-C first, which is how a shell is told to drop the rest of a loop or a list.
func (u *userTerminal) stop() {
	u.mu.Lock()
	p, since, command := u.process, u.latest, u.info
	if running(command) {
		_ = u.send([]byte(tty.Interrupt))
	}
	u.mu.Unlock()
	if !running(command) || since == nil {
		u.endLeftovers()
		return
	}
	const interruptTime = 200 * time.Millisecond
	start := time.Now()
	proc.Terminate(func() ([]proc.Process, bool) {
		now := u.describe()
		unfinished := running(now) && now.StartedMS == command.StartedMS
		switch {
		case running(now) && !unfinished:
			return nil, false
		case time.Since(start) < interruptTime: // also lets the next prompt's helpers finish
			return nil, unfinished || len(p.Since(*since)) > 0
		}
		return u.processesToStop(p, *since, unfinished), unfinished
	})
}

// processesToStop includes the foreground, where an older job may have been brought with fg.
func (u *userTerminal) processesToStop(p *process, since proc.Moment, unfinished bool) []proc.Process {
	processesToStop, foreground := p.Since(since), p.tty.Foreground()
	for _, other := range u.leftovers() {
		if unfinished && other.Group == foreground {
			processesToStop = append(processesToStop, other)
		}
	}
	return processesToStop
}

func (u *userTerminal) restart() error {
	before := u.describe()
	switch {
	case before.State == event.TerminalExited:
		return u.startShell()
	case before.Command == "":
		return errors.New("the terminal's last command is not known")
	}
	if u.stop(); running(u.describe()) {
		return errors.New("the command did not stop; close the terminal to end it")
	}
	lines, err := u.returnCommand()
	if err != nil {
		return err
	}
	if !running(before) {
		lines = u.clearLine() + lines
	}
	return u.enter(Command{Text: lines + before.Command})
}

// returnCommand is the line that returns to the folder in which the last command began, if that has left it.
func (u *userTerminal) returnCommand() (string, error) {
	u.mu.Lock()
	dir, now := u.startedIn, u.info.Cwd
	u.mu.Unlock()
	switch {
	case dir == now:
		return "", nil
	case u.set.startingFolder(dir) != dir:
		return "", fmt.Errorf("the command started in %s, which no longer exists", dir)
	case strings.ContainsFunc(dir, unicode.IsControl): // the shell would take those for keys
		return "", fmt.Errorf("the command started in %q, whose name cannot be typed; run it there yourself", dir)
	}
	return shells.Shell(u.shell).ChangeFolder(dir) + "\n", nil
}

// clearLine is the keys that keep half a typed line from joining the next command.
func (u *userTerminal) clearLine() string {
	if runtime.GOOS == "windows" && shells.Shell(u.shell).IsPowerShell() {
		return "\x1b[1;5F\x1b[1;5H" // Ctrl-End, Ctrl-Home
	}
	return "\x05\x15" // Ctrl-E, Ctrl-U
}
