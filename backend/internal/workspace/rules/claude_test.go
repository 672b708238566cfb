package rules

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"bottega/backend/internal/workspace"
	"bottega/internal/testkit"
)

func TestTheFoldersAboveApplyUpToTheRepositorysTop(t *testing.T) {
	f, _ := project(t, map[string]string{
		"AGENTS.md": "Outside the repository", "repo/.git/HEAD": "", "repo/CLAUDE.md": "Top @docs/a.md @../AGENTS.md", "repo/docs/a.md": "",
		"repo/.cursor/rules/web.mdc": "---\nglobs: apps/web/src/**\n---\n", "repo/.cursor/rules/root.mdc": "---\nglobs: src/**\n---\n",
		"repo/.claude/skills/ship/SKILL.md": "---\ndescription: Ship\n---\n", "repo/.mcp.json": "{}", "repo/apps/web/AGENTS.md": "Own",
	})
	f.Run("ln -s ../../AGENTS.md repo/apps/AGENTS.md; mkdir repo/.agents; ln -s ../.. repo/.agents/skills")
	ws, err := workspace.Open(f.Abs("repo/apps/web"))
	testkit.Must(t, err)
	library := Open(ws, os.Getenv("HOME"))
	all := library.Rules()
	top, _ := Named(all, "CLAUDE.md")
	web, _ := Named(all, "web")
	root, _ := Named(all, "root")
	if included := library.Includes(&top); len(all) != 5 || len(included) != 1 || !web.Matches("src/a.ts") || root.Matches("src/a.ts") {
		t.Errorf("%+v includes %q", all, included)
	}
	expect(t, problems(append(append(all, top), library.Unread()...)), "apps/AGENTS.md (not used): it leads outside", "@../AGENTS.md is left out", ".mcp.json (not used)")
	if readable := library.Readable(); !workspace.WithinAny(readable, f.Abs("repo/.claude/skills/ship/SKILL.md")) || workspace.WithinAny(readable, f.Abs("repo/docs/a.md")) {
		t.Error(readable)
	}
}

func TestArgumentsTakeTheirPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"All: $ARGUMENTS.":                                `All: 12 "two words".`,
		"$1, then $2, not $3":                             "12, then two words, not $3",
		"$0, then $1 or $ARGUMENTS[1]$ARGUMENTS[7]":       "12, then two words or two words",
		"---\narguments: [issue, why]\n---\n$why: $issue": "two words: 12",
		`$1.50, \$1, $HOME, awk '{print $1}'`:             `$1.50, \$1, $HOME, awk '{print $1}'`,
		"Status: !`git status`":                           "Status: !`git status`" + inlineCommandNote,
	} {
		_, library := project(t, map[string]string{".claude/commands/git/fix.md": text})
		if command, _ := FindSlashCommand(library.SlashCommands(), "fix"); library.Fill(command, ` 12 "two words"`) != want {
			t.Errorf("%q gave %q", text, library.Fill(command, ` 12 "two words"`))
		}
	}
}

func TestARestrictionIsKeptOrItsFileRefused(t *testing.T) {
	for header, want := range map[string]string{
		"tools: Read, Bash(git diff:*) # few":           "[Read Bash(git diff:*)] [] false 0",
		`tools: ["Read", 'Bash(a, b)']`:                 "[Read Bash(a, b)] [] false 0",
		"tools:\n  - Read\n  - TodoWrite":               "[Read TodoWrite] [] false 0",
		"tools: All tools\ndisallowedTools: Write Edit": "[*] [Write Edit] false 0",
		"permissionMode: plan\nmaxTurns: 3":             "[] [] true 3",
		"tools: Bash(git":                               "line 2 (not used): tools cannot be enforced",
		"tools:\n  write: false":                        "line 2 (not used): tools cannot be enforced",
		"tools: codebase, runCommands":                  "line 2 (not used): subagents have no such tool",
		"maxTurns: few":                                 "line 2 (not used): maxTurns",
		"hooks:\n  PreToolUse:\n    - matcher: Bash":    "line 2 (not used): hooks in front matter",
	} {
		_, library := project(t, map[string]string{".claude/agents/a.md": "---\n" + header + "\n---\nBody"})
		got := problems(library.Subagents())
		for _, agent := range library.Agents() {
			got = fmt.Sprint(agent.Allowed, agent.Denied, agent.ReadOnly, agent.Rounds)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gave %q", header, got)
		}
	}
	_, library := project(t, map[string]string{
		".claude/skills/a/SKILL.md": "---\ndescription: A\ndisallowed-tools: Bash\n---\n", ".claude/commands/b.md": "---\nallowed-tools: Bash\nmodel: opus\n---\nB",
	})
	expect(t, problems(library.Skills()), "line 3 (not used): disallowed-tools")
	expect(t, fmt.Sprint(library.Commands()[0].Skipped), "{2 allowed-tools approves nothing", "{3 model is not supported}")
}
