//go:build unix

package engine

import (
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func TestAHostedAgentIsComparedAndItsWorkExamined(t *testing.T) {
	r := newHostedRig(t, event.ApproveAll, agentStep{Run: "echo right > a.txt"}, agentStep{Say: "Done."})
	testkit.Sh(t, r.dir, `git init -q; git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m one`)
	r.write("mine.txt", "UNCOMMITTED\n")
	r.model.Add(modeltest.Say("Nothing to do."), modeltest.Say("Checked."))
	candidates, err := r.Compare(t.Context(), event.NewComparison{
		Message: event.Message{Text: "Go."}, Entrants: []string{"agent:other", modeltest.Name}, Command: "test -e a.txt",
	})
	r.must(err)
	r.ending()
	r.ending()
	r.stands("other done passed; scripted done failed")
	r.must(r.FindBugs(t.Context(), candidates[0].Chat, candidates[0].Start))
	r.expect(r.model.Last().From("user"), "<changes>\nFile: a.txt (added)\n@@ -0,0 +1,1 @@\n+right\n</changes>")
}
