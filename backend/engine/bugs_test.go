package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func reportBug(path string, line int, code, title string) modeltest.Reply {
	return modeltest.Use("ReportBug", modeltest.Args{"path": path, "line": line, "code": code, "severity": "high", "title": title, "body": "It fails for 0."})
}

// newBugRig has a turn that has added pay/div.py.
func newBugRig(t *testing.T) *rig {
	r := newRig(t, event.ApproveAll, modeltest.Patch("*** Add File: pay/div.py", "+def div(a, b):", "+    return a / b", "+# </changes>"), modeltest.Say("Added."))
	r.turn("A PRIVATE REQUEST")
	return r
}

func findingsOf(t *testing.T, w *Workspace) string {
	findings, err := w.Findings()
	testkit.Must(t, err)
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s%s", f.Path, f.Line, f.Title, map[bool]string{true: " (outdated)"}[f.Outdated]))
	}
	return strings.Join(lines, "; ")
}

func (r *rig) hasFindings(want string) {
	r.t.Helper()
	if got := findingsOf(r.t, r.Workspace); got != want {
		r.t.Fatalf("the findings are %q, not %q", got, want)
	}
}

func TestFindBugsReadsOnlyAndKeepsOnlyRealLines(t *testing.T) {
	r := newBugRig(t)
	testkit.WriteFiles(t, r.dir, map[string]string{
		"REVIEW.md": "\ufeffROOT RULE\r\n", "pay/.cursor/BUGBOT.md": "PAY RULE", "web/.cursor/BUGBOT.md": "WEB RULE", ".env": "KEY=1\n",
	})
	r.model.Add(
		reportBug("pay/div.py", 2, "return a / b", "Unchecked"),
		modeltest.Read("pay/div.py").And(modeltest.Shell("touch made.txt")),
		reportBug("pay/div.py", 40, "return a / b", "Divides by zero").And(reportBug("pay/div.py", 2, "return b / a", "Invented line")).
			And(reportBug("gone.py", 1, "x", "Invented file")).And(reportBug(".env", 1, "KEY=1", "Hidden")),
		modeltest.Say("Checked."), modeltest.Say("Next."))
	r.must(r.FindBugs(t.Context(), r.chat, ""))
	r.hasFindings("pay/div.py:2 Divides by zero")
	asked := r.model.Last()
	r.expect(asked.From("user"), "ROOT RULE", "PAY RULE", "+    return a / b")
	r.expect(strings.Join(asked.Results(), "\n"), "Read pay/div.py first", "you may only read", "no line of pay/div.py", "hidden")
	if said := asked.From("user"); strings.Contains(said, "PRIVATE") || strings.Contains(said, "WEB RULE") || strings.Count(said, "</changes>") != 1 {
		t.Error(said)
	}
	if r.content("made.txt") != "absent" || strings.Contains(asked.ToolNames(), "ApplyPatch") {
		t.Error("it could write, with", asked.ToolNames())
	}
	if plan, err := r.PlanRestore(t.Context(), r.chat, 0); err != nil || len(plan.Files) != 1 {
		t.Errorf("the last turn is no longer the agent's: %+v, %v", plan, err)
	}
	r.ending()
	r.turn("Go on.")
	r.expect(r.model.Last().From("user"), "PRIVATE", "`pay/div.py:2` (high): Divides by zero")
}

func TestAFindingFollowsItsLineAndStaysDismissed(t *testing.T) {
	r := newBugRig(t)
	search := func() {
		r.model.Add(modeltest.Read("pay/div.py"), reportBug("pay/div.py", 2, "return a / b", "Divides by zero"), modeltest.Say("Checked."))
		r.must(r.FindBugs(t.Context(), r.chat, ""))
	}
	search()
	r.write("pay/div.py", "def div(a, b):\n    return b and a / b\n")
	r.hasFindings("pay/div.py:2 Divides by zero (outdated)")
	r.write("pay/div.py", "import os\r\n\r\ndef div(a, b):\r\n\treturn a / b\r\n")
	if got := findingsOf(t, r.openAgain(Options{})); got != "pay/div.py:4 Divides by zero" {
		t.Error("after a restart:", got)
	}
	search()
	r.hasFindings("pay/div.py:4 Divides by zero")
	findings, _ := r.Findings()
	r.must(r.CloseFinding(findings[0].ID, event.FindingDismissed))
	search()
	r.hasFindings("")
	r.expect(r.model.Last().From("user"), "dismissed", "pay/div.py:4: Divides by zero")
	r.must(r.ReopenFinding(findings[0].ID))
	r.hasFindings("pay/div.py:4 Divides by zero")
}

func TestASearchThatIsCutShortKeepsWhatItFound(t *testing.T) {
	r := newBugRig(t)
	r.model.Add(modeltest.Read("pay/div.py"), reportBug("pay/div.py", 2, "return a / b", "First"), modeltest.Fail(400, "no more"))
	testkit.FailsWith(t, r.FindBugs(t.Context(), r.chat, ""), "no more")
	r.hasFindings("pay/div.py:2 First")

	r.model.Add(modeltest.Reply{Text: "Looking", Hold: make(chan struct{})})
	ended := make(chan error)
	go func() { ended <- r.FindBugs(t.Context(), r.chat, "") }()
	r.waitFor(func(e event.Event) bool { return e.Type == event.TextDelta && e.Text == "Looking" })
	r.Stop(r.chat)
	r.must(<-ended)
	r.hasFindings("pay/div.py:2 First")
	if said := r.shown(event.AssistantItem); strings.Contains(said, "no bugs") {
		t.Error(said)
	}
}

func TestFindBugsInABranchFromANewChat(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Say("Checked."), modeltest.Say("Checked."))
	testkit.Sh(t, r.dir, `git init -qb main; git config user.name T; git config user.email t@example.com; echo old > a.txt; git add .; git commit -qm one
		git checkout -qb work; echo committed > a.txt; echo SECRET > .env; git add .; git commit -qm two; echo untracked > b.txt`)
	if err := r.FindBugs(t.Context(), r.chat, ""); !errors.Is(err, ErrNoChanges) {
		t.Error(err)
	}
	testkit.FailsWith(t, r.FindBugs(t.Context(), r.chat, "--nothing"), `no branch or commit named "--nothing"`)
	r.must(r.FindBugs(t.Context(), r.chat, "main"))
	r.expect(r.model.Last().From("user"), "-old\n+committed", "+untracked")
	r.expect(r.shown(event.AssistantItem), "Found no bugs in the changes since main. Not examined: 1 file")
	if strings.Contains(r.model.Last().Body, "SECRET") {
		t.Error("a hidden file was sent")
	}
	id := strings.TrimSpace(testkit.Sh(t, r.dir, "git rev-parse main"))
	r.must(r.FindBugs(t.Context(), r.chat, id))
	r.expect(r.shown(event.AssistantItem), "the changes since commit "+id[:7]+".")
}
