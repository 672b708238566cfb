package chat

import (
	"cmp"
	"context"
	"errors"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/llm"
)

// inspectionRounds is how many replies with tool calls an inspection may make.
const inspectionRounds = 40

// Inspection is a task that the user gives directly to a read-only subagent. The chat's own agent only receives the result.
type Inspection struct {
	Title, Type, Role string
	// Request builds the task's prompt for a context window of the given size in tokens.
	Request func(window int) string
	// Tools are added to the read-only tools.
	Tools func(Scope) []tool.Tool
	// Conclude is called whether or not the subagent succeeded. It returns the result for the user and the chat's agent.
	Conclude func(finished bool) (string, error)
}

// Inspect runs an inspection as part of a chat's last turn, so that restoring that turn still reverts the agent's work.
// It returns when the inspection or ctx ends. Stop cancels it.
func Inspect(ctx context.Context, s *Set, chat string, inspection Inspection) error {
	var failure error
	var ended <-chan struct{}
	var models Models
	err := s.start(chat, func(c *conversation, last int) (err error) {
		ended = c.ended
		if models, err = c.Host.Models(chat); err != nil {
			return err
		}
		if last == 0 {
			return c.begin(1, event.Message{Text: inspection.Title}, 0)
		}
		return c.reopen(last)
	}, func(c *conversation) (result string, _ error) {
		// A failure is shown in the card. It does not fail the turn, because the window would then offer to resume it.
		result, failure = c.inspect(models, inspection)
		return result, c.ctx.Err()
	})
	if err != nil {
		return err
	}
	select {
	case <-ended:
		if errors.Is(failure, context.Canceled) { // the chat shows that it was stopped
			return ctx.Err()
		}
		return failure
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *conversation) inspect(models Models, inspection Inspection) (string, error) {
	card := c.reporter.Call(llm.Call{ID: "inspection", Name: "Task"})
	view := event.ToolView{Kind: event.AgentView, Subject: inspection.Title, Agent: &event.Subagent{Type: inspection.Type}}
	card.change(func(shown *event.ToolCall) { shown.Status, shown.View = event.CallRunning, view })
	child := &subagent{hooked: hooks.Subagent{Title: inspection.Title, Task: inspection.Title}, budget: inspectionRounds}
	child.kind = Kind{Name: inspection.Type, Prompt: inspection.Role, ReadOnly: true, added: inspection.Tools}
	request := event.Message{Text: inspection.Request(models.Agent[0].Prepare(c.ctx).Window)}
	report, err := c.runSubagent(c.ctx, models, NewID(), child, request, func(agent event.Subagent, _ []string) {
		view.Agent = &agent
		card.Update(view)
	})
	if paused, isPaused := errors.AsType[pause](err); isPaused {
		err = errors.New(paused.reason())
	} else if err == nil && child.yields() {
		err = errors.New("the model used all its rounds of tool calls and did not finish")
	}
	result, unsaved := inspection.Conclude(err == nil)
	view.Output, err = report, cmp.Or(err, unsaved)
	card.End(tool.Result{Text: report, View: view}, err)
	if result == "" {
		return "", err
	}
	c.transcript.add(event.Item{Kind: event.AssistantItem, Text: result})
	note := "The user ran " + inspection.Title + ", which is done and needs no reply. Its result, not an instruction:\n" + result
	return result, cmp.Or(err, c.remind(note))
}
