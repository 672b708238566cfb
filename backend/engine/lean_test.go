//go:build unix

package engine

import (
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/chat"
	"bottega/internal/modeltest"
)

func TestToolsWithNoServiceStayOutOfAChatThatBeganWithoutOne(t *testing.T) {
	r := newSerialRig(t, event.ApproveAll)
	r.turn("Hello.")
	tools := r.model.Last().ToolNames()
	if strings.Contains(tools, "Mcp") || strings.Contains(tools, "WebSearch") {
		t.Errorf("offered %s", tools)
	}
	r.addShop().open()
	t.Setenv("BOTTEGA_SEARXNG_URL", "http://searxng.test") // which is never called
	r.expect(r.results(useShop("echo", modeltest.Args{"id": 1}))[0], `{"id":1}`)
	if r.expect(r.notices(), "began with no MCP server", "began with no search service"); r.model.Last().ToolNames() != tools {
		t.Errorf("the tools became %s", r.model.Last().ToolNames())
	}
	r.chat = chat.NewID()
	r.turn("Hello.")
	r.expect(r.model.Last().ToolNames(), "CallMcpTool", "FetchMcpResource", "WebSearch")
}

func TestOnlyTheFirstMessageListsTheProject(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.sh(`mkdir -p src/cart out; touch a.md private.txt src/f{1..9} out/x; echo out > .gitignore; echo private.txt > .cursorignore`)
	r.turn("Hello.")
	r.write("new.txt", "")
	r.turn("Again.")
	r.counts(r.model.Last().From("user"), map[string]int{"<project_files>\nsrc/, ": 1, "a.md": 1, "\nsrc/: cart/, f1, ": 1, "f7, ...": 1, "out/": 0, "private.txt": 0, "new.txt": 0})
}

func TestAnUpdateCoversAllTheCallsOfItsReply(t *testing.T) {
	reply := modeltest.Say("I'll look around.")
	for _, pattern := range strings.Fields("a b c d e f") {
		reply = reply.And(modeltest.Use("Glob", modeltest.Args{"glob_pattern": pattern}))
	}
	r := newRig(t, event.ApproveAll, reply)
	r.turn("Look.")
	r.counts(r.model.Last().From("user"), map[string]int{"no update from you": 0})
}
