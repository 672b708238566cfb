package chat_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/guard/policy"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/store"
	"bottega/internal/testkit"
)

const id = "one"

// script is the work of a second Agent, which has no loop, no model and none of our tools.
type script func(context.Context, chat.Prompt, *chat.Reporter) (string, error)

type scripted struct {
	script
	reporter *chat.Reporter
}

func (scripted) Compose(_ context.Context, _ []llm.Message, message event.Message) (llm.Message, []event.Mention, error) {
	if message.Text == "unreadable" {
		return llm.Message{}, nil, errors.New("the agent cannot read that")
	}
	return llm.Message{Role: llm.User, Text: message.Text}, nil, nil
}

func (a scripted) Run(ctx context.Context, prompt chat.Prompt) (string, error) {
	return a.script(ctx, prompt, a.reporter)
}

func (scripted) Compact(context.Context, chat.Prompt) (bool, error) { return false, nil }

// say streams an answer and records it.
func say(r *chat.Reporter, answer string) (string, error) {
	r.Streamed(llm.Delta{Text: answer})
	return answer, r.Record(llm.Message{Role: llm.Assistant, Text: answer})
}

// echo answers with the history that it was given.
func echo(_ context.Context, prompt chat.Prompt, r *chat.Reporter) (string, error) {
	var texts []string
	for _, message := range prompt.History {
		texts = append(texts, message.Text)
	}
	return say(r, fmt.Sprintf("%d(%s)", prompt.Turn, strings.Join(append(texts, r.TakeNotes()...), " ")))
}

// rig is a Set over a real store, and its Host. Its gate asks about commands, and refuses writes in a mode that only reads.
type rig struct {
	*chat.Set
	t     *testing.T
	store *store.Chats
	ended chan event.Event
	// hooks, if set, answers each run of the hooks.
	hooks func() hooks.Outcome

	mu  sync.Mutex
	seq int64
}

// checkout panics where only our own loop should reach.
type checkout struct {
	chat.Checkout
	*rig
}

func newRig(t *testing.T, dir string, work script) *rig {
	chats, err := store.OpenChats(dir)
	testkit.Must(t, err)
	r := &rig{t: t, store: chats, ended: make(chan event.Event, 10)}
	r.Set = chat.NewSet(chat.Options{Host: r, Store: chats, LockDir: dir, Agent: func(_ string, reporter *chat.Reporter) chat.Agent {
		return scripted{work, reporter}
	}})
	t.Cleanup(func() { r.Close(); testkit.Must(t, chats.Close()) })
	return r
}

func (r *rig) Checkout(string) (chat.Checkout, error)            { return checkout{rig: r}, nil }
func (r *rig) Attended() bool                                    { return true }
func (r *rig) AwaitSetup(context.Context, string, func()) string { return "" }
func (r *rig) Models(string) (chat.Models, error) {
	return chat.Models{}, errors.New("no model is set up")
}

func (r *rig) Tracer() trace.Tracer {
	return trace.Tracer{Store: r.store, Keys: func() []string { return nil }}
}

func (r *rig) Publish(e event.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.seq++; e.Type == event.TurnEnded {
		r.ended <- e
	}
}

func (r *rig) Seq() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.seq
}

func (checkout) Checkpoint(string) (int64, error) { return 7, nil }
func (checkout) TurnEnded(string)                 {}
func (checkout) Warnings() []string               { return nil }

func (c checkout) RunHooks(context.Context, hooks.Session, ...hooks.Step) hooks.Outcome {
	if c.hooks == nil {
		return hooks.Outcome{}
	}
	return c.hooks()
}

func (checkout) Judge(_ context.Context, rights policy.Rights, effects tool.Effects) (verdict policy.Verdict) {
	if len(effects.Writes) > 0 && rights.Mode.ReadOnly() {
		verdict.Refusal = errors.New("this mode only reads")
	} else if effects.Command != "" {
		verdict.Question = &event.Approval{Subject: effects.Command}
	}
	return verdict
}

func (r *rig) send(text string) {
	r.t.Helper()
	testkit.Must(r.t, r.Send(id, event.Message{Text: text}))
}

// ends waits for the turn's end, and checks its answer or else its outcome.
func (r *rig) ends(want string) {
	r.t.Helper()
	if e := <-r.ended; e.Text != want && string(e.Outcome) != want {
		r.t.Fatalf("the turn ended as %s with %q, want %q", e.Outcome, e.Text, want)
	}
}

// waiting gives the item that waits for the user, once one does.
func (r *rig) waiting() (item int) {
	testkit.Eventually(r.t, "a question", func() bool {
		transcript, _ := r.Transcript(id)
		item = 1 + slices.IndexFunc(transcript.Items, func(item event.Item) bool { return item.Tool != nil && item.Tool.Status == event.CallWaiting })
		return item > 0
	})
	return item
}

// shows checks the transcript, in which a card is its name, subject and status.
func (r *rig) shows(want ...string) {
	r.t.Helper()
	transcript, err := r.Transcript(id)
	testkit.Must(r.t, err)
	var got []string
	for _, item := range transcript.Items {
		if call := item.Tool; call != nil {
			item.Text = fmt.Sprintf("%s[%s] %s", call.Name, call.View.Subject, call.Status)
		}
		got = append(got, item.Text)
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("the chat shows\n%q, want\n%q", got, want)
	}
}
