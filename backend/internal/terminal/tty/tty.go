// Package tty is a pseudo-terminal whose output is always read and whose input never blocks.
package tty

import (
	"errors"
	"fmt"
	"sync"
)

const (
	// maxUnread bounds the input that waits for a program to read it.
	maxUnread = 8 << 20
	// Interrupt is what Ctrl-C sends.
	Interrupt = "\x03"
)

// Mode is how a program has set its terminal up.
type Mode struct {
	Lines   bool // input is edited and delivered a line at a time
	Echo    bool
	Signals bool // Ctrl-C interrupts
}

// keyboard queues input, since the system takes only a few kilobytes ahead of the program.
type keyboard struct {
	mu      sync.Mutex
	unread  []byte
	sending bool
	closed  bool
}

func (k *keyboard) close() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.closed = true
}

// queue needs mu.
func (k *keyboard) queue(keys []byte) error {
	switch {
	case k.closed:
		return errors.New("the terminal has closed")
	case len(k.unread)+len(keys) > maxUnread:
		return fmt.Errorf("a terminal buffers at most %d MiB of unread input; pass this much in a file", maxUnread>>20)
	}
	k.unread = append(k.unread, keys...)
	return nil
}
