//go:build e2e && linux

package e2e

import (
	"testing"

	"bottega/internal/modeltest"
)

func TestTwoCandidatesAreComparedAndOneApplied(t *testing.T) {
	p := newProject(t, files{"answer.txt": "none\n"})
	// The path of its worktree tells the second from the first.
	p.model.Branch("/answer-2", modeltest.Shell("echo right > answer.txt"), modeltest.Say("I wrote the right one."))
	p.model.Add(modeltest.Shell("echo wrong > answer.txt"), modeltest.Say("I wrote the wrong one."))
	p.commitAll("main")
	w := p.open()
	w.fill("Message", "Answer.")
	w.clickOn(".model-name")
	w.see(".model-picker", "Run several and compare")
	w.shots("picker-compare")
	w.click("Run several and compare")
	for _, model := range []string{"small", "large"} {
		w.clickOn(".candidate-picker input")
		w.typeText(model)
		w.see(".candidate-picker [aria-selected=true]", model)
		w.press("Enter")
		w.see(".candidate-chips", model)
	}
	w.fill("Check command", "cat answer.txt; grep -q right answer.txt")
	w.shots("run-several")
	w.click("Run")
	w.see(".agent-list", "best of 2", "1 of 2 passes")
	w.see(".compare", "Check failed", "Check passed", "Apply to main")
	w.see(".check-output", "wrong")
	w.audit("compare")
	w.click("large")
	w.see(".compare .diff-list", "right")
	w.see("[role=log]", "I wrote the right one.")
	w.click("Apply to main")
	p.waitForFile("answer.txt", "right\n")
	w.click("Remove the others")
	w.see(".candidates", "Removed", "Applied")
	w.shots("compare-applied")
}
