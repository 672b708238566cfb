package engine

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func TestBadCallsGetErrorsAndTheTurnContinues(t *testing.T) {
	bad := modeltest.Reply{Calls: []modeltest.Call{{Name: "Teleport"}, {Name: "Read", Arguments: `{"path": `}, {Name: "Read", Arguments: "{}"}}}
	r := newRig(t, event.ApproveAll, bad.And(modeltest.Patch("*** Add File: a.txt", "+a")))
	r.turn("Go.")
	for n, cause := range []string{"no tool named", "not valid JSON", `"path" is missing`} {
		r.expect(r.model.Last().Results()[n], "Error: ", cause)
	}
	r.expect(r.content("a.txt"), "a\n")
}

func TestStopWorksAtAnyMomentAndLeavesAUsableChat(t *testing.T) {
	touch := modeltest.Patch("*** Add File: late.txt", "+x")
	for name, c := range map[string]struct {
		approve event.Approve
		reply   modeltest.Reply
		reached func(event.Event) bool
	}{
		"streaming": {event.ApproveAll, modeltest.Reply{Text: "Half", Hold: make(chan struct{})}.And(touch), func(e event.Event) bool { return e.Type == event.TextDelta }},
		"asking":    {event.ApproveAsk, modeltest.Shell("touch late.txt").And(touch), func(e event.Event) bool { return e.Item != nil && e.Item.Tool != nil && e.Item.Tool.Approval != nil }},
		"running":   {event.ApproveAll, modeltest.Shell("echo begun; sleep 600").And(touch), func(e event.Event) bool { return e.Item != nil && e.Item.Tool != nil && e.Item.Tool.View.Output != "" }},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.approve, c.reply)
			r.send("Go.")
			r.waitFor(c.reached)
			r.Stop(r.chat)
			if outcome := r.ending().Outcome; outcome != event.TurnStopped || r.content("late.txt") != "absent" {
				t.Errorf("%s, with late.txt %s", outcome, r.content("late.txt"))
			}
			for _, item := range r.items() {
				if item.Tool != nil && item.Tool.Status != event.CallStopped {
					t.Errorf("a call is left %s", item.Tool.Status)
				}
			}
			r.turn("Again.") // the scripted model refuses a call without a result
		})
	}
}

func TestEventsAddUpToTheStoredTranscript(t *testing.T) {
	r := newRig(t, event.ApproveAll,
		modeltest.Say("One two three.").And(modeltest.Shell("echo hi")).And(modeltest.Read("missing")),
		modeltest.Reply{Raw: `data: {"choices":[{"delta":{"content":"void","tool_calls":[{"function":{"name":"Read"}}]}}]}` + "\n\n"},
		modeltest.Say("The end."))
	r.turn("Go.")
	var rebuilt []event.Item
	r.mu.Lock() // further events follow the turn's end
	events := r.events[:r.read]
	r.mu.Unlock()
	for n, e := range events {
		switch {
		case e.Seq != int64(n+1):
			t.Fatalf("event %d has the number %d", n+1, e.Seq)
		case e.Type == event.TextDelta:
			rebuilt[e.ItemID-1].Text += e.Text
		case e.Item != nil && e.Item.ID > len(rebuilt):
			rebuilt = append(rebuilt, *e.Item)
		case e.Item != nil:
			rebuilt[e.Item.ID-1] = *e.Item
		}
	}
	stored, err := r.openAgain(Options{}).Transcript(r.chat)
	if err != nil || !reflect.DeepEqual(rebuilt, stored.Items) || strings.Contains(fmt.Sprint(stored.Items), "void") {
		t.Errorf("from events: %+v\nstored: %+v, %v", rebuilt, stored.Items, err)
	}
}

func TestTwoProcessesNeverRunOneChat(t *testing.T) {
	hold := make(chan struct{})
	r := newRig(t, event.ApproveAll, modeltest.Reply{Text: "Busy", Hold: hold})
	r.send("Go.")
	other := r.openAgain(Options{})
	_, restoring := other.Restore(t.Context(), r.chat, 1, false)
	for _, err := range []error{other.Send(r.chat, event.Message{Text: "Me too."}), restoring} {
		r.expect(fmt.Sprint(err), "still running")
	}
	close(hold)
	r.ending()
}

func TestResendStopsAtAConflictBeforeChangingAnything(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Patch("*** Add File: a.txt", "+a", "*** Add File: b.txt", "+b"))
	r.turn("First.")
	r.write("b.txt", "b, and mine\n")
	again := event.Message{Text: "Second."}
	r.expect(fmt.Sprint(r.Resend(t.Context(), r.chat, 1, again, false)), "your own edit in b.txt")
	r.expect(r.content("a.txt")+r.items()[0].Text, "a\nFirst.")

	r.must(r.Resend(t.Context(), r.chat, 1, again, true))
	r.ending()
	r.expect(r.content("a.txt")+r.content("b.txt")+r.items()[0].Text, "absentabsentSecond.")
	r.expect(r.model.Last().From("user"), "<workspace>")
}

func TestWhatAJobChangesLaterGoesToReview(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Shell("mkfifo go; (read <go; echo x > late.txt; sleep 600) & echo started"))
	r.turn("Start it.")
	r.write("go", "now\n")
	r.waitFor(func(e event.Event) bool { return slices.Contains(e.Paths, "late.txt") })
	pending, err := r.Pending(t.Context())
	r.must(err)
	r.expect(fmt.Sprint(pending.Files), "late.txt", "& echo started")
}

func TestABarePatchIsTaken(t *testing.T) {
	bare := modeltest.Call{Name: "ApplyPatch", Arguments: "*** Begin Patch\n*** Add File: a.txt\n+bare\n*** End Patch"}
	r := newRig(t, event.ApproveAll, modeltest.Reply{Calls: []modeltest.Call{bare}})
	r.turn("Go.")
	r.expect(r.content("a.txt"), "bare\n")
}

func TestWhatIsTypedAtAPromptGoesToReview(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Shell("true"))
	r.turn("Open a terminal.")
	file := regexp.MustCompile(`Terminal file: (.+)`).FindStringSubmatch(r.model.Last().Results()[0])[1]
	r.model.Add(modeltest.Patch("*** Update File: "+file, "@@", "+echo x > typed.txt"))
	r.send("Type.")
	r.waitFor(func(e event.Event) bool {
		return e.Terminal != nil && strings.Contains(e.Terminal.Command, "typed.txt") && e.Terminal.State == event.TerminalIdle
	})
	pending, err := r.Pending(t.Context())
	r.must(err)
	if len(pending.Files) != 1 || pending.Files[0].Path != "typed.txt" || len(pending.Files[0].Commands) != 1 {
		t.Errorf("%+v", pending)
	}
}
