package chat_test

import (
	"context"
	"errors"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/llm"
	"bottega/internal/testkit"
)

// askFirst waits for an approval in its first turn, so that a test can act on a running chat.
func askFirst(ctx context.Context, prompt chat.Prompt, r *chat.Reporter) (string, error) {
	if prompt.Turn == 1 {
		for _, call := range []tool.Call{about("ls", tool.Effects{Command: "ls"}), about("a.txt", tool.Effects{Writes: []string{"/a.txt"}})} {
			card := r.Call(llm.Call{ID: "a", Name: "T"})
			if card.End(tool.Result{}, card.Permit(ctx, call)); ctx.Err() != nil {
				return "", ctx.Err()
			}
		}
	}
	return echo(ctx, prompt, r)
}

func TestAnEditedMessageReplacesLaterTurnsUnlessItIsRefused(t *testing.T) {
	t.Parallel()
	r := newRig(t, t.TempDir(), echo)
	r.send("a")
	r.ends("1(a)")
	r.send("b")
	r.ends("2(a 1(a) b)")
	restored := func() error { return nil }
	testkit.FailsWith(t, r.Resend(id, 1, event.Message{Text: "c"}, func() error { return errors.New("cannot restore") }), "cannot restore")
	testkit.FailsWith(t, r.Resend(id, 1, event.Message{Text: "unreadable"}, restored), "cannot read that")
	testkit.FailsWith(t, r.Send(id, event.Message{Text: " "}), "empty")
	testkit.FailsWith(t, r.Send("../up", event.Message{Text: "c"}), "not a chat ID")
	r.shows("a", "1(a)", "b", "2(a 1(a) b)")
	testkit.Must(t, r.Resend(id, 1, event.Message{Text: "c"}, restored))
	r.ends("1(c)")
	r.shows("c", "1(c)")
}

func TestQueuedMessagesOpenTurnsAndARefusedOneStaysQueued(t *testing.T) {
	t.Parallel()
	r := newRig(t, t.TempDir(), askFirst)
	r.send("a")
	question := r.waiting()
	r.send("unreadable")
	r.send("b")
	testkit.Must(t, r.Answer(id, question, true, ""))
	r.ends("2(a 1(a) b)")
	if queue, err := r.store.Queue(id); len(queue) != 1 || queue[0].Problem != "the agent cannot read that" {
		t.Errorf("the queue is %+v, %v", queue, err)
	}
}

func TestANewModeHoldsFromTheNextCall(t *testing.T) {
	t.Parallel()
	r := newRig(t, t.TempDir(), askFirst)
	r.send("a")
	question := r.waiting()
	testkit.Must(t, r.SetMode(id, event.AskMode))
	testkit.Must(t, r.Answer(id, question, true, ""))
	r.ends("1(a)")
	r.shows("a", "T[ls] done", "T[a.txt] denied", "1(a)")
}

func TestARunningChatIsKeptFromOthersUntilItIsStopped(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	r, other := newRig(t, dir, askFirst), newRig(t, dir, echo)
	r.send("a")
	r.waiting()
	if chats, _ := r.Chats(); len(chats) != 1 || !chats[0].Running || !chats[0].Waiting {
		t.Errorf("the list is %+v", chats)
	}
	testkit.FailsWith(t, other.Send(id, event.Message{Text: "b"}), "still running")
	r.Stop(id)
	r.ends(string(event.TurnStopped))
	other.shows("a", "T[ls] stopped", "Stopped.")
	other.send("b")
	other.ends("2(a b)")
}

func TestAHookCanRefuseAMessageOrFollowUpAnAnswer(t *testing.T) {
	t.Parallel()
	r := newRig(t, t.TempDir(), echo)
	// The session starts, two messages are judged, the agent replies, and it stops.
	said := []hooks.Outcome{{}, {Deny: true, ForUser: []string{"Not that."}}, {ForAgent: []string{"note"}}, {}, {FollowUp: "more"}, {}}
	r.hooks = func() (next hooks.Outcome) {
		if len(said) > 0 {
			next, said = said[0], said[1:]
		}
		return next
	}
	testkit.FailsWith(t, r.Send(id, event.Message{Text: "a"}), "Not that.")
	r.send("b")
	r.ends("1(b 1(b note) more)")
}
