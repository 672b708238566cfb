package agent

import (
	"errors"
	"fmt"
	"strings"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
)

// maxFlaws is how many unusable replies in a row a model may give.
const maxFlaws = 3

// replyProblem explains why a reply is neither a final answer nor a usable step.
type replyProblem struct {
	// what is shown to the user after the model's name. advice is sent to the model.
	what, advice string
}

var (
	cutCalls = replyProblem{
		what: "was cut off at its output limit, so none of its calls ran",
		advice: "this call did not run, because your reply was cut off at the output limit and its calls may be incomplete. " +
			"Make the calls again with less in each reply, such as a long file in several smaller edits",
	}
	cutText = replyProblem{
		what:   "was cut off at its output limit",
		advice: "Your reply was cut off at the output limit. Continue from the exact place where it ended, and repeat nothing.",
	}
	cutReasoning = replyProblem{
		what:   "used up its output limit before it said anything",
		advice: "Your reply was cut off at the output limit while you were still reasoning. Reason more briefly, then call a tool or answer.",
	}
	emptyReply = replyProblem{
		what:   "gave no answer and called no tool",
		advice: "Your last reply had no text and no tool call. Call a tool to continue, or give the user your answer if the work is done.",
	}
	callAsText = replyProblem{
		what: "wrote a tool call as text, so nothing ran",
		advice: "You wrote a tool call as text, so nothing ran. Make it again as a real tool call. " +
			"If you meant it as an example, put it in a code block and say so after the block.",
	}
)

// problemOf returns the zero value for a valid reply.
func (l *Loop) problemOf(reply llm.Message) replyProblem {
	switch blank := strings.TrimSpace(reply.Text) == ""; {
	case reply.Cut && len(reply.Calls) > 0:
		return cutCalls
	case len(reply.Calls) > 0:
		return replyProblem{}
	case blank && reply.Cut:
		return cutReasoning
	case blank:
		return emptyReply
	case holdsCall(reply.Text, l.Tools):
		return callAsText
	case reply.Cut:
		return cutText
	}
	return replyProblem{}
}

// askAgain tells the model what was wrong with its reply. After too many, the next model takes over or the turn fails.
func (l *Loop) askAgain(reply llm.Message, found replyProblem) error {
	for _, call := range reply.Calls {
		l.Host.Begin(call).End(tool.Result{}, errors.New(found.advice))
		if err := l.record(llm.Message{Role: llm.Tool, CallID: call.ID, Text: "Error: " + found.advice}); err != nil {
			return err
		}
	}
	model, next := l.Models.Current().Name().Model, "Bottega is asking it to continue."
	if l.flaws++; l.flaws >= maxFlaws {
		if !l.Models.StepUp() {
			return fmt.Errorf("%s gave %d unusable replies in a row: it %s. Try again, ask for less at once, or choose another model", model, l.flaws, found.what)
		}
		l.flaws, next = 0, l.Models.Current().Name().Model+" takes over."
	}
	l.Host.Streamed(llm.Delta{Retry: fmt.Sprintf("%s %s. %s", model, found.what, next)})
	if len(reply.Calls) > 0 {
		return nil
	}
	return l.record(llm.Message{Role: llm.User, Text: Remind([]string{found.advice})})
}

// joined is the answer so far, when a reply goes on from one that was cut off.
func joined(begun string, reply llm.Message, found replyProblem) string {
	if len(reply.Calls) > 0 || found == callAsText {
		return ""
	}
	return begun + reply.Text
}
