package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"bottega/backend/event"
)

const (
	exitUsage = 2
	// stopGrace is how long an interrupted `bottega run` has to end what it started.
	stopGrace = 20 * time.Second
)

// agent is the bottega program, set up for one model and one data folder.
type agent struct {
	program string
	env     []string
}

func (a agent) with(env ...string) agent { return agent{a.program, slices.Concat(a.env, env)} }

func (a agent) command(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, a.program, args...)
	cmd.Dir, cmd.Env = dir, a.env
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = stopGrace
	return cmd
}

// turn is what came of one `bottega run`.
type turn struct {
	items  map[int]event.Item
	answer string
	// ending is "done", "failed", or the limit that stopped it.
	ending string
}

var (
	errOutOfTime  = errors.New("out of time")
	errOutOfSteps = errors.New("out of steps")
)

// run gives the model a prompt in dir. Its commands run in the sandbox, or not at all.
func (a agent) run(ctx context.Context, dir, prompt string, limit limits) (turn, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer time.AfterFunc(limit.time, func() { stop(errOutOfTime) }).Stop()
	var stderr bytes.Buffer
	cmd := a.command(ctx, dir, "run", "--json", "--approve", "auto", "-")
	cmd.Stdin, cmd.Stderr = strings.NewReader(prompt), &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return turn{}, err
	}
	t := turn{items: map[int]event.Item{}}
	t.follow(stdout, func() {
		if len(t.calls()) > limit.steps {
			stop(errOutOfSteps)
		}
	})
	err = cmd.Wait()
	if cause := context.Cause(ctx); cause != nil {
		t.ending = cause.Error()
	} else if t.ending == "" || cmd.ProcessState.ExitCode() == exitUsage {
		return t, fmt.Errorf("bottega run: %w\n%s", err, stderr.Bytes())
	}
	return t, nil
}

func (t *turn) follow(events io.Reader, changed func()) {
	for lines := json.NewDecoder(events); ; {
		var e event.Event
		if lines.Decode(&e) != nil {
			_, _ = io.Copy(io.Discard, events) // so that the program can end
			return
		}
		switch e.Type {
		case event.ItemChanged:
			t.items[e.Item.ID] = *e.Item
			changed()
		case event.TurnEnded:
			t.answer, t.ending = e.Text, string(e.Outcome)
		}
	}
}

func (t turn) inOrder() []event.Item {
	return slices.SortedFunc(maps.Values(t.items), func(a, b event.Item) int { return a.ID - b.ID })
}

func (t turn) calls() []event.ToolCall {
	var calls []event.ToolCall
	for _, item := range t.inOrder() {
		if item.Tool != nil {
			calls = append(calls, *item.Tool)
		}
	}
	return calls
}

// neverAnswered distinguishes a wrong address, key or name from a model that tried and failed.
func (t turn) neverAnswered() bool {
	return t.ending == string(event.TurnFailed) && !slices.ContainsFunc(t.inOrder(), func(item event.Item) bool {
		return item.Kind == event.AssistantItem || item.Kind == event.ToolItem
	})
}

// tally counts the calls that came to an end, and those of them that the tool could carry out or
// that only lacked approval. A command that exits non-zero was still a valid call.
func (t turn) tally() (valid, all int) {
	for _, call := range t.calls() {
		switch call.Status {
		case event.CallDone, event.CallDenied:
			valid++
			all++
		case event.CallFailed:
			all++
		}
	}
	return valid, all
}

func (t turn) transcript() string {
	var out strings.Builder
	for _, item := range t.inOrder() {
		if call := item.Tool; call != nil {
			fmt.Fprintf(&out, "[%s, %s] %s\n%s\n\n", call.Name, call.Status, call.View.Subject, strings.TrimSpace(call.View.Output+call.Error))
		} else {
			fmt.Fprintf(&out, "[%s]\n%s\n\n", item.Kind, item.Text)
		}
	}
	return out.String()
}
