package claudetools

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/config/claudefile"
	"bottega/backend/internal/llm"
)

func TestLimits(t *testing.T) {
	root := t.TempDir()
	edit := func(path string, edit tool.Edit) tool.Effects {
		edit.Path = filepath.Join(root, path)
		return tool.Effects{Writes: []string{edit.Path}, Edits: []tool.Edit{edit}}
	}
	calls := map[string]tool.Effects{
		"Read a":            {Reads: []string{filepath.Join(root, "a")}},
		"Delete a":          edit("a", tool.Edit{Deletes: true}),
		"ApplyPatch delete": edit("a", tool.Edit{Deletes: true}),
		"ApplyPatch add":    edit("a", tool.Edit{Whole: true}),
		"ApplyPatch docs":   edit("docs/a", tool.Edit{}),
		"ApplyPatch type":   {Terminal: "1", Command: "git push"},
		"Shell diff":        {Command: "git diff --stat 2>&1 | git 'diff'"},
		"Shell chain":       {Command: "git diff; echo $(sudo -n /usr/bin/git push)"},
		"Shell redirect":    {Command: "git diff > a"},
		"CallMcpTool db":    {Mcp: &tool.McpUse{Server: "db", Tool: "query"}},
		"CallMcpTool dbx":   {Mcp: &tool.McpUse{Server: "dbx", Tool: "query"}},
		"WebFetch go":       {Web: &tool.WebUse{Site: event.Site{Host: "go.dev"}}},
	}
	// A list with a leading minus is disallowedTools, and is followed by what it stops. Any other is followed by what it lets through.
	for list, want := range map[string]string{
		"Read, Grep, Glob":                    "Read a",
		"Edit":                                "ApplyPatch docs",
		"Write Edit":                          "ApplyPatch add, ApplyPatch docs",
		"Write(docs/**), Delete":              "ApplyPatch docs, Delete a",
		"Bash(git diff:*), mcp__db":           "CallMcpTool db, Shell diff",
		"WebFetch(domain:*.dev), mcp__*":      "CallMcpTool db, CallMcpTool dbx, WebFetch go",
		"Shell, Edit":                         "ApplyPatch delete, ApplyPatch docs, ApplyPatch type, Delete a, Shell chain, Shell diff, Shell redirect",
		"-Write, Edit":                        "ApplyPatch add, ApplyPatch delete, ApplyPatch docs, ApplyPatch type, Delete a",
		"-Delete":                             "ApplyPatch delete, Delete a",
		"-Bash(git push *), mcp__db__query":   "ApplyPatch type, CallMcpTool db, Shell chain",
		"-Bash(rm *), WebFetch(domain:go.io)": "ApplyPatch delete, Delete a",
	} {
		written, denies := strings.CutPrefix(list, "-")
		rules, err := claudefile.ParseRules(written)
		limits := Limits{Root: root, Allowed: rules}
		if denies {
			limits = Limits{Root: root, Denied: rules}
		}
		var got []string
		for call, effects := range calls {
			name, _, _ := strings.Cut(call, " ")
			if passes := limits.Offers(name) && limits.Check(llm.Call{Name: name}, effects) == nil; passes != denies {
				got = append(got, call)
			}
		}
		if slices.Sort(got); strings.Join(got, ", ") != want || err != nil {
			t.Errorf("%s: %q, %v", list, got, err)
		}
	}
}
