package terminal

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/chans"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/terminal/mirror"
	"bottega/backend/internal/terminal/screen"
	"bottega/backend/internal/terminal/tty"
)

var errExited = errors.New("the terminal's shell has exited, so it no longer accepts input")

// terminal is what the agent's and the user's terminals have in common. It outlives its shells.
type terminal struct {
	set     *Set
	id      string
	private string // a path for the shell's working files
	raw     ring
	closing chan struct{}

	// lifecycle is held while a shell or a command is started, and while the terminal closes.
	// It is taken before mu.
	lifecycle sync.Mutex

	// mu guards the rest. The TTY delivers output under it, so it is never held across Drain or Close.
	mu         sync.Mutex
	info       event.Terminal
	cols, rows int
	process    *process // nil until a shell has started
	screen     *screen.Screen
	onOSC      func(string)
	file       *mirror.File
	fileErr    error
	fileTimer  *time.Timer  // set while the file is behind
	fileDone   bool         // the file is final, or gone
	output     *clip.Buffer // of the running command, or the last
	job        *Job         // the agent's running command
	// first and latest precede the processes of the first command and of the latest one.
	first, latest *proc.Moment
	watch         watch
}

func newTerminal(set *Set, info event.Terminal, cols, rows int) *terminal {
	t := &terminal{set: set, info: info, cols: cols, rows: rows, closing: make(chan struct{}), output: clip.New(maxOutput)}
	t.id, t.file = set.folder.NewFile()
	t.private = filepath.Join(set.folder.Private(), t.id)
	t.info.ID, t.info.State = t.id, event.TerminalIdle
	t.onOSC = func(string) {}
	t.screen = screen.New(cols, rows, screen.Handlers{Text: t.record, Command: func(osc string) { t.onOSC(osc) }, Reply: t.reply})
	return t
}

func (t *terminal) base() *terminal { return t }

func (t *terminal) describe() event.Terminal {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.info
}

func (t *terminal) closed() bool { return chans.Closed(t.closing) }

func running(info event.Terminal) bool {
	return info.State == event.TerminalRunning || info.State == event.TerminalWaiting
}

// noteMoment must come before a command's first process. It needs mu.
func (t *terminal) noteMoment() {
	if t.latest = new(proc.Now()); t.first == nil {
		t.first = t.latest
	}
}

// begin records the start of a command. It needs mu.
func (t *terminal) begin(command string) {
	t.screen.Commit()
	t.output = clip.New(maxOutput)
	t.info.State, t.info.Command, t.info.ExitCode = event.TerminalRunning, command, nil
	t.info.StartedMS, t.info.EndedMS, t.info.Jobs = time.Now().UnixMilli(), 0, false
	t.publish()
	t.startWatching()
}

// finish records the end of the running command, if any, and the state after it. It needs mu.
func (t *terminal) finish(code int, state event.TerminalState) {
	t.screen.Commit()
	if running(t.info) {
		t.info.EndedMS = time.Now().UnixMilli()
	}
	t.info.State, t.info.ExitCode = state, &code
	t.publish()
}

// publish tells the file and the listener of a change. It needs mu.
func (t *terminal) publish() {
	t.syncFile()
	t.set.events.post(t.set.options.OnChange, t.info)
}

// send types keys. It needs mu.
func (t *terminal) send(keys []byte) error {
	if t.process == nil || t.info.State == event.TerminalExited {
		return errExited
	}
	t.markActive()
	return t.process.tty.Send(keys)
}

// sendLines types lines and presses Enter after each. It needs mu.
func (t *terminal) sendLines(lines string) error {
	for line := range strings.SplitSeq(lines, "\n") {
		if len(line) > tty.MaxLine && t.process != nil && t.process.tty.Mode().Lines {
			return fmt.Errorf("the terminal would truncate a line of %d bytes at %d, so nothing was typed; pass it in a file", len(line), tty.MaxLine)
		}
	}
	return t.send([]byte(strings.ReplaceAll(lines+"\n", "\n", "\r")))
}

func (t *terminal) releaseCaller() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.job != nil {
		t.job.release()
	}
}
