//go:build unix

package hooks

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
	"bottega/internal/testkit"
)

func newRunner(t *testing.T, file File) Runner {
	source := file.Compile()
	if source.Problems != nil {
		t.Fatal(source.Problems)
	}
	env := func(context.Context) ([]string, error) { return []string{"PATH=" + os.Getenv("PATH")}, nil }
	return Runner{Hooks: source.Hooks, Root: t.TempDir(), Session: Session{Chat: "c1", Turn: 2}, Model: "m", Environment: env}
}

func one(event Event, definition Definition) File {
	return File{map[Event][]Definition{event: {definition}}}
}

var (
	makeCall  = Call{Call: llm.Call{Name: "Shell", Arguments: `{"command":"make","description":"Build"}`}, Effects: tool.Effects{Command: "make", Dir: "/w"}}
	shellCall = makeCall.Before(false)
)

func TestWhatAHookCanSay(t *testing.T) {
	for _, c := range []struct {
		hook Definition
		want string // deny, ask, then the start of what the user and the agent hear
	}{
		{Definition{Command: `echo '{"permission": "allow"}'`}, "false false [] []"},
		{Definition{Command: `echo noise; echo '{"permission": "ask", "user_message": "U"}'`}, "false true [U] []"},
		{Definition{Command: `echo '{"userMessage": "U", "agentMessage": "A"}'`}, "false false [U] [A]"},
		{Definition{Command: `printf '{\n"permission": "deny",\n"agent_message": "A"}'`}, "true false [] [A]"},
		{Definition{Command: "echo why >&2; exit 2"}, "true false [] [why]"},
		{Definition{Command: "exit 2", Matcher: "^rm "}, "false false [] []"},
		{Definition{Command: "echo oh >&2; exit 1"}, "false false [The beforeShellExecution hook `echo oh >&2; exit 1` failed: exit code 1: oh] []"},
		{Definition{Command: "exit 1", FailClosed: true}, "true false [The before"},
		{Definition{Command: "echo yes", FailClosed: true}, "true false [The before"},
		{Definition{Command: `echo '{"permission": "maybe"}'`, FailClosed: true}, "true false [The before"},
		{Definition{Command: "yes", Timeout: 0.05}, "false false [The beforeShellExecution hook `yes` failed: it took longer than 50ms] []"},
	} {
		said := newRunner(t, one(beforeShellExecution, c.hook)).Run(t.Context(), shellCall...)
		if got := fmt.Sprint(said.Deny, said.Ask, said.ForUser, said.ForAgent); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: %s", c.hook.Command, got)
		}
	}
}

func TestEachStepGetsItsInput(t *testing.T) {
	file := File{map[Event][]Definition{}}
	for _, event := range events {
		file.Hooks[event] = []Definition{{Command: "cat >> log"}}
	}
	r := newRunner(t, file)
	path := filepath.Join(r.Root, "log")
	testkit.WriteFile(t, path, "")
	effects := tool.Effects{Command: "make", Reads: []string{path}, Writes: []string{path}, Mcp: &tool.McpUse{Server: "s", Tool: "t"}}
	call, done := Call{Call: llm.Call{Name: "Edit", Arguments: `{"a":1}`}, Effects: effects}, Ending{Outcome: event.TurnDone}
	for _, steps := range [][]Step{
		SessionStart(Startup, event.AgentMode, true), Prompt("hello"), call.Before(false), call.After(tool.Result{Text: "done"}, 0), call.Failed(os.ErrClosed, false, 0),
		Subagent{}.Start(), Subagent{}.Stop(done, nil, 0), Reply("hm", "yes"), Compaction{}.Steps(), Stop(done), SessionEnd(event.TurnDone, false, false, 0),
	} {
		r.Run(t.Context(), steps...)
	}

	log, _ := os.ReadFile(path)
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	want := []string{
		"sessionStart composer_mode", "beforeSubmitPrompt prompt", "preToolUse tool_input", "beforeShellExecution sandbox", "beforeMCPExecution tool_name",
		"beforeReadFile file_path", "afterShellExecution output", "afterMCPExecution result_json", "afterFileEdit edits", "postToolUse tool_output",
		"postToolUseFailure error_message", "subagentStart task", "subagentStop modified_files", "afterAgentThought text", "afterAgentResponse text",
		"preCompact trigger", "stop status", "sessionEnd reason",
	}
	if len(lines) != len(want) || len(want) != len(events) {
		t.Fatal(lines)
	}
	for n, line := range lines {
		var input fields
		name, field, _ := strings.Cut(want[n], " ")
		if json.Unmarshal([]byte(line), &input) != nil || input["hook_event_name"] != name || input[field] == nil ||
			input["conversation_id"] != "c1" || input["generation_id"] != "c1-2" || input["model"] != "m" || input["workspace_roots"] == nil {
			t.Errorf("want %s in %s", want[n], line)
		}
	}
}

func TestFollowUpsEndAtTheLoopLimit(t *testing.T) {
	for limit, most := range map[string]int{"": 5, "2": 2, "null": 100} {
		r := newRunner(t, one(stop, Definition{Command: `echo '{"followup_message": "again"}'`, LoopLimit: json.RawMessage(limit)}))
		goesOn := func(loops int) bool {
			return r.Run(t.Context(), Stop(Ending{Outcome: event.TurnDone, Loops: loops})...).FollowUp == "again"
		}
		if !goesOn(most-1) || goesOn(most) != (limit == "null") {
			t.Errorf("a limit of %q does not allow %d", limit, most)
		}
	}
}

func TestAHookLeavesNoProcessAndNeedNotRead(t *testing.T) {
	r := newRunner(t, one(beforeSubmitPrompt, Definition{Command: `sleep 600 & echo "{\"user_message\": \"$!\"}"`}))
	pid, err := strconv.Atoi(strings.Join(r.Run(t.Context(), Prompt(strings.Repeat("x", 1<<20))...).ForUser, ""))
	if stat, gone := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err != nil || gone == nil && !strings.Contains(string(stat), ") Z ") {
		t.Errorf("%v: %s", err, stat)
	}
}

func TestMistakesAreNamedAndTheRestLoads(t *testing.T) {
	source := File{map[Event][]Definition{"onSave": {{Command: "a"}}, stop: {{}, {Type: "prompt"}, {Command: "b", Matcher: "(?!x)"}}}}.Compile()
	if len(source.Hooks) != 1 || len(source.Problems) != 4 {
		t.Errorf("%+v", source)
	}
}
