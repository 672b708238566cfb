package app

import (
	"context"
	"fmt"
	"io"
	"sync"

	"bottega/backend/fault"
)

// Bridge is the one object that Wails binds: a pipe from the page to the rpc server.
type Bridge struct {
	window *window
	mu     sync.Mutex
	latest *connection
}

// connection is one load of the page.
type connection struct {
	number int64
	pipe   io.WriteCloser
	// next is the number of the message that is due, and early holds those that have overtaken it.
	next  int64
	early map[int64]string
}

// Write takes a message of the page's, with a request on each line. They are numbered from 0, because Wails hands each to a goroutine of its own.
// A page that has loaded again has a higher connection number, which ends the calls of the one before.
func (b *Bridge) Write(connection, number int64, message string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.latest == nil || connection > b.latest.number {
		b.connect(connection)
	}
	if c := b.latest; c.number == connection {
		for c.early[number] = message; c.early[c.next] != ""; c.next++ {
			_, _ = io.WriteString(c.pipe, c.early[c.next]+"\n") // the log has why the server stopped reading
			delete(c.early, c.next)
		}
	}
}

func (b *Bridge) connect(number int64) {
	if b.latest != nil {
		b.latest.pipe.Close()
	}
	requests, pipe := io.Pipe()
	b.latest = &connection{number: number, pipe: pipe, early: map[int64]string{}}
	go func() {
		defer requests.Close()
		if err := b.window.server.Serve(context.Background(), requests, answers{b.window, number}); err != nil {
			fault.Log("the page's connection: %v", err)
		}
	}()
}

// answers sends the page bytes, because Wails corrupts some characters above U+FFFF in a string.
type answers struct {
	window     *window
	connection int64
}

func (a answers) Write(line []byte) (int, error) {
	a.window.emit(fmt.Sprint("answer-", a.connection), line)
	return len(line), nil
}

// Call makes one call on the open folder, outside the page's connection. Arguments and result are JSON, the result as bytes.
func (b *Bridge) Call(name string, arguments string) ([]byte, error) {
	var checkout string
	if open := b.window.folder.Load(); open != nil {
		checkout = open.path
	}
	return b.window.server.Call(checkout, name, []byte(arguments))
}
