package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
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
)

const (
	maxMessage = 32 << 20
	// exitPause is how long a program has to exit once its input has closed, before it is signalled.
	exitPause = 300 * time.Millisecond
	// dyingPause is how long one that has closed its own streams has, so that its exit code can be told.
	dyingPause   = 3 * time.Second
	maxLastWords = 1000
)

// process is a local server. Reading it gives its messages, and writing goes to its input.
type process struct {
	family *proc.Family
	log    *log
	// streams are our ends of its standard streams.
	streams [3]*os.File
	lines   *bufio.Scanner
	unread  []byte
	// exited is closed once code is set, and drained once all of stderr has been read.
	exited, drained chan struct{}
	code            int
	// hungUp is set once it has closed its streams itself, and signalled once we have had to end it.
	hungUp, signalled atomic.Bool

	mu sync.Mutex
	// tail is the end of what it has printed besides messages.
	tail string
}

func startProcess(cmd *exec.Cmd, log *log) (_ *process, err error) {
	p := &process{log: log, exited: make(chan struct{}), drained: make(chan struct{})}
	var theirs [3]*os.File
	defer closeFiles(theirs[:])
	for n := range theirs {
		if err == nil {
			p.streams[n], theirs[n], err = os.Pipe()
		}
	}
	if p.streams[0], theirs[0] = theirs[0], p.streams[0]; err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = theirs[0], theirs[1], theirs[2]
		p.family, err = proc.Start(cmd)
	}
	if err != nil {
		closeFiles(p.streams[:])
		return nil, err
	}
	p.lines = bufio.NewScanner(p.streams[1])
	p.lines.Buffer(nil, maxMessage)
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

func (p *process) drain() {
	defer close(p.drained)
	for stderr := bufio.NewReader(p.streams[2]); ; {
		line, _, err := stderr.ReadLine()
		if err != nil {
			return
		}
		p.said(string(line))
	}
}

func (p *process) said(line string) {
	p.log.add(line)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tail = clip.Tail(p.tail+"\n"+plain(line), maxLastWords)
}

// Read sends what is no message to the log, since many servers print a banner or debugging lines.
func (p *process) Read(into []byte) (int, error) {
	for len(p.unread) == 0 {
		if !p.lines.Scan() {
			if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
				return 0, errTooLong
			}
			p.hungUp.Store(true)
			return 0, errEnded
		}
		if line := bytes.TrimSpace(bytes.TrimPrefix(p.lines.Bytes(), []byte("\ufeff"))); bytes.Contains(line, []byte(`"jsonrpc"`)) && json.Valid(line) {
			p.unread = append(bytes.Clone(adapt(line)), '\n')
		} else if len(line) > 0 {
			p.said(string(line))
		}
	}
	n := copy(into, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

func (p *process) Write(data []byte) (int, error) {
	n, err := p.streams[0].Write(data)
	if err == nil {
		return n, nil
	} else if !errors.Is(err, os.ErrClosed) {
		p.hungUp.Store(true)
	}
	return n, errEnded
}

// Close closes its input, which asks it to exit.
func (p *process) Close() error { return p.streams[0].Close() }

// end ends it and all that it has started. One that has been running gets a moment to exit by itself.
func (p *process) end(wasRunning bool) {
	_ = p.Close() // the session may have closed it
	pause := exitPause / 10
	if p.hungUp.Load() {
		pause = dyingPause
	} else if wasRunning {
		pause = exitPause
	}
	p.signalled.Store(!within(pause, p.exited))
	p.family.End()
	within(proc.Grace, p.drained)
	closeFiles(p.streams[:])
}

func within(limit time.Duration, done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// obituary says how it has ended, once its output has.
func (p *process) obituary() string {
	exited := within(dyingPause, p.exited)
	if within(dyingPause, p.drained); !exited || p.signalled.Load() {
		return errEnded.Error() + p.lastWords()
	}
	return fmt.Sprintf("it exited with code %d%s", p.code, p.lastWords())
}

func (p *process) lastWords() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if tail := strings.TrimSpace(p.tail); tail != "" {
		return ". Its last output:\n" + tail
	}
	return ""
}
