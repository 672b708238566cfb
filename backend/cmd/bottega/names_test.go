package main

import (
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func TestAFileNameCannotForgeARow(t *testing.T) {
	c := newCLI(t, modeltest.Shell(`echo x > $'a\nmodified\tb\e[2J.txt'`), modeltest.Say("Done."))
	c.run(0, "run", "--approve", "all", "Go.")
	for _, verb := range []string{"list", "diff", "reject"} {
		stdout, _ := c.run(0, "review", verb)
		first, _, _ := strings.Cut(stdout, "\n")
		c.expect(first, `a\nmodified\tb\x1b[2J.txt`)
	}
}
