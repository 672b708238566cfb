package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/store"
)

// turn is one run of the agent loop. Its goroutine owns every field but transcript, approvals, modes and bill;
// its subagents read the others while it waits for them.
type turn struct {
	Options
	set        *Set
	checkout   Checkout
	id         store.Turn
	lock       *flock.Flock
	ctx        context.Context
	cancel     context.CancelFunc
	ended      chan struct{}
	transcript transcript
	approvals  approvals
	// saving keeps an older state of an item from being stored after a newer one.
	saving   sync.Mutex
	briefing briefing

	modes modes
	// subagent is nil in a chat of the user's. slots holds a token for each of its own that is running.
	subagent     *subagent
	slots        chan struct{}
	projectKinds func() []Kind
	// untitled is the first message, while it needs a title from a model.
	untitled string

	models    Models
	bill      *bill
	loop      agent.Loop
	trace     *trace.Turn
	reminders []string
	// unstoredCall stores the record of the last model call, unless that has been done.
	unstoredCall func() error
	// These show the reply that is streaming, or whose calls are yet to run.
	reasoningItem, textItem int
	callItems               []int
}

// work is what a turn does once its history is loaded. It returns the final answer.
type work func(*turn) (string, error)

// equip readies the loop for the turn that t.id names. A subagent's calls are traced in its parent's turn.
func (t *turn) equip() {
	purpose := event.AgentCall
	if sub := t.subagent; sub != nil {
		purpose, t.loop.Role = event.SubagentCall, cmp.Or(sub.kind.Prompt, sub.kind.Description, sub.kind.Name)
	}
	t.trace, t.bill = t.set.tracer.Begin(t.root().id), &bill{}
	t.loop.Models, t.loop.Side = t.chain(purpose, t.models.Agent), t.chain(event.SummaryCall, t.models.Side)
	t.loop.Tools, t.loop.Host = t.tools(), t
	unlisted := brief.Unlisted(t.loop.History)
	for n, offered := range t.loop.Tools {
		t.loop.Tools[n].Unlisted = slices.Contains(unlisted, offered.Spec.Name)
	}
}

// run does the work, and shows and stores how it ended.
func (t *turn) run(do work) (string, error) {
	var answer string
	err := fault.Catch("Bottega's own code", func() (err error) {
		t.equip()
		answer, err = do(t)
		return err
	})
	if _, crashed := errors.AsType[fault.Panic](err); crashed {
		t.dropReply()
		err = fmt.Errorf("%w, which ended this turn. The chat can go on, and the log has the details", err)
	}
	switch outcomeOf(err) {
	case event.TurnStopped:
		t.notice("Stopped.")
	case event.TurnFailed:
		_, paused := errors.AsType[pause](err)
		t.transcript.add(event.Item{Kind: event.ErrorItem, Text: err.Error(), Paused: paused})
	}
	t.endTrace(outcomeOf(err))
	if saving := t.save(); saving != nil && err == nil {
		err = saving
		t.transcript.add(event.Item{Kind: event.ErrorItem, Text: saving.Error()})
	}
	if err != nil {
		return "", err
	}
	return answer, nil
}

func outcomeOf(err error) event.Outcome {
	switch {
	case errors.Is(err, context.Canceled):
		return event.TurnStopped
	case err != nil:
		return event.TurnFailed
	}
	return event.TurnDone
}

func (t *turn) endTrace(outcome event.Outcome) {
	if lost := t.trace.End(outcome); lost != nil {
		t.notice("Note: " + lost.Error())
	}
}

// converse runs the agent until it has answered and nothing follows up.
func (t *turn) converse() (string, error) {
	for loops := 0; ; {
		answer, err := t.loop.Run(t.ctx)
		t.dropReply()
		if failure := t.storeCall(); failure != nil {
			err = failure
		}
		yielded := errors.Is(err, agent.ErrYielded)
		if !yielded {
			if next := t.followUp(loops, err); next != "" {
				t.reminders, loops = append(t.reminders, next), loops+1
				continue
			}
			if err != nil {
				return "", err
			}
			t.conclude(answer)
		}
		if taken, err := t.takeQueue(); err != nil || !taken && !yielded {
			return answer, err
		}
	}
}

func (t *turn) notice(text string) { t.transcript.add(event.Item{Kind: event.NoticeItem, Text: text}) }

func (t *turn) save(messages ...llm.Message) error {
	t.saving.Lock()
	defer t.saving.Unlock()
	if err := t.Store.Append(t.id, messages, t.transcript.takeUnsaved()); err != nil {
		return fmt.Errorf("cannot save the chat: %w", err)
	}
	return nil
}
