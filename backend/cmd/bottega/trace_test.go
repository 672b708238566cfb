package main

import (
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func TestTraceShowsCallsAndTheirParts(t *testing.T) {
	c := newCLI(t, modeltest.Fail(400, "Retired \x1b[2J"), modeltest.Say("Hello.").Counted(1234, 1000, 7))
	c.env = append(c.env, "BOTTEGA_MODEL=old,new")
	c.run(1, "trace")
	_, progress := c.run(0, "run", "Hi.")
	list, _ := c.run(0, "trace")
	detail, _ := c.run(0, "trace", "--call", "2")
	_, missing := c.run(1, "trace", "--call", "3")
	for text, parts := range map[string][]string{
		progress: {"old failed, so new takes over", "new: 1234 tokens in (1000 cached), 7 out"},
		list:     {"failed: ", "Retired", "fallback", "1234"},
		detail:   {"persistence", "since call 1: 2 kept", c.model.Last().Body, "data: [DONE]"},
		missing:  {"no call 3"},
	} {
		for _, part := range parts {
			if !strings.Contains(text, part) || strings.Contains(text, "\x1b") {
				t.Errorf("want %.80q in:\n%.2000s", part, text)
			}
		}
	}
}

func TestAnInvalidVariableIsWrongUsage(t *testing.T) {
	c := newCLI(t)
	c.env = append(c.env, "BOTTEGA_CONTEXT_TOKENS=lots")
	if _, said := c.run(2, "run", "Hi."); !strings.Contains(said, "BOTTEGA_CONTEXT_TOKENS must be") {
		t.Error(said)
	}
}
