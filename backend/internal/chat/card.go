package chat

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
)

// card is the item of one tool call. It implements agent.Progress.
type card struct {
	turn    *turn
	id      int
	call    llm.Call
	effects tool.Effects
	started time.Time
	denied  bool
	further further
}

func (c *card) change(edit func(*event.ToolCall)) {
	c.turn.transcript.change(c.id, func(item *event.Item) {
		item.Tool.Name = c.call.Name
		edit(item.Tool)
	})
}

func (c *card) Permit(ctx context.Context, call tool.Call) error {
	if effects := call.Effects; effects.Command != "" || len(effects.Reads)+len(effects.Writes) == 0 {
		if err := c.turn.storeCall(); err != nil { // only a file tool goes ahead of the record
			return err
		}
	}
	verdict := c.judge(ctx, call)
	err := verdict.Refusal
	if err == nil && verdict.Question != nil {
		err = c.ask(ctx, call.View, verdict.Question)
	}
	if err != nil {
		c.denied = ctx.Err() == nil
		c.Update(call.View)
		return err
	}
	if call.Confine != nil {
		call.Confine(verdict.Access)
		call.View.Access = verdict.Access
	}
	c.turn.touched(call.Effects)
	c.started, c.effects = time.Now(), call.Effects
	c.change(func(shown *event.ToolCall) {
		shown.Status, shown.View, shown.Approval = event.CallRunning, call.View, nil
	})
	if call.Effects.Command == "" {
		return nil
	}
	return c.turn.save() // so that the chat shows which command was running, should we be killed
}

func (c *card) ask(ctx context.Context, view event.ToolView, question *event.Approval) error {
	if !c.turn.Host.Attended() && view.Kind == event.ModeView {
		return errors.New("this switch needs the user's approval, and nobody is there to give it. Go on in the present mode, and say what is left to do; the user can choose another with --mode")
	}
	if !c.turn.Host.Attended() {
		why := strings.TrimSuffix(question.Reason+". "+question.Detail, ". ")
		return fmt.Errorf("this call needs the user's approval, and nobody is there to give it. %s. "+
			"Go on without it, and say what is left to do; the user can allow it in the window, or with --approve", why)
	}
	answer, err := c.await(ctx, view, question)
	if err != nil {
		return err
	}
	return answer.err()
}

// await shows the call as waiting, on a question or else on the form in its view, until the user has answered.
func (c *card) await(ctx context.Context, view event.ToolView, question *event.Approval) (verdict, error) {
	answered := c.turn.approvals.expect(c.id, question)
	defer c.turn.approvals.forget(c.id)
	c.change(func(shown *event.ToolCall) {
		shown.Status, shown.View, shown.Approval = event.CallWaiting, view, question
	})
	if err := c.turn.save(); err != nil {
		return verdict{}, err
	}
	c.turn.Host.Publish(event.Event{Type: event.ChatsChanged})
	defer func() { // a question may be withdrawn while its call runs on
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

func (c *card) Update(view event.ToolView) {
	var started bool
	c.change(func(shown *event.ToolCall) {
		started = view.Agent != nil && view.Agent.Chat != "" && shown.View.Agent.Chat == ""
		shown.View = view
	})
	if started {
		_ = c.turn.save() // so that its transcript can be found, should we be killed; the next save reports a fault
	}
}

func (c *card) End(result tool.Result, err error) {
	c.change(func(shown *event.ToolCall) {
		shown.Status, shown.Approval = event.CallDone, nil
		if result.View.Kind != "" {
			shown.View = result.View
		}
		if !c.started.IsZero() {
			shown.DurationMS = time.Since(c.started).Milliseconds()
		}
		switch {
		case c.denied || c.further.caused(err):
			shown.Status, shown.Error = event.CallDenied, err.Error()
		case errors.Is(err, context.Canceled) || (c.turn.ctx.Err() != nil && shown.View.Kind == event.CommandView):
			shown.Status = event.CallStopped
		case err != nil:
			shown.Status, shown.Error = event.CallFailed, err.Error()
		}
	})
	if err == nil && !c.started.IsZero() {
		c.afterHooks(result)
	}
}
