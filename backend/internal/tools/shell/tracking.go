package shell

import (
	"context"
	"slices"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/terminal"
	"bottega/backend/internal/workspace"
)

const jobsEvery = 500 * time.Millisecond

// Review records the files that a chat's commands change.
type Review interface {
	// Traces reports whether a command with this access can be traced.
	Traces(event.Access) bool
	// ReadOnly reports whether a command is known to write nothing.
	ReadOnly(context.Context, tool.Effects) bool
	// Begin starts to track a command. An error refuses it.
	Begin(ctx context.Context, command string, traced bool) (Tracked, error)
}

// Tracked is a command whose changes are being tracked.
type Tracked interface {
	// Observe receives each system call of a traced command.
	Observe(writetrace.Call)
	// Claim attributes to the command a file that Bottega renamed after it ran.
	Claim(rel string)
	// Background is called if the call returns while the command still runs, and LeaveJobs if the
	// command ends before its processes do. End is called once, and last. Each returns the changes so far.
	Background() (event.CommandChanges, error)
	LeaveJobs() (event.CommandChanges, error)
	End() (event.CommandChanges, error)
}

// tracking follows a command for as long as any of its processes may write.
type tracking struct {
	ws     *workspace.Workspace
	review Review
	text   string
	// started is closed once job is set, or the command could not be started.
	started chan struct{}
	job     *terminal.Job

	// mu makes a traced call wait while the command's changes are summed up.
	mu      sync.Mutex
	tracked Tracked // nil for a read-only command, and once ended
	hasJobs bool
	changes event.CommandChanges
	err     error
	// setUID has the set-uid programs that the command has started.
	setUID []string
	// blockNew renames the protected files that have appeared. It runs once, when the call stops
	// waiting: a file that appears later may be the user's.
	blockNew func() []string
	blocked  []string
}

func (t *tracking) observe(call writetrace.Call) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if call.Op == writetrace.RunSetUID && len(t.setUID) < maxNamed && !slices.Contains(t.setUID, call.Path) {
		t.setUID = append(t.setUID, call.Path)
	}
	if t.tracked == nil && (t.inside(call.Path) || t.inside(call.From)) { // a daemon that the command left behind
		tracked, err := t.review.Begin(context.Background(), t.text, true)
		if err != nil {
			return // its changes then count as the user's, which a reject never reverts
		}
		_, _ = tracked.Background() // End tries again
		t.tracked = tracked
		go t.followJobs()
	}
	if t.tracked != nil {
		t.tracked.Observe(call)
	}
}

func (t *tracking) inside(abs string) bool {
	_, inside := t.ws.Rel(abs)
	return abs != "" && inside
}

// summarise needs mu.
func (t *tracking) summarise(by func(Tracked) (event.CommandChanges, error)) {
	if t.blockNew != nil {
		t.blocked, t.blockNew = t.blockNew(), nil
		for n := 0; n < len(t.blocked) && t.tracked != nil; n++ {
			t.tracked.Claim(t.blocked[n])
		}
	}
	if t.tracked != nil {
		t.changes, t.err = by(t.tracked)
	}
}

func (t *tracking) background() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.hasJobs {
		t.summarise(Tracked.Background)
	}
}

func (t *tracking) leaveJobs() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.summarise(Tracked.LeaveJobs)
	t.hasJobs = true
	go t.followJobs()
}

func (t *tracking) end() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.hasJobs {
		t.summarise(Tracked.End)
		t.tracked = nil
	}
}

func (t *tracking) followJobs() {
	defer fault.Survive("monitoring a command's jobs")
	for <-t.started; t.job != nil && t.job.Lingers(); {
		time.Sleep(jobsEvery)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.tracked != nil {
		_, _ = t.tracked.End() // review tries again by itself
		t.tracked = nil
	}
}

// report describes a command's changes for the call's result.
type report struct {
	event.CommandChanges
	err             error
	blocked, setUID []string
}

func (t *tracking) report() report {
	t.mu.Lock()
	defer t.mu.Unlock()
	return report{t.changes, t.err, t.blocked, slices.Clone(t.setUID)}
}
