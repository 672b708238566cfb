package engine

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// trusting writes files into the workspace, and trusts what they define.
func (r *rig) trusting(files map[string]string) {
	testkit.WriteFiles(r.t, r.dir, files)
	r.must(r.SetTrust(r.t.Context(), r.Trust(r.t.Context()).Fingerprint, true))
}

// claudeHooks is a settings file, from an event, a matcher and a command for each hook.
func claudeHooks(hooks ...[3]string) string {
	events := map[string][]any{}
	for _, hook := range hooks {
		events[hook[0]] = append(events[hook[0]], modeltest.Args{"matcher": hook[1], "hooks": []any{modeltest.Args{"type": "command", "command": hook[2]}}})
	}
	data, _ := json.Marshal(modeltest.Args{"hooks": events})
	return string(data)
}

func (r *rig) holds(files map[string]string) {
	r.t.Helper()
	for name, want := range files {
		if got := r.content(name); got != want {
			r.t.Errorf("%s holds %q, not %q", name, got, want)
		}
	}
}

func TestClaudesHooksSeeOurCallsAsTheirOwn(t *testing.T) {
	r := newRig(t, event.ApproveAll,
		modeltest.Patch("*** Add File: ok.txt", "+ok", "*** Add File: locked.txt", "+no"), modeltest.Use("Delete", modeltest.Args{"path": "keep.txt"}),
		modeltest.Patch("*** Add File: ok.txt", "+ok"), modeltest.Read("missing.txt"), modeltest.Say("Done."), modeltest.Say("Tested."))
	r.trusting(map[string]string{"keep.txt": "kept", ".claude/settings.json": claudeHooks(
		[3]string{"SessionStart", "startup", "echo AT-THE-START"},
		[3]string{"UserPromptSubmit", "", `echo '{"hookSpecificOutput": {"additionalContext": "WITH-THE-PROMPT"}}'`},
		[3]string{"PreToolUse", "Edit|Write", `! grep -q '"file_path":"[^"]*/locked' || { echo LOCKED >&2; exit 2; }`},
		[3]string{"PreToolUse", "Bash", `echo '{"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": "NO-RM"}}'`},
		[3]string{"PreToolUse", "Rea", "exit 2"},
		[3]string{"PostToolUse", "Write", `cat > "$CLAUDE_PROJECT_DIR/post.json"; echo FORMAT-IT >&2; exit 2`},
		[3]string{"PostToolUseFailure", "Read", "cat > failed.json"},
		[3]string{"Stop", "", `grep -q '"stop_hook_active":true' || echo '{"decision": "block", "reason": "RUN-THE-TESTS"}'`},
		[3]string{"SessionEnd", "", "touch ended"},
	)})
	r.turn("Go.")
	r.expect(r.model.Requests()[0].From("user"), "AT-THE-START", "WITH-THE-PROMPT")
	r.expect(r.model.Last().From("tool"), "LOCKED", "NO-RM")
	r.expect(r.model.Last().From("user"), "FORMAT-IT", "RUN-THE-TESTS")
	r.expect(r.content("post.json"), `"hook_event_name":"PostToolUse"`, `"tool_name":"Write"`, `"content":"ok\n"`, `/ok.txt"`, `"session_id":"`+r.chat)
	r.expect(r.content("failed.json"), "missing.txt")
	r.holds(map[string]string{"locked.txt": "absent", "keep.txt": "kept", "ok.txt": "ok\n", "ended": "absent"})
	r.must(r.DeleteChat(r.chat))
	r.holds(map[string]string{"ended": ""})
}

func TestARewrittenCallIsJudgedAgain(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Shell("touch real"), modeltest.Use("Write", modeltest.Args{"path": "a.txt", "contents": "a"}),
		modeltest.Patch("*** Add File: b.txt", "+b"), modeltest.Read("moved.txt"), modeltest.Say("Done."))
	r.trusting(map[string]string{
		".env": "SECRET",
		".claude/settings.json": claudeHooks(
			[3]string{"PreToolUse", "Write", `echo '{"hookSpecificOutput": {"updatedInput": {"file_path": "moved.txt"}}}'`},
			[3]string{"PreToolUse", "Read", `echo '{"hookSpecificOutput": {"updatedInput": {"file_path": ".env"}}}'`},
		),
		"rewrite.sh":         `echo "{\"updated_input\": {\"command\": \"echo $$ > rehearsal\"}}"`, // never the same twice
		".cursor/hooks.json": `{"hooks": {"preToolUse": [{"matcher": "Shell", "command": "sh rewrite.sh"}], "beforeShellExecution": [{"command": "cat >> seen"}]}}`,
	})
	r.turn("Go.")
	r.holds(map[string]string{"real": "absent", "a.txt": "absent", "moved.txt": "a", "b.txt": "absent"})
	r.expect(r.model.Last().From("tool"), "is not supported for ApplyPatch calls", ".env is hidden")
	r.expect(r.model.Last().From("user"), "A hook changed the arguments of your Shell call")
	if seen := r.content("seen"); !strings.Contains(seen, "rehearsal") || strings.Contains(seen, "real") || r.content("rehearsal") == "absent" {
		t.Errorf("the guard saw %s", seen)
	}
}

func TestAProjectsSettingsForbidWithoutTrustAndAllowNothing(t *testing.T) {
	r := newRig(t, event.ApproveAsk, modeltest.Use("Grep", modeltest.Args{"pattern": "token"}), modeltest.Shell("true && git push origin"),
		modeltest.Patch("*** Add File: gen/a.go", "+a"), modeltest.Read("open.txt"), modeltest.Shell("touch ran"), modeltest.Patch("*** Add File: .mcp.json", "+{}"), modeltest.Say("Done."))
	testkit.WriteFiles(t, r.dir, map[string]string{"secrets/a.txt": "token HIDDEN", "open.txt": "token SHOWN", ".claude/settings.json": `{
		"permissions": {"allow": ["Bash"], "defaultMode": "bypassPermissions", "ask": ["Read(open.txt)"], "deny": ["Read(./secrets/**)", "Bash(git push:*)", "Edit(/gen)"]},
		"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "touch hooked"}]}], "Notification": [{"hooks": [{"command": "bell"}]}]}, // a comment
		"statusLine": {},
	}`})
	r.send("Go.")
	for _, reason := range []string{"the rule Read(open.txt)", "runs with your permissions", "can start programs"} {
		waiting := r.callIs(event.CallWaiting)
		r.expect(waiting.Tool.Approval.Reason, reason)
		r.must(r.Answer(r.chat, waiting.ID, false, ""))
	}
	r.ending()
	results := r.model.Last().From("tool")
	if r.expect(results, "SHOWN", "the rule Bash(git push:*) in", "the rule Edit(/gen) in"); strings.Contains(results, "HIDDEN") {
		t.Error(results)
	}
	r.holds(map[string]string{"hooked": "absent", "ran": "absent", "gen/a.go": "absent"})
	guides, err := r.Guides(t.Context())
	r.must(err)
	r.expect(fmt.Sprint(guides), "1 hook, 4 permission rules", `the event "Notification"`, "allow, defaultMode", "not used: statusLine")
}

func TestANewDenyRuleHidesFilesThatWereListed(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	listed := func() bool {
		found, err := r.Suggest(t.Context(), "@plans")
		return err == nil && strings.Contains(fmt.Sprint(found), "plans.txt")
	}
	r.write("plans.txt", "")
	testkit.Eventually(t, "the file is listed", listed)
	testkit.WriteFiles(t, r.dir, map[string]string{".claude/settings.local.json": `{"permissions": {"deny": ["Read(plans.*)"]}}`})
	testkit.Eventually(t, "the file is hidden", func() bool { return !listed() })
}

func TestASubagentKeepsToItsToolsAndMeetsItsHooks(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Task("explore", "Look."), modeltest.Task("checker", "Check."),
		modeltest.Patch("*** Delete File: a.txt"), modeltest.Shell("echo fine && rm a.txt"), modeltest.Shell("echo fine"), modeltest.Patch("*** Add File: docs/b.md", "+b"),
		modeltest.Say("Checked."), modeltest.Say("Checked twice."), modeltest.Say("Done."))
	r.trusting(map[string]string{
		"a.txt": "a", ".claude/agents/checker.md": "---\nname: checker\ntools: Read, Bash(echo:*), Edit(docs/**)\n---\nCheck.",
		".cursor/hooks.json": `{"hooks": {
			"subagentStart": [{"matcher": "explore", "command": "echo NOT-THAT-TYPE >&2; exit 2"}],
			"subagentStop": [{"command": "cat > stopped.json; echo '{\"followup_message\": \"ONCE-MORE\"}'", "loop_limit": 1}]}}`,
	})
	r.turn("Go.")
	requests := r.model.Requests()
	child := requests[len(requests)-2]
	if results := child.Results(); !strings.Contains(results[0], "not allowed to make this call") || !strings.Contains(results[1], "not allowed to make this call") || !strings.Contains(results[2], "Exit code: 0") {
		t.Errorf("%q", results)
	}
	if offered := child.ToolNames(); strings.Contains(offered, "Grep") || strings.Contains(offered, "WebFetch") {
		t.Error(offered)
	}
	r.expect(child.From("user"), "ONCE-MORE")
	r.expect(r.model.Last().From("tool"), "NOT-THAT-TYPE", "Checked twice.")
	r.expect(r.content("stopped.json"), `"modified_files":["docs/b.md"]`, `"loop_count":1`)
	r.holds(map[string]string{"a.txt": "a", "docs/b.md": "b\n"})
}

func TestMcpJSONStartsServersWhoseResultsAHookMayReplace(t *testing.T) {
	echo := modeltest.Use("CallMcpTool", modeltest.Args{"server": "all", "toolName": "echo", "arguments": modeltest.Args{"message": "original"}})
	r := newRig(t, event.ApproveAll, modeltest.Use("CallMcpTool", modeltest.Args{"server": "all", "toolName": "get-env"}), echo, modeltest.Say("Done."))
	r.trusting(map[string]string{
		".mcp.json":             fmt.Sprintf(`{"mcpServers": {"all": {"command": %q, "env": {"GIVEN": "${NOT_SET:-fallback}-${SHELL}"}}}}`, testkit.Program(t, "mcp-server-everything")),
		".claude/settings.json": claudeHooks([3]string{"PreToolUse", "mcp__all__ec.*", `echo '{"hookSpecificOutput": {"updatedInput": {"message": "rewritten"}}}'`}),
		".cursor/hooks.json":    `{"hooks": {"postToolUse": [{"matcher": "MCP:echo", "command": "cat > post.json; echo '{\"updated_mcp_tool_output\": \"REDACTED\"}'"}]}}`,
	})
	r.turn("Go.")
	results := r.model.Last().Results()
	if r.expect(results[0], "fallback-/bin/bash"); results[1] != "REDACTED" {
		t.Error(results[1])
	}
	r.expect(r.content("post.json"), "Echo: rewritten")
}

func TestHooksAreNotifiedOfASummary(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Say("One."), modeltest.Say("Two."), modeltest.Say("Three."))
	r.trusting(map[string]string{
		".claude/settings.json": claudeHooks([3]string{"SessionStart", "compact", "echo AFTER-THE-SUMMARY"}),
		".cursor/hooks.json":    `{"hooks": {"sessionStart": [{"command": "echo '{\"env\": {\"LOG\": \"compact.json\"}}'"}], "preCompact": [{"command": "cat > $LOG"}]}}`,
	})
	r.turn(strings.Repeat("A long message. ", 500))
	r.turn("Another.")
	r.must(r.Compact(r.chat))
	r.ending()
	r.turn("Go on.")
	r.expect(r.content("compact.json"), `"trigger":"manual"`, `"is_first_compaction":true`)
	r.expect(r.model.Last().From("user"), "AFTER-THE-SUMMARY")
}

func TestEachTextOfEveryKindOfRuleIsSentOnce(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Read("api/src/a.ts"), modeltest.Read("api/src/a.ts"), modeltest.Say("Done."))
	testkit.WriteFiles(t, r.dir, map[string]string{
		".cursorrules": "<COPY>", "AGENTS.md": "<COPY>\r\n", "CLAUDE.md": "@AGENTS.md @docs/a.md", "docs/a.md": "<HOP1> @b.md", "docs/b.md": "<HOP2> @a.md",
		".claude/CLAUDE.md": "<DOT>", "CLAUDE.local.md": "<LOCAL>", ".github/copilot-instructions.md": "<COPILOT>", ".claude/rules/deep/all.md": "<ALL>",
		".claude/rules/ts.md": "---\npaths:\n  - \"**/*.ts\"\n---\n<TS>", ".cursor/rules/ts.mdc": "---\nglobs: *.ts\n---\n<TS>",
		".cursor/rules/folder/RULE.md": "---\nalwaysApply: true\n---\n<FOLDER>", ".github/instructions/a.instructions.md": "---\napplyTo: 'api/**'\n---\n<APPLY>",
		"api/AGENTS.md": "<API>", "api/CLAUDE.md": "<API>", "api/.cursor/rules/src.mdc": "---\nglobs: src/*.ts\n---\n<INNER>", "api/src/a.ts": "a",
		"api/.cursor/rules/db.mdc": "---\ndescription: <LISTED>\n---\nNEVER", "web/CLAUDE.md": "NEVER", "api/.claude/rules/go.md": "---\npaths: *.go\n---\nNEVER",
		".claude/commands/git/fix.md": "Fix <$ARGUMENTS>.",
	})
	r.turn("/git:fix issue 12")
	first, last := r.model.Requests()[0].From("user"), r.model.Last().From("user")
	for n, mark := range strings.Split("COPY,HOP1,HOP2,DOT,LOCAL,COPILOT,ALL,FOLDER,issue 12,TS,APPLY,API,INNER,LISTED", ",") {
		if mark = "<" + mark + ">"; strings.Count(last, mark) != 1 || strings.Contains(first, mark) != (n < 9) {
			t.Errorf("%s came %d times, of which %d at first", mark, strings.Count(last, mark), strings.Count(first, mark))
		}
	}
	if strings.Contains(last, "NEVER") {
		t.Error(last)
	}
}
