package acp

import (
	"context"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review"
	"bottega/backend/internal/workspace"
)

// quietTime ends the record of what an agent's processes write between turns.
const quietTime = 5 * time.Second

// tracker passes an agent's writes to review.
// Each turn counts as one command, because message timing does not show when the agent wrote.
// Between turns a command is open only while the agent writes, so that the user's edits are clearly attributed to the user.
type tracker struct {
	files  *workspace.Workspace
	traced bool
	begin  func(context.Context) (*review.Command, error)

	mu      sync.Mutex
	command *review.Command
	// quiet is set while the command is one between turns.
	quiet  *time.Timer
	closed bool
}

func (t *tracker) observe(call writetrace.Call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.command != nil && t.quiet == nil {
		t.command.Observe(call)
		return
	}
	if t.closed || !t.inside(call.Path) && !t.inside(call.From) {
		return
	}
	if t.command == nil {
		command, err := t.begin(context.Background())
		if err != nil { // there is nobody to report to, and the write cannot be refused
			return
		}
		_, _ = command.Background() // it then counts as in the foreground
		t.command, t.quiet = command, time.AfterFunc(quietTime, func() { _, _ = t.end(command) })
	}
	t.quiet.Reset(quietTime)
	t.command.Observe(call)
}

func (t *tracker) inside(path string) bool {
	_, inside := t.files.Rel(path)
	return path != "" && inside
}

// beginTurn returns once every file can be restored. The turn must end the command that it returns.
func (t *tracker) beginTurn(ctx context.Context) (*review.Command, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	command, err := t.begin(ctx)
	if err == nil {
		t.dropBackground()
		t.command = command
	}
	return command, err
}

func (t *tracker) end(command *review.Command) (event.CommandChanges, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.command == command {
		t.command, t.quiet = nil, nil
	}
	return command.End()
}

func (t *tracker) dropBackground() {
	if t.quiet != nil {
		t.quiet.Stop()
		_, _ = t.command.End() // review reconciles a command that it could not end
		t.command, t.quiet = nil, nil
	}
}

// close follows the end of the agent's processes.
func (t *tracker) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = true
	t.dropBackground()
}
