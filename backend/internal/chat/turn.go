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
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/guard/policy"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/store"
)

// turn is a running chat, the user's or a subagent's. Its goroutine owns every field but transcript, approvals
// and reporter; its subagents read the others while it waits for them.
type turn struct {
	Options
	checkout Checkout
	id       store.Turn
	role     role
	// root is the chat that the user started: this one, or a subagent's parent.
	root  *conversation
	agent Agent

	lock   *flock.Flock
	ctx    context.Context
	cancel context.CancelFunc
	ended  chan struct{}

	transcript transcript
	approvals  approvals
	reporter   Reporter
	meter      *meter
	// saving keeps an older state of an item from being stored after a newer one.
	saving sync.Mutex
	// history caches the stored history. It is stale once the agent runs.
	history []llm.Message
	resumed bool
	// notes are the hooks' messages for the agent. unshown are their messages for the user from before the transcript was open.
	notes, unshown []string
}

// role is all that differs between a conversation and a subagent.
type role interface {
	rights() policy.Rights
	judge(context.Context, llm.Call, tool.Effects) policy.Verdict
	// opening returns what is stored with a new turn, apart from the message.
	opening(event.Message) (store.Opening, error)
	yields() bool

	// The remaining methods are only for the built-in loop.
	compose(ctx context.Context, source brief.Source, history []llm.Message, message event.Message, reminders []string) (llm.Message, []event.Mention, error)
	configureLoop(*agent.Loop, Models, Scope)
	// kinds are the project's types of subagent that it can start.
	kinds() []Kind
	// nextRequest is called before each request to the model, and returns reminders to add.
	nextRequest() []string
}

func newTurn(options Options, checkout Checkout, chat string, role role, root *conversation) *turn {
	t := &turn{Options: options, checkout: checkout, id: store.Turn{Chat: chat}, role: role, root: root, ended: make(chan struct{})}
	t.transcript.chat, t.transcript.host, t.reporter.turn = chat, options.Host, t
	return t
}

// load reads the chat up to and including a turn, and closes what a killed process left open there.
func (t *turn) load(through int) ([]llm.Message, []event.Item, error) {
	last := store.Turn{Chat: t.id.Chat, Number: through}
	history, err := t.Store.Messages(last)
	if err != nil {
		return nil, nil, err
	}
	items, err := t.Store.Items(t.id.Chat)
	if err != nil {
		return nil, nil, err
	}
	items = slices.DeleteFunc(items, func(item event.Item) bool { return item.Turn > through })
	var repaired []event.Item
	for n := range items {
		if item, changed := settled(items[n]); changed {
			items[n], repaired = item, append(repaired, item)
		}
	}
	missing := agent.MissingResults(history)
	return append(history, missing...), items, t.Store.Append(last, missing, repaired)
}

// begin opens a turn with a message, whose id in the queue is given if it comes from there.
func (t *turn) begin(number int, message event.Message, queued int64) error {
	history, items, err := t.load(number - 1)
	if err != nil {
		return err
	}
	opening, err := t.role.opening(message)
	if err != nil {
		return err
	}
	composed, mentions, err := t.agent.Compose(t.ctx, history, message)
	if err != nil {
		return err
	}
	item := &opening.Item
	item.ID, item.Turn, item.Kind, item.Text, item.Comments = nextID(items), number, event.UserItem, message.Text, message.Comments
	if len(mentions) > 0 || len(message.Uploads) > 0 {
		item.Attached = &event.Attached{Mentions: mentions, Uploads: message.Uploads}
	}
	opening.Message, opening.Queued = composed, queued
	if err := t.Store.Begin(store.Turn{Chat: t.id.Chat, Number: number}, opening); err != nil {
		return fmt.Errorf("cannot save the message: %w", err)
	}
	t.open(number, append(history, composed), items)
	t.transcript.add(*item)
	return nil
}

// reopen goes on with the last turn.
func (t *turn) reopen(last int) error {
	if last == 0 {
		return errors.New("the chat has no turn yet")
	}
	history, items, err := t.load(last)
	if err == nil {
		t.open(last, history, items)
		t.resumed = true
	}
	return err
}

func (t *turn) open(number int, history []llm.Message, items []event.Item) {
	t.id.Number, t.history = number, history
	t.transcript.open(number, items)
	t.Host.Publish(event.Event{Type: event.ChatsChanged})
}

// takePrompt returns the prompt for the agent's next run.
func (t *turn) takePrompt() (prompt Prompt, err error) {
	prompt = Prompt{Turn: t.id.Number, History: t.history, Resumed: t.resumed}
	if t.history, t.resumed = nil, false; prompt.History == nil {
		prompt.History, err = t.Store.Messages(t.id)
	}
	return prompt, err
}

// ask runs the agent once.
func (t *turn) ask() (string, error) {
	prompt, err := t.takePrompt()
	if err != nil {
		return "", err
	}
	defer t.reporter.dropReply()
	return t.agent.Run(t.ctx, prompt)
}

// run does the work of an open turn, and shows and stores how it ended.
func (t *turn) run(work func() (string, error)) (string, error) {
	var answer string
	err := fault.Catch("Bottega's own code", func() (err error) {
		answer, err = work()
		return err
	})
	if _, crashed := errors.AsType[fault.Panic](err); crashed {
		err = fmt.Errorf("%w, which ended this turn. The chat can continue, and the log has the details", err)
	}
	err = cmp.Or(err, t.meter.trace.Flush())
	switch outcomeOf(err) {
	case event.TurnStopped:
		t.notice("Stopped.")
	case event.TurnFailed:
		_, paused := errors.AsType[pause](err)
		t.transcript.add(event.Item{Kind: event.ErrorItem, Text: err.Error(), Paused: paused, SignIn: errors.Is(err, ErrSignIn)})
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
	if lost := t.meter.trace.End(outcome); lost != nil {
		t.notice("Note: " + lost.Error())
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

// remind adds a note to the history, for the agent's next turn.
func (t *turn) remind(note string) error {
	return t.save(llm.Message{Role: llm.User, Text: prompt.Tagged("system_reminder", prompt.Defuse(note))})
}
