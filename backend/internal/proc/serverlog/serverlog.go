// Package serverlog keeps what a language server or an MCP server has printed, with our notes on what happened to it.
package serverlog

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"bottega/backend/internal/clip"
)

const (
	maxLog = 64 << 10
	// maxRecent is less than the end that a clipped log always keeps.
	maxRecent = maxLog / 4
)

var escapeCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]") })

// Log holds 64 KiB, and drops its middle past that. Its zero value is ready, and it is safe for concurrent use.
type Log struct {
	mu   sync.Mutex
	text *clip.Buffer
	// recent counts the bytes that the server has printed since our last note.
	recent int
}

// Write adds the server's own output.
func (l *Log) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.buffer().Append(data)
	l.recent = min(l.recent+len(data), maxRecent)
	return len(data), nil
}

// Note adds a line of our own, with the time.
func (l *Log) Note(words string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.buffer().Append([]byte(time.Now().Format("[15:04:05] ") + words + "\n"))
	l.recent = 0
}

// String is the whole log.
func (l *Log) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Plain(string(l.buffer().Bytes()))
}

// Recent is the end of what the server has printed since our last note.
func (l *Log) Recent() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := l.buffer().Bytes()
	return Plain(string(text[len(text)-l.recent:]))
}

func (l *Log) buffer() *clip.Buffer {
	if l.text == nil {
		l.text = clip.New(maxLog)
	}
	return l.text
}

// Plain returns text as valid UTF-8, without colour codes.
func Plain(text string) string {
	return escapeCode().ReplaceAllString(strings.ToValidUTF8(text, "?"), "")
}
