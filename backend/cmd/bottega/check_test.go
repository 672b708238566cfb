package main

import (
	"testing"

	"bottega/internal/modeltest"
)

func TestReviewCheckLeavesTheLatestChatTheLatest(t *testing.T) {
	search := []modeltest.Reply{modeltest.Read("f.txt"), modeltest.Use("ReportBug", modeltest.Args{
		"path": "f.txt", "line": 1, "code": "x = 1/0", "severity": "high", "title": "Divides by zero", "body": "It \x1b[2Jalways fails.",
	}), modeltest.Say("Checked.")}
	c := newCLI(t, modeltest.Patch("*** Add File: f.txt", "+x = 1/0"), modeltest.Say("Done."))
	stdout, _ := c.run(0, "review", "check", "--json")
	c.expect(stdout, "[]\n")
	c.run(0, "run", "Divide.")
	c.model.Add(append(search, search...)...)
	stdout, stderr := c.run(0, "review", "check")
	c.expect(stdout, "f.txt:1: high: Divides by zero\n    It [2Jalways fails.\n")
	c.expect(stderr, "Found 1 likely bug in the pending changes.")
	stdout, _ = c.run(0, "review", "check", "--json")
	c.expect(stdout, `[{"path":"f.txt","line":1,"severity":"high","title":"Divides by zero","body":"It \u001b[2Jalways fails."}]`)
	c.model.Add(modeltest.Fail(400, "out of order"))
	_, stderr = c.run(1, "review", "check")
	c.expect(stderr, "out of order")
	c.run(2, "review", "check", "--base", "")
	c.run(0, "restore")
	if c.content() != "" {
		t.Error("restore did not revert the agent's turn")
	}
}
