package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/fault"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
)

// maxReads is how many read-only calls run at once.
const maxReads = 8

// job is one tool call in progress.
type job struct {
	call             llm.Call
	prepared         tool.Call
	progress         Progress
	result           tool.Result
	err              error
	permitted, ended bool
}

// round holds the calls of one reply. Only the tools themselves run on other goroutines.
type round struct {
	*Loop
	finished chan *job
	// unrecorded are the jobs that have begun and whose results are not yet in the history, in order.
	unrecorded []*job
	// tasks and others count the running jobs that are subagents, and those that are not.
	tasks, others int
	// unseen is what the calls have read. The model wrote the rest of the reply without their results.
	unseen []string
	// failure is why a result could not be recorded. It cancels the rest.
	failure error
	cancel  context.CancelFunc
}

// answer runs the calls and records their results in order.
// Each call waits for those before it, with two exceptions: consecutive reads run in parallel, and calls up to the reply's
// last subagent do not wait for earlier subagents.
func (l *Loop) answer(ctx context.Context, calls []llm.Call) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r := &round{Loop: l, finished: make(chan *job, len(calls)), cancel: cancel}
	defer r.abandon()
	for n, call := range calls {
		if r.tasks > 0 && !slices.ContainsFunc(calls[n:], func(later llm.Call) bool { return l.prepare(later).prepared.Effects.Delegates }) {
			r.collectWhile(func() bool { return r.tasks > 0 })
		}
		j := l.prepare(call) // only reads can be running, and they change nothing that this depends on
		effects := j.prepared.Effects
		r.collectWhile(func() bool { return r.others >= maxReads || r.others > 0 && !effects.OnlyReads() })
		r.start(ctx, j, len(calls) == 1)
		r.collectWhile(func() bool { return r.others > 0 && !effects.OnlyReads() })
	}
	r.collectWhile(func() bool { return r.tasks+r.others > 0 })
	return r.failure
}

// abandon cancels and waits for any calls still running after a panic. No call may outlive its turn.
func (r *round) abandon() {
	r.cancel()
	for range r.tasks + r.others {
		<-r.finished
	}
}

// start runs a call that is alone in place, which saves waking another thread twice.
func (r *round) start(ctx context.Context, j *job, alone bool) {
	r.unrecorded = append(r.unrecorded, j)
	if !r.permit(ctx, j) {
		r.end(j)
		return
	}
	*r.countOf(j)++
	ctx = tool.WithRunning(ctx, tool.Running{ID: j.call.ID, Room: resultRoom(r.toolset.profile.Window)})
	run := func() {
		j.attempt(func() {
			j.result, j.err = j.prepared.Run(tool.WithPermit(ctx, j.progress.PermitMore), j.progress.Update)
		})
		r.finished <- j
	}
	if alone {
		run()
	} else {
		go run()
	}
}

func (r *round) countOf(j *job) *int {
	if j.prepared.Effects.Delegates {
		return &r.tasks
	}
	return &r.others
}

func (r *round) collectWhile(busy func() bool) {
	for busy() {
		j := <-r.finished
		*r.countOf(j)--
		r.end(j)
	}
}

// end shows a job's result at once, and records it when all before it have been.
func (r *round) end(j *job) {
	j.result = j.progress.End(j.result, j.err)
	j.ended = true
	if j.err == nil && j.result.IsFile {
		r.unseen = append(r.unseen, j.prepared.Effects.Reads...)
	}
	for ; r.failure == nil && len(r.unrecorded) > 0 && r.unrecorded[0].ended; r.unrecorded = r.unrecorded[1:] {
		if r.failure = r.record(r.resultOf(r.unrecorded[0])); r.failure != nil {
			r.cancel()
		}
	}
}

func (r *round) permit(ctx context.Context, j *job) bool {
	j.progress = r.Host.Begin(j.call)
	switch {
	case ctx.Err() != nil:
		j.err = ctx.Err()
	case j.err != nil:
		r.failedCalls.note(true)
	case slices.Contains(r.unseen, j.prepared.Replaces):
		j.err = errors.New("you wrote this before you saw the file, so it would lose text. Call StrReplace now, with old_string copied from the file")
	default:
		j.attempt(func() { j.err = r.negotiate(ctx, j) })
		j.permitted = j.err == nil
	}
	return j.permitted
}

// negotiate requests permission repeatedly, until hooks stop rewriting the call and it is fully planned.
func (r *round) negotiate(ctx context.Context, j *job) error {
	for {
		err := j.progress.Permit(ctx, j.prepared)
		if err == nil && j.prepared.Plan != nil {
			planned, err := j.prepared.Plan(ctx)
			if err != nil {
				return err
			}
			planned.Arguments = j.prepared.Arguments
			j.prepared = planned
			continue
		}
		rewrite, rewritten := errors.AsType[Rewrite](err)
		if !rewritten {
			return err
		}
		again := r.prepare(llm.Call{ID: j.call.ID, Name: j.call.Name, Arguments: rewrite.Arguments})
		if again.err != nil {
			return fmt.Errorf("a hook changed this call's arguments, and nothing was done, because they are invalid: %w", again.err)
		}
		j.prepared = again.prepared
	}
}

func (l *Loop) resultOf(j *job) llm.Message {
	if j.permitted {
		l.failedCalls.note(j.err != nil && j.prepared.Edits)
	}
	text := j.result.Text
	switch {
	case errors.Is(j.err, context.Canceled):
		text = "Error: the user stopped the turn before this call finished.\n" + text
	case j.err != nil:
		text = "Error: " + j.err.Error()
	}
	if j.err != nil || !j.result.IsFile {
		text = prompt.Defuse(text)
	}
	if j.result.Reminder != "" {
		text += "\n\n" + Remind([]string{prompt.Defuse(j.result.Reminder)})
	}
	repeated := !l.Host.Polls(j.prepared.Effects) && l.repeats.note(j.call, cmp.Or(j.result.Gist, text)) > 1
	if repeated && j.err == nil && j.result.IsFile && l.toolset.small() {
		text += "\n\n" + Remind([]string{repeatAdvice})
	}
	text = fitResult(text, l.toolset.profile.Window)
	return llm.Message{Role: llm.Tool, CallID: j.call.ID, Text: text, Images: j.result.Images, Keep: j.result.Keep}
}

// prepare also accepts a tool that was not offered, because a model may imitate another model's calls in the history.
func (l *Loop) prepare(call llm.Call) *job {
	// OpenAI's models see a prefix, and some servers leave a mark of the chat template after the name.
	name, _, _ := strings.Cut(strings.TrimPrefix(call.Name, "functions."), "<|")
	j := &job{call: call}
	at := slices.IndexFunc(l.Tools, func(t tool.Tool) bool { return tool.SameName(t.Spec.Name, strings.TrimSpace(name)) })
	if at < 0 {
		j.err = fmt.Errorf("there is no tool named %q. Use one of: %s", call.Name, strings.Join(l.toolset.names(), ", "))
		return j
	}
	j.attempt(func() { j.prepared, j.err = l.Tools[at].Prepare(call.Arguments) })
	// Hooks must judge the call that will run, however the model spelt it.
	j.call.Name, j.call.Arguments = l.Tools[at].Spec.Name, cmp.Or(j.prepared.Arguments, call.Arguments)
	return j
}

// attempt runs a tool, and turns a panic into the call's error.
func (j *job) attempt(step func()) {
	if err := fault.Catch(j.call.Name, func() error { step(); return nil }); err != nil {
		j.err = fmt.Errorf("%w. Try another way", err)
	}
}
