//go:build linux || darwin

package tty

import (
	"fmt"
	"os"
	"os/exec"
	"sync"

	"bottega/backend/internal/proc"
)

// Paints is set where output is a picture of the terminal's own page, and not what programs wrote.
const Paints = false

// maxBuffered is more than any system holds between a program and its terminal.
const maxBuffered = 256 << 10

// TTY is a pseudo-terminal. It is safe for concurrent use.
type TTY struct {
	master, slave *os.File
	initial       settings
	workers       sync.WaitGroup
	keyboard      keyboard

	reading sync.Mutex // held from a read until its bytes are delivered, which keeps them in order
	buffer  []byte
	deliver func([]byte)
}

// Open makes a terminal. deliver gets its output, in order, and must not keep the slice.
func Open(cols, rows int, deliver func([]byte)) (*TTY, error) {
	t := &TTY{buffer: make([]byte, 32<<10), deliver: deliver}
	if err := t.open(); err != nil {
		return nil, fmt.Errorf("cannot open a terminal: %w", err)
	}
	t.Resize(cols, rows)
	t.workers.Go(t.pump)
	return t, nil
}

// Name is the path of the device.
func (t *TTY) Name() string { return t.slave.Name() }

// Attach makes this the controlling terminal of cmd, and all three of its standard streams.
func (t *TTY) Attach(cmd *exec.Cmd) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = t.slave, t.slave, t.slave
	cmd.SysProcAttr = controlledByStderr()
}

// Start starts cmd in the terminal. The caller must call End.
func (t *TTY) Start(cmd *exec.Cmd) (*proc.Family, error) {
	t.Attach(cmd)
	return proc.Start(cmd)
}

// Reset drops unread input and undoes what programs have done to the terminal's mode.
func (t *TTY) Reset() {
	t.dropInput()
	t.restore()
}

func (t *TTY) pump() {
	raw, err := t.master.SyscallConn()
	for open := err == nil; open; {
		err := raw.Read(func(fd uintptr) (done bool) {
			var n int
			n, open = t.read(fd)
			return n > 0 || !open
		})
		open = open && err == nil
	}
}

// Drain returns once all that was written before the call has been delivered.
func (t *TTY) Drain() {
	control(t.master, func(fd uintptr) {
		for total, n := 0, 1; n > 0 && total < maxBuffered; total += n {
			n, _ = t.read(fd)
		}
	})
}

func (t *TTY) read(fd uintptr) (n int, open bool) {
	t.reading.Lock()
	defer t.reading.Unlock()
	if n, open = readReady(fd, t.buffer); n > 0 {
		t.deliver(t.buffer[:n])
	}
	return n, open
}

// Close hangs up. Nothing is delivered after it returns.
func (t *TTY) Close() {
	t.keyboard.close()
	_ = t.master.Close()
	_ = t.slave.Close()
	t.workers.Wait()
}

// control calls use with the file's descriptor, unless the file is closed.
func control(file *os.File, use func(fd uintptr)) {
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(use)
	}
}
