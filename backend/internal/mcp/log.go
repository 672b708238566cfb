package mcp

import (
	"strings"
	"sync/atomic"
	"time"

	"bottega/backend/fault"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/proc/serverlog"
)

const (
	maxLogLine = 2000
	maxSummary = 300
	// logPause is how long new lines gather before the window is told.
	logPause = 200 * time.Millisecond
)

// log is a server's log, which tells the window when it has grown.
type log struct {
	text          serverlog.Log
	grown         func()
	notifyPending atomic.Bool
}

func newLog(grown func()) *log { return &log{grown: grown} }

// note adds a line of our own.
func (l *log) note(text string) {
	l.text.Note(plain(text))
	l.notifySoon()
}

// add adds a line of the server's.
func (l *log) add(line string) {
	_, _ = l.text.Write([]byte(plain(line) + "\n"))
	l.notifySoon()
}

func (l *log) notifySoon() {
	if !l.notifyPending.Swap(true) {
		time.AfterFunc(logPause, fault.Contained("the log of an MCP server", func() {
			l.notifyPending.Store(false)
			l.grown()
		}))
	}
}

func (l *log) String() string { return l.text.String() }

func plain(line string) string {
	return strings.TrimRight(serverlog.Plain(clip.Head(line, maxLogLine)), "\r\n")
}

func oneLine(text string) string {
	return clip.Head(strings.Join(strings.Fields(text), " "), maxSummary)
}
