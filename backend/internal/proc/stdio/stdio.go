// Package stdio runs a program that speaks JSON-RPC on its standard streams, one message a line.
package stdio

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/serverlog"
)

const (
	// MaxMessage is the most bytes of one message.
	MaxMessage = 32 << 20
	// exitPause is how long a program has to exit once its input has closed, before it is signalled.
	exitPause = 300 * time.Millisecond
	// dyingPause is how long a program that has closed its streams has to exit, so that its exit code can be reported.
	dyingPause   = 3 * time.Second
	maxLastWords = 1000
)

// The ways in which a program's messages end.
var (
	ErrEnded   = errors.New("it closed the connection")
	ErrTooLong = fmt.Errorf("it sent a message of over %d MiB", MaxMessage>>20)
)

// Process is a running program. Writing goes to its input.
type Process struct {
	family *proc.Family
	log    func(line string)
	// streams are our ends of its standard streams.
	streams [3]*os.File
	lines   *bufio.Scanner
	// exited is closed once code is set, and drained once all of stderr has been read.
	exited, drained chan struct{}
	code            int
	// hungUp is set once it has closed its streams itself, and signalled once we have had to end it.
	hungUp, signalled atomic.Bool

	mu sync.Mutex
	// tail is the end of what it has printed besides messages.
	tail string
}

// Start is proc.StartBy. log gets each line that is no message. The caller must call End.
func Start(start func(*exec.Cmd) error, cmd *exec.Cmd, log func(line string)) (_ *Process, err error) {
	p := &Process{log: log, exited: make(chan struct{}), drained: make(chan struct{})}
	var theirs [3]*os.File
	defer closeFiles(theirs[:])
	for n := range theirs {
		if err == nil {
			p.streams[n], theirs[n], err = os.Pipe()
		}
	}
	if p.streams[0], theirs[0] = theirs[0], p.streams[0]; err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs[0], theirs[1], theirs[2]
		p.family, err = proc.StartBy(start, cmd)
	}
	if err != nil {
		closeFiles(p.streams[:])
		return nil, err
	}
	p.lines = bufio.NewScanner(p.streams[1])
	p.lines.Buffer(nil, MaxMessage)
	go p.drain()
	go func() {
		p.code = p.family.Wait()
		close(p.exited)
		// A child that it has left behind may hold its output open.
		time.AfterFunc(proc.Grace, func() { _ = p.streams[1].Close() })
	}()
	return p, nil
}

func closeFiles(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (p *Process) drain() {
	defer close(p.drained)
	for stderr := bufio.NewReader(p.streams[2]); ; {
		line, _, err := stderr.ReadLine()
		if err != nil {
			return
		}
		p.Log(string(line))
	}
}

// Log keeps a line that is no message.
func (p *Process) Log(line string) {
	p.log(line)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tail = clip.Tail(p.tail+"\n"+strings.TrimRight(serverlog.Plain(clip.Head(line, 2*maxLastWords)), "\r\n"), maxLastWords)
}

// Next returns the next line that is meant as a message, which is valid until the next call.
// Others go to the log, since many programs print a banner or debugging lines.
func (p *Process) Next() ([]byte, error) {
	for p.lines.Scan() {
		if line := bytes.TrimSpace(bytes.TrimPrefix(p.lines.Bytes(), []byte("\ufeff"))); bytes.Contains(line, []byte(`"jsonrpc"`)) {
			return line, nil
		} else if len(line) > 0 {
			p.Log(string(line))
		}
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		return nil, ErrTooLong
	}
	p.hungUp.Store(true)
	return nil, ErrEnded
}

func (p *Process) Write(data []byte) (int, error) {
	n, err := p.streams[0].Write(data)
	if err == nil {
		return n, nil
	} else if !errors.Is(err, os.ErrClosed) {
		p.hungUp.Store(true)
	}
	return n, ErrEnded
}

// Close closes its input, which asks it to exit.
func (p *Process) Close() error { return p.streams[0].Close() }

// Exited is closed once the program has exited.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// End ends it and all that it has started. One that has been running gets a moment to exit by itself.
func (p *Process) End(wasRunning bool) {
	_ = p.Close() // the session may have closed it
	pause := exitPause / 10
	if p.hungUp.Load() {
		pause = dyingPause
	} else if wasRunning {
		pause = exitPause
	}
	p.signalled.Store(!Within(pause, p.exited))
	p.family.End()
	Within(proc.Grace, p.drained)
	closeFiles(p.streams[:])
}

// Within reports whether done is closed within a limit.
func Within(limit time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// ExitReport says how it has ended, once its output has.
func (p *Process) ExitReport() string {
	exited := Within(dyingPause, p.exited)
	if Within(dyingPause, p.drained); !exited || p.signalled.Load() {
		return ErrEnded.Error() + p.LastOutput()
	}
	return fmt.Sprintf("it exited with code %d%s", p.code, p.LastOutput())
}

// LastOutput continues a sentence with the end of what it has printed besides messages, if anything.
func (p *Process) LastOutput() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if tail := strings.TrimSpace(p.tail); tail != "" {
		return ". Its last output:\n" + tail
	}
	return ""
}
