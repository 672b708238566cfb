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
