package tty

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/windows"

	"bottega/backend/internal/proc"
)

const (
	// Paints is set where output is a picture of the terminal's own page, and not what programs wrote.
	// It starts from a blank page, and places text by row and column.
	Paints = true
	// MaxLine never applies, since Mode.Lines is never set.
	MaxLine = 0

	// A console paints some 60 times a second, and does not say when it has caught up.
	paintTime = 100 * time.Millisecond
	// patience bounds the wait for the rest of the output.
	patience = 2 * time.Second
)

// TTY is a pseudo-console (ConPTY). It is safe for concurrent use.
type TTY struct {
	input, output *os.File
	keyboard      keyboard
	workers       sync.WaitGroup
	reads         atomic.Int64
	closeOnce     sync.Once

	mu      sync.Mutex
	console windows.Handle // 0 once closed
	size    windows.Coord
}

// Open makes a terminal. deliver gets its output, in order, and must not keep the slice.
func Open(cols, rows int, deliver func([]byte)) (*TTY, error) {
	t := &TTY{size: windows.Coord{X: int16(cols), Y: int16(rows)}}
	if err := t.open(); err != nil {
		_, _ = t.input.Close(), t.output.Close()
		return nil, fmt.Errorf("cannot open a terminal: %w", err)
	}
	t.workers.Go(func() { t.pump(deliver) })
	return t, nil
}

func (t *TTY) open() (err error) {
	if windows.NewLazySystemDLL("kernel32.dll").NewProc("CreatePseudoConsole").Find() != nil {
		return errors.New("that needs Windows 10 version 1809 or later")
	}
	var keys, screen *os.File // the console keeps copies of these
	if keys, t.input, err = pipe(); err != nil {
		return err
	}
	defer keys.Close()
	if t.output, screen, err = pipe(); err != nil {
		return err
	}
	defer screen.Close()
	return windows.CreatePseudoConsole(t.size, windows.Handle(keys.Fd()), windows.Handle(screen.Fd()), 0, &t.console)
}

// pipe differs from os.Pipe in that no child can inherit its ends, and so hold them open.
func pipe() (read, write *os.File, err error) {
	var r, w windows.Handle
	if err := windows.CreatePipe(&r, &w, nil, 0); err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(r), "console"), os.NewFile(uintptr(w), "console"), nil
}

func (t *TTY) pump(deliver func([]byte)) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := t.output.Read(buffer)
		if err != nil {
			return
		}
		deliver(buffer[:n])
		t.reads.Add(1)
	}
}

// Hold starts cmd in the terminal, but lets it run only on Resume. The caller must call End.
func (t *TTY) Hold(cmd *exec.Cmd) (*proc.Family, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return proc.Hold(cmd, t.console)
}

// Start starts cmd in the terminal. The caller must call End.
func (t *TTY) Start(cmd *exec.Cmd) (*proc.Family, error) {
	family, err := t.Hold(cmd)
	if err != nil {
		return nil, err
	}
	if err := family.Resume(); err != nil {
		family.End()
		return nil, err
	}
	return family, nil
}

// Send types keys, after all that were sent before. Ctrl-C drops any that are held up.
func (t *TTY) Send(keys []byte) error {
	k := &t.keyboard
	k.mu.Lock()
	defer k.mu.Unlock()
	if string(keys) == Interrupt {
		k.unread = nil
	}
	err := k.queue(keys)
	if err == nil && !k.sending {
		k.sending = true
		t.workers.Go(t.sendAll)
	}
	return err
}

func (t *TTY) sendAll() {
	const piece = 4 << 10
	k := &t.keyboard
	k.mu.Lock()
	defer k.mu.Unlock()
	for len(k.unread) > 0 && !k.closed {
		keys := k.unread[:min(piece, len(k.unread))]
		k.unread = k.unread[len(keys):]
		k.mu.Unlock()
		_, _ = t.input.Write(keys) // fails only once the console has gone
		k.mu.Lock()
	}
	k.unread, k.sending = nil, false
}

// Resize sets the size. The console then paints its page again, so the same size is not set twice.
func (t *TTY) Resize(cols, rows int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if size := (windows.Coord{X: int16(cols), Y: int16(rows)}); t.console != 0 && size != t.size {
		t.size = size
		_ = windows.ResizePseudoConsole(t.console, size)
	}
}

// Drain returns once the output has paused. Only Close is sure to get all of it.
func (t *TTY) Drain() {
	deadline := time.Now().Add(patience)
	for seen := int64(-1); seen != t.reads.Load() && time.Now().Before(deadline); time.Sleep(paintTime) {
		seen = t.reads.Load()
	}
}

// Close delivers the rest of the output and ends the console, with any program that still uses it.
// Nothing is delivered after it returns. It may be called again.
func (t *TTY) Close() {
	t.closeOnce.Do(func() {
		t.keyboard.close()
		t.mu.Lock()
		console := t.console
		t.console = 0
		t.mu.Unlock()
		hangUp := func() { _, _ = t.output.Close(), t.input.Close() }
		overdue := time.AfterFunc(patience, hangUp)
		defer overdue.Stop()
		windows.ClosePseudoConsole(console)
		t.workers.Wait()
		hangUp()
	})
}

// Name is empty: a console has no path.
func (t *TTY) Name() string { return "" }

// Reset has nothing to undo, since each of the agent's commands gets a new console.
func (t *TTY) Reset() {}

// Mode is the zero Mode: only the programs in a console can see how it is set up.
func (t *TTY) Mode() Mode { return Mode{} }

// Foreground is 0: all the programs in a console share its keyboard.
func (t *TTY) Foreground() int { return 0 }
