package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func (r *rig) queued() []event.Queued {
	queue, err := r.Queue(r.chat)
	r.must(err)
	return queue
}

func TestAQueuedMessageAnswersNoApprovalAndComesAtTheNextStep(t *testing.T) {
	r := newRig(t, event.ApproveAsk, modeltest.Shell("touch a.txt"), addFile("b.txt"))
	r.send("Go.")
	waiting := r.callIs(event.CallWaiting)
	r.send("yes")
	r.send("TAKEN BACK")
	r.must(r.Unqueue(r.chat, r.queued()[1].ID))
	first := r.queued()[0].ID
	r.must(r.Answer(r.chat, waiting.ID, false, ""))
	r.ending()

	second := r.model.Requests()[1]
	r.expect(fmt.Sprint(second.Messages[len(second.Messages)-1].Content), "<user_query>\nyes")
	r.expect(fmt.Sprint(r.Unqueue(r.chat, first)), "already left")
	if r.content("a.txt") != "absent" || strings.Contains(r.model.Last().Body, "TAKEN BACK") || len(r.queued()) > 0 {
		t.Errorf("a.txt is %q, and the queue %v", r.content("a.txt"), r.queued())
	}
	_, err := r.Restore(t.Context(), r.chat, 2, false) // it has a checkpoint of its own
	r.must(err)
	r.expect(r.content("b.txt"), "absent")
}

func TestAMessageQueuedDuringTheAnswerIsTakenUp(t *testing.T) {
	hold := make(chan struct{})
	r := newRig(t, event.ApproveAll, modeltest.Reply{Text: "First answer", Hold: hold}, modeltest.Say("Second answer"))
	r.send("One.")
	r.send("Two.")
	close(hold)
	r.expect(r.ending().Text, "Second answer")
}

func TestTheQueueOutlivesAStopAFailureAndTheProcess(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Reply{Text: "Half", Hold: make(chan struct{})}, modeltest.Fail(400, "No"))
	r.send("Go.")
	r.waitFor(func(e event.Event) bool { return e.Type == event.TextDelta })
	r.send("KEPT")
	r.Stop(r.chat)
	r.ending()
	r.must(r.Resume(r.chat))
	if r.ending().Outcome != event.TurnFailed {
		t.Fatal("the second try did not fail")
	}
	queue, err := r.openAgain(Options{}).Queue(r.chat)
	if err != nil || len(queue) != 1 {
		t.Fatalf("%v, %v", queue, err)
	}
	r.must(r.SendQueued(r.chat, queue[0].ID))
	r.ending()
	if times := strings.Count(r.model.Last().From("user"), "KEPT"); times != 1 || len(r.queued()) > 0 {
		t.Errorf("it was sent %d times, leaving %v", times, r.queued())
	}
}

func TestAQueuedMessageThatCannotBeDeliveredIsHeld(t *testing.T) {
	hold := make(chan struct{})
	r := newRig(t, event.ApproveAll, modeltest.Reply{Hold: hold}.And(addFile("a.txt")), addFile("b.txt"))
	r.must(os.Mkdir(filepath.Join(r.dir, ".cursor"), 0o755))
	r.write(".cursor/hooks.json", `{"version": 1, "hooks": {"beforeSubmitPrompt": [{"command": "if grep -q REFUSED; then exit 2; fi"}]}}`)
	r.must(r.SetTrust(t.Context(), r.Trust(t.Context()).Fingerprint, true))
	r.send("Go.")
	r.send("REFUSED")
	close(hold)
	r.ending()
	r.expect(r.queued()[0].Problem+r.content("b.txt"), "a hook blocked", "x\n")
}
