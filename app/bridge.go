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
	// connection is the latest load of the page, and next the number of its next message.
	connection, next int64
	// early holds the messages that have overtaken others.
	early map[int64]string
	pipe  io.WriteCloser
}

// Write takes a message of the page's. They are numbered from 0, because Wails hands each to a goroutine of its own.
// A page that has loaded again has a higher connection number, which ends the calls of the one before.
func (b *Bridge) Write(connection, number int64, message string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if connection < b.connection {
		return
	} else if connection > b.connection {
		b.connect(connection)
	}
	b.early[number] = message
	for ; b.early[b.next] != ""; b.next++ {
		_, _ = io.WriteString(b.pipe, b.early[b.next]+"\n") // the log has why the server stopped reading
		delete(b.early, b.next)
	}
}

func (b *Bridge) connect(connection int64) {
	if b.pipe != nil {
		b.pipe.Close()
	}
	requests, pipe := io.Pipe()
	b.connection, b.next, b.early, b.pipe = connection, 0, map[int64]string{}, pipe
	go func() {
		defer requests.Close()
		if err := b.window.server.Serve(context.Background(), requests, answers{b.window, connection}); err != nil {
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
