package terminal

import (
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/terminal/mirror"
)

const (
	// maxOutput is how much of one command's text is kept apart from the file.
	maxOutput = 40_000
	// fileDelay is how far the file may lag behind output.
	fileDelay = 100 * time.Millisecond
)

// receive takes output from the TTY.
func (t *terminal) receive(output []byte) {
	defer fault.Survive("showing a terminal's output") // the rest of it still comes
	t.mu.Lock()
	defer t.mu.Unlock()
	t.show(output)
	t.markActive()
	if t.fileTimer == nil {
		t.fileTimer = time.AfterFunc(fileDelay, func() {
			defer fault.Survive("writing a terminal's file")
			t.mu.Lock()
			defer t.mu.Unlock()
			t.syncFile()
		})
	}
}

// show needs mu.
func (t *terminal) show(output []byte) {
	t.raw.write(output)
	t.screen.Feed(output)
}

// endLine leaves the window's view ready for the next command. It needs mu.
func (t *terminal) endLine() {
	const leaveFullScreen = "\x1b[?1049l"
	if t.screen.FullScreen() {
		t.raw.write([]byte(leaveFullScreen + "\r\n"))
	} else if t.screen.MidLine() {
		t.raw.write([]byte("\r\n"))
	}
}

// record keeps text that has left the screen. It is called under mu.
func (t *terminal) record(text []byte) {
	t.file.Append(text)
	if running(t.info) {
		t.output.Append(text)
	}
}

// reply answers a program's terminal query when no window is attached. It is called under mu.
func (t *terminal) reply(answer string) {
	// The answer to a question that was only printed, as by cat, would be echoed as garbage.
	if t.process != nil && !t.raw.watched() && !t.process.tty.Mode().Echo {
		_ = t.process.tty.Send([]byte(answer))
	}
}

// syncFile needs mu.
func (t *terminal) syncFile() {
	if t.fileTimer != nil {
		t.fileTimer.Stop()
		t.fileTimer = nil
	}
	if t.fileDone || t.process == nil {
		return
	}
	header := mirror.Header{PID: t.process.PID(), Cwd: t.info.Cwd, Command: t.info.Command, ExitCode: t.info.ExitCode, Status: mirror.Running}
	switch t.info.State {
	case event.TerminalIdle:
		header.Status = mirror.Idle
	case event.TerminalExited:
		header.Status = mirror.Exited
	}
	t.fileErr = t.file.Sync(header, t.screen.Live())
}

// commandText is the text of the running command so far, or of the last one. It needs mu.
func (t *terminal) commandText() *clip.Buffer {
	if running(t.info) {
		return t.output.With(t.screen.Live())
	}
	return t.output
}

func (t *terminal) lastOutput() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.info.StartedMS == 0 { // no command has been marked, as in a shell without integration
		return string(t.output.With(t.screen.Live()).Bytes())
	}
	return string(t.commandText().Bytes())
}

func (t *terminal) resize(cols, rows int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cols, t.rows = cols, rows
	t.screen.Resize(cols, rows)
	if t.process != nil {
		t.process.tty.Resize(cols, rows)
	}
}
