// Package agent runs a model and its tool calls until the model has nothing more to do.
package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/route"
)

// ErrYielded ends a run between two steps, at the host's request.
var ErrYielded = errors.New("the loop has yielded")

// Host is all that the loop needs from its surroundings.
type Host interface {
	// Streamed receives each piece of a reply as it arrives.
	Streamed(llm.Delta)
	// Record keeps a message that has joined the history. An error ends the turn.
	Record(llm.Message) error
	// Compacted stores a compaction of the history, with the request's size before and after.
	Compacted(compaction llm.Compaction, before, after event.ContextUse) error
	// Summarising comes before the first messages of the history are summarised.
	Summarising(ctx context.Context, onDemand bool, use event.ContextUse, messages int)
	// Reminders are what has happened outside the chat since the last request.
	Reminders() []string
	// Begin is called for each of a reply's calls, in order.
	Begin(llm.Call) Progress
	// Polls reports whether a call reads or waits for a running terminal. Repeating such a call does not count as being stuck.
	Polls(tool.Effects) bool
	// Yields is asked after each reply's calls, and ends the run if it is true.
	Yields() bool
}

// Progress follows one tool call. PermitMore and Update alone are called from other goroutines.
type Progress interface {
	// Permit returns nil if the call may run, and otherwise a Rewrite or an error for the model.
	Permit(context.Context, tool.Call) error
	// PermitMore is the tool.Permit of the running call.
	PermitMore(context.Context, tool.Effects) error
	Update(event.ToolView)
	// End returns the result that the model gets.
	End(tool.Result, error) tool.Result
}

// Rewrite is the error that Permit returns to have a call prepared and checked again with different arguments.
type Rewrite struct{ Arguments string }

func (Rewrite) Error() string {
	return "a hook tried to change this call's arguments, which cannot be changed"
}

// Loop is one agent, for one turn: models with tools and a history.
type Loop struct {
	// Models answer the agent, and Side writes summaries.
	Models, Side *route.Chain
	// Tools are all that may be called. Each model is offered those that suit it.
	Tools   []tool.Tool
	History []llm.Message
	Host    Host
	// Role holds a subagent's instructions. A subagent has its own prompt, and sends the user no progress updates.
	Role string

	toolset          toolset
	memo             llm.Memo
	failedCalls      failedCalls
	callsSinceUpdate callsSinceUpdate
	repeats          repeats
	// flaws counts the unusable replies in a row.
	flaws int
}

// Run extends the history until a valid reply calls no tool, and returns that reply's text.
// Every recorded call has a result, even after an error.
func (l *Loop) Run(ctx context.Context) (string, error) {
	l.callsSinceUpdate, l.repeats, l.flaws = 0, repeats{}, 0
	answer := ""
	for ctx.Err() == nil {
		if reminders := slices.Concat(l.Host.Reminders(), l.callsSinceUpdate.reminders(), l.repeats.reminders()); len(reminders) > 0 {
			if err := l.record(llm.Message{Role: llm.User, Text: Remind(reminders)}); err != nil {
				return "", err
			}
		}
		reply, failure := l.ask(ctx)
		if strings.TrimSpace(reply.Text) != "" || len(reply.Calls) > 0 {
			if err := l.record(reply); err != nil {
				return "", err
			}
		}
		if failure != nil {
			return reply.Text, failure
		}
		found := l.problemOf(reply)
		if answer = joined(answer, reply, found); found != (replyProblem{}) {
			if err := l.askAgain(reply, found); err != nil {
				return "", err
			}
			continue
		}
		if l.flaws = 0; len(reply.Calls) == 0 {
			return answer, nil
		}
		if l.Role == "" {
			l.callsSinceUpdate.note(reply)
		}
		if err := cmp.Or(l.answer(ctx, reply.Calls), ctx.Err()); err != nil {
			return "", err
		}
		if l.Host.Yields() {
			return "", ErrYielded
		}
		if err := l.repeats.stuck(); err != nil {
			return "", err
		}
	}
	return "", ctx.Err()
}

func (l *Loop) record(message llm.Message) error {
	l.History = append(l.History, message)
	return l.Host.Record(message)
}
