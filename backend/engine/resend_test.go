package engine

import (
	"fmt"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func TestAnEditedPlanMessageRunsInPlanMode(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Say("A plan."), modeltest.Say("Built."), modeltest.Patch("*** Add File: a.txt", "+a"), modeltest.Say("Another plan."))
	r.must(r.SetMode(r.chat, event.PlanMode))
	r.turn("Plan it.")
	r.must(r.SetMode(r.chat, event.AgentMode))
	r.turn("Build it.")
	r.must(r.Resend(t.Context(), r.chat, 1, event.Message{Text: "Plan it better."}, false))
	r.ending()
	mode, err := r.Mode(r.chat)
	r.must(err)
	items := r.items()
	r.expect(fmt.Sprintln(mode, items[0].Mode, items[len(items)-1].Plan, r.content("a.txt")), "plan plan true absent")
}

func TestAnEditedMessageKeepsTheNoticesOfEarlierChanges(t *testing.T) {
	r := newRig(t, event.ApproveAll,
		modeltest.Patch("*** Add File: heard.txt", "+a", "*** Add File: unheard.txt", "+b", "*** Add File: kept.txt", "+c"), modeltest.Say("Done."),
		modeltest.Patch("*** Add File: later.txt", "+d", "*** Update File: kept.txt", "+e"), modeltest.Say("Done."))
	reject := func(path string) {
		_, err := r.Reject(t.Context(), []event.Target{{Path: path}}, false)
		r.must(err)
	}
	resend := func(turn int) string {
		r.model.Add(modeltest.Say("Done."))
		r.must(r.Resend(t.Context(), r.chat, turn, event.Message{Text: "Again."}, false))
		r.ending()
		return r.model.Last().Body
	}
	r.turn("First.")
	reject("heard.txt")
	r.turn("Second.")
	reject("unheard.txt")
	reject("later.txt")
	once := map[string]int{"your change to heard.txt": 1, "your change to unheard.txt": 1, "later.txt": 0, "The user restored": 0}
	r.counts(resend(2), once)
	r.counts(resend(2), once)
	r.model.Add(modeltest.Say("Done."))
	r.turn("Third.")
	r.counts(resend(3), once)
	r.counts(resend(1), map[string]int{"The user rejected": 0, "The user restored": 0})
}
