package terminal

import (
	"os"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/terminal/tty"
)

// process is a shell on its TTY.
type process struct {
	*proc.Family
	tty *tty.TTY
	// probe, if set, is called now and then while a command runs.
	probe func()
	// followed is closed once the shell's exit has been recorded.
	followed chan struct{}
}

// launch replaces the terminal's shell with the one that start starts on a new TTY, and calls
// follow, which must return once it has recorded that shell's exit. It needs the lifecycle lock.
func (t *terminal) launch(dir string, start func(*process) (follow func(), err error)) error {
	if t.closed() {
		return errShutDown
	}
	t.endProcess()
	t.mu.Lock()
	cols, rows := t.cols, t.rows
	t.mu.Unlock()
	device, err := tty.Open(cols, rows, t.receive)
	if err != nil {
		return err
	}
	p := &process{tty: device, followed: make(chan struct{})}
	follow, err := start(p)
	if err != nil {
		device.Close()
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.process, t.first, t.latest = p, nil, nil
	t.info.State, t.info.Cwd = event.TerminalIdle, dir
	device.Resize(t.cols, t.rows)
	t.publish()
	go func() {
		defer close(p.followed)
		defer fault.Survive("monitoring a shell")
		follow()
	}()
	return nil
}

// endProcess ends the shell and all that it started. It needs the lifecycle lock.
func (t *terminal) endProcess() {
	t.mu.Lock()
	p := t.process
	t.mu.Unlock()
	if p == nil {
		return
	}
	p.End()
	<-p.followed
	p.tty.Close()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.process, t.info.Ports, t.info.Jobs = nil, nil, false
}

// leftovers lists the processes that commands have started. Helpers that a user's shell starts
// from its config are not among them.
func (t *terminal) leftovers() []proc.Process {
	t.mu.Lock()
	p, first := t.process, t.first
	t.mu.Unlock()
	if p == nil || first == nil {
		return nil
	}
	return p.Since(*first)
}

func (t *terminal) endLeftovers() {
	proc.Terminate(func() ([]proc.Process, bool) { return t.leftovers(), false })
}

func (t *terminal) busy() bool { return running(t.describe()) || len(t.leftovers()) > 0 }

func (t *terminal) close(keepFile bool) {
	t.lifecycle.Lock()
	defer t.lifecycle.Unlock()
	t.shut(keepFile)
}

func (t *terminal) closeUnlessBusy() {
	t.lifecycle.Lock()
	defer t.lifecycle.Unlock()
	if !t.busy() {
		t.shut(false)
	}
}

// shut needs the lifecycle lock.
func (t *terminal) shut(keepFile bool) {
	if t.closed() {
		return
	}
	close(t.closing)
	t.endProcess()
	t.mu.Lock()
	if t.fileDone = true; !keepFile {
		_ = os.Remove(t.file.Path()) // after an error, a later sweep removes it
	}
	t.set.events.post(t.set.options.OnClose, t.info)
	t.mu.Unlock()
	t.raw.close()
	t.set.forget(t)
}
