package chat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/llm"
)

// Card shows one tool call, and asks for its permissions. Any goroutine may call PermitMore and Update.
type Card struct {
	turn *turn
	item int
	call llm.Call
	// begun is when the agent reached the call, and started is when it was allowed to run.
	begun, started time.Time
	// hooked is the call as hooks see it. hookAsks is set if a hook requested the user's approval.
	hooked   hooks.Call
	hookAsks bool

	// asking lets the card show one question at a time, and guards refusals.
	asking   sync.Mutex
	refusals []error
}

func (c *Card) change(edit func(*event.ToolCall)) {
	c.turn.transcript.change(c.item, func(item *event.Item) {
		item.Tool.Name = c.call.Name
		edit(item.Tool)
	})
}

func (c *Card) view() event.ToolView {
	shown, _ := c.turn.transcript.last(func(item event.Item) bool { return item.ID == c.item })
	return shown.Tool.View
}

// Permit checks a call with the gate and the hooks, and asks the user if needed.
// If the call may run, it starts the card and returns nil. Otherwise it returns the error for the agent.
func (c *Card) Permit(ctx context.Context, call tool.Call) error {
	if c.hooked.Rewriters != nil {
		c.call.Arguments = call.Arguments
	}
	verdict := c.judge(ctx, call.Effects)
	if err := c.settle(ctx, call.View, verdict.Question, verdict.Refusal); err != nil {
		c.Update(call.View)
		return err
	}
	if call.Confine != nil {
		call.Confine(verdict.Access)
		call.View.Access = verdict.Access
	}
	if verdict.ByRule && verdict.Question == nil && call.ByRule != nil {
		call.ByRule()
	}
	return c.Start(call)
}

// Start shows a call as running. An agent calls it itself only for a call that it does not ask about.
func (c *Card) Start(call tool.Call) error {
	c.started, c.hooked.Effects = time.Now(), call.Effects
	c.change(func(shown *event.ToolCall) {
		shown.Status, shown.View, shown.Approval = event.CallRunning, call.View, nil
	})
	if call.Effects.Command == "" {
		return nil
	}
	return c.turn.save() // Save now, so that after a crash the chat shows which command was running.
}

// PermitMore checks effects that a running call discovers. It skips the hooks, which only see a call's arguments and have already seen these.
func (c *Card) PermitMore(ctx context.Context, effects tool.Effects) error {
	c.asking.Lock()
	defer c.asking.Unlock()
	verdict := c.turn.role.judge(ctx, c.call, effects)
	return c.settle(ctx, c.view(), verdict.Question, verdict.Refusal)
}

// settle asks the user if the gate requires it, and records a refusal by either.
func (c *Card) settle(ctx context.Context, view event.ToolView, question *event.Approval, refusal error) error {
	if refusal == nil && question != nil {
		refusal = c.ask(ctx, view, question)
	}
	if refusal != nil && ctx.Err() == nil {
		c.refusals = append(c.refusals, refusal)
	}
	return refusal
}

func (c *Card) wasRefused(err error) bool {
	c.asking.Lock()
	defer c.asking.Unlock()
	return slices.ContainsFunc(c.refusals, func(refusal error) bool { return errors.Is(err, refusal) })
}

func (c *Card) ask(ctx context.Context, view event.ToolView, question *event.Approval) error {
	if !c.turn.Host.Attended() && view.Kind == event.ModeView {
		return errors.New("this switch needs the user's approval, and nobody is available to give it. Continue in the current mode, and say what is left to do; the user can choose another with --mode")
	}
	if !c.turn.Host.Attended() {
		why := strings.TrimSuffix(question.Reason+". "+question.Detail, ". ")
		if view.Kind == event.CommandView { // otherwise the model would try that next
			why += ". Another try with required_permissions would need approval too"
		}
		return fmt.Errorf("this call needs the user's approval, and nobody is available to give it. %s. "+
			"Continue without it, and say what is left to do; the user can allow it in the window, or with --approve", why)
	}
	answer, err := c.await(ctx, view, question)
	if err != nil {
		return err
	}
	return answer.err()
}

// await shows the call as waiting until the user answers the question, or the form in its view if there is no question.
func (c *Card) await(ctx context.Context, view event.ToolView, question *event.Approval) (verdict, error) {
	answered := c.turn.approvals.expect(c.item, question)
	defer c.turn.approvals.forget(c.item)
	c.change(func(shown *event.ToolCall) {
		shown.Status, shown.View, shown.Approval = event.CallWaiting, view, question
	})
	if err := c.turn.save(); err != nil {
		return verdict{}, err
	}
	c.turn.Host.Publish(event.Event{Type: event.ChatsChanged})
	defer func() { // the question may be withdrawn while the call keeps running
		if c.turn.ctx.Err() == nil {
			c.change(func(shown *event.ToolCall) { shown.Status, shown.Approval = event.CallRunning, nil })
			c.turn.Host.Publish(event.Event{Type: event.ChatsChanged})
		}
	}()
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
		return verdict{}, ctx.Err()
	}
}

// Update shows the call's progress.
func (c *Card) Update(view event.ToolView) {
	var started bool
	c.change(func(shown *event.ToolCall) {
		started = view.Agent != nil && view.Agent.Chat != "" && (shown.View.Agent == nil || shown.View.Agent.Chat == "")
		shown.View = view
	})
	if started {
		_ = c.turn.save() // so that its transcript can be found after a crash; the next save reports any error
	}
}

// End shows and traces the call's result, and returns it with any changes made by hooks.
func (c *Card) End(result tool.Result, err error) tool.Result {
	t, refused := c.turn, c.wasRefused(err)
	t.reporter.closeCards(func(card *Card) bool { return card == c })
	c.change(func(shown *event.ToolCall) {
		shown.Status, shown.Approval = event.CallDone, nil
		if result.View.Kind != "" {
			shown.View = result.View
		}
		if !c.started.IsZero() {
			shown.DurationMS = time.Since(c.started).Milliseconds()
		}
		switch {
		case refused:
			shown.Status, shown.Error = event.CallDenied, err.Error()
		case errors.Is(err, context.Canceled) || (t.ctx.Err() != nil && shown.View.Kind == event.CommandView):
			shown.Status = event.CallStopped
		case err != nil:
			shown.Status, shown.Error = event.CallFailed, err.Error()
		}
	})
	result = c.afterCall(result, err, refused)
	t.meter.trace.Tool(c.call, c.begun, result.Text, err)
	for _, made := range result.ModelCalls {
		request := llm.Request{Messages: []llm.Message{{Role: llm.User, Text: made.Prompt}}}
		t.meter.record(trace.Call{Purpose: made.Purpose, Model: made.Model, Request: request, Exchange: made.Exchange, Profile: made.Profile})
	}
	return result
}
