package chat_test

import (
	"context"
	"errors"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/llm"
	"bottega/internal/testkit"
)

func about(subject string, effects tool.Effects) tool.Call {
	return tool.Call{View: event.ToolView{Kind: event.CommandView, Subject: subject}, Effects: effects}
}

func TestAnotherAgentReportsTextCallsPermissionsAndUsage(t *testing.T) {
	t.Parallel()
	r := newRig(t, t.TempDir(), func(ctx context.Context, _ chat.Prompt, r *chat.Reporter) (string, error) {
		r.Streamed(llm.Delta{Reasoning: "Hm."})
		r.Streamed(llm.Delta{Text: "Look"})
		r.Streamed(llm.Delta{Text: "ing."})
		testkit.Must(t, r.Call(llm.Call{ID: "a", Name: "Edit"}).Start(about("", tool.Effects{})))
		for _, call := range []string{"allowed", "denied"} {
			err := r.Call(llm.Call{ID: call, Name: "Bash"}).Permit(ctx, about(call, tool.Effects{Command: call}))
			if call == "denied" {
				testkit.FailsWith(t, err, "not now")
			}
			r.Call(llm.Call{ID: call}).End(tool.Result{}, err)
		}
		r.Call(llm.Call{ID: "a"}).Update(about("filled in later", tool.Effects{}).View)
		r.Call(llm.Call{ID: "a"}).End(tool.Result{}, errors.New("no such file"))
		exchange := &llm.Exchange{Usage: event.Usage{Input: 10, Output: 2}, Cost: new(0.5)}
		testkit.Must(t, r.Usage(trace.Call{Purpose: event.AgentCall, Model: llm.Name{Model: "theirs"}, Exchange: exchange}))
		return say(r, "Done.")
	})
	r.send("go")
	testkit.Must(t, r.Answer(id, r.waiting(), true, ""))
	testkit.Eventually(t, "the second question", func() bool { return r.waiting() == 6 })
	testkit.Must(t, r.Answer(id, 6, false, "not now"))
	r.ends("Done.")
	r.shows("go", "Hm.", "Looking.", "Edit[filled in later] failed", "Bash[allowed] done", "Bash[denied] denied", "Done.")
	testkit.FailsWith(t, r.Answer(id, 6, true, ""), "no longer waiting")
	if calls, err := r.store.Calls(id); err != nil || len(calls) != 1 || calls[0].Model != "theirs" || *calls[0].Cost != 0.5 {
		t.Errorf("the calls are %+v, %v", calls, err)
	}
	if checkpoint, err := r.store.Checkpoint(id, 1); checkpoint != 7 {
		t.Errorf("the checkpoint is %d, %v", checkpoint, err)
	}
}

func TestCardsAreMatchedToCallsByID(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ announced, run, want []string }{
		"out of order":        {[]string{"a", "b"}, []string{"b", "a"}, []string{"T[a] done", "T[b] done"}},
		"one never runs":      {[]string{"a", "b"}, []string{"b"}, []string{"T[] stopped", "T[b] done"}},
		"one is unannounced":  {[]string{"b"}, []string{"a", "b"}, []string{"T[b] done", "T[a] done"}},
		"the ids come late":   {[]string{"", ""}, []string{"a", "b"}, []string{"T[a] done", "T[b] done"}},
		"one id for all":      {[]string{"a", "a"}, []string{"a", "b"}, []string{"T[a] done", "T[b] done"}},
		"an id changes later": {[]string{"x", "b"}, []string{"a", "b"}, []string{"T[a] done", "T[b] done"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, t.TempDir(), func(_ context.Context, _ chat.Prompt, r *chat.Reporter) (string, error) {
				for _, call := range test.announced {
					r.Streamed(llm.Delta{Call: "T", CallID: call})
				}
				reply := llm.Message{Role: llm.Assistant}
				for _, call := range test.run {
					reply.Calls = append(reply.Calls, llm.Call{ID: call, Name: "T"})
				}
				err := r.Record(reply)
				for _, call := range reply.Calls {
					r.Call(call).End(tool.Result{View: about(call.ID, tool.Effects{}).View}, nil)
				}
				return "ok", err
			})
			r.send("go")
			r.ends("ok")
			r.shows(append([]string{"go"}, test.want...)...)
		})
	}
}

func TestAnAgentThatCrashesEndsOnlyItsTurn(t *testing.T) {
	t.Parallel()
	r := newRig(t, t.TempDir(), func(ctx context.Context, prompt chat.Prompt, r *chat.Reporter) (string, error) {
		if prompt.Resumed {
			return echo(ctx, prompt, r)
		}
		testkit.Must(t, r.Call(llm.Call{ID: "a", Name: "Bash"}).Start(about("ls", tool.Effects{})))
		panic("oops")
	})
	r.send("go")
	r.ends(string(event.TurnFailed))
	if transcript, _ := r.Transcript(id); transcript.Items[1].Tool.Status != event.CallStopped || transcript.Items[2].Kind != event.ErrorItem {
		t.Errorf("the chat shows %+v", transcript.Items)
	}
	testkit.Must(t, r.Resume(id))
	r.ends("1(go)")
}
