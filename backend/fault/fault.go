// Package fault recovers from panics, writes the log, and renames damaged files so that they are no longer used.
package fault

import (
	"fmt"
	"runtime/debug"
)

// Panic is a recovered panic. The log has its stack.
type Panic struct {
	What  string
	Cause any
}

func (p Panic) Error() string { return fmt.Sprintf("%s crashed (%v)", p.What, p.Cause) }

// Catch runs work, and returns a panic in it as a Panic.
func Catch(what string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = record(what, cause)
		}
	}()
	return work()
}

// Survive recovers from a panic and logs it. It must be deferred.
func Survive(what string) {
	if cause := recover(); cause != nil {
		_ = record(what, cause) // nobody waits for an answer
	}
}

// Contained wraps work for a goroutine or a timer, so that a panic in it is logged and ends only that.
func Contained(what string, work func()) func() {
	return func() {
		defer Survive(what)
		work()
	}
}

func record(what string, cause any) error {
	caught := Panic{what, cause}
	Log("%v\n%s", caught, debug.Stack())
	return caught
}
