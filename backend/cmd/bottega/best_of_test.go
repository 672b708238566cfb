package main

import (
	"testing"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func TestBestOfExitsWithTheBestCheck(t *testing.T) {
	c := newCLI(t, modeltest.Say("Nothing to do."), modeltest.Say("Nothing to do."), modeltest.Say("Again."), modeltest.Say("Again."))
	_, stderr := c.run(1, "run", "--best-of", "a,a", "Go.")
	c.expect(stderr, "needs a git repository")
	testkit.Sh(t, c.dir, `git init -q; git -c user.name=T -c user.email=t@example.com commit -q --allow-empty -m one`)
	c.run(2, "run", "--best-of", "a", "Go.")
	c.run(2, "run", "--check", "true", "Go.")
	_, stderr = c.run(2, "run", "--approve", "ask", "--best-of", "a,a", "--check", "make test", "Go.")
	c.expect(stderr, "needs your approval")

	stdout, stderr := c.run(1, "run", "--approve", "all", "--best-of", "a,a", "--check", "echo $((6*7)); false", "Go.")
	testkit.Contains(t, stdout, "## a (2)\nNothing to do.", "    42\n", "check failed", "go-2\n")
	testkit.Contains(t, stderr, "[a (2)]   Shell echo", "no candidate passed the check")
	stdout, _ = c.run(0, "run", "--approve", "all", "--best-of", "a,b", "--check", "true", "--json", "Go.")
	testkit.Contains(t, stdout, `"type":"compared"`, `"check":"passed","answer":"Again."`)
}
