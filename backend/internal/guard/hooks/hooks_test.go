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
)

func newRunner(t *testing.T, file File) Runner {
	hooks, problems := file.Compile("hooks.json")
	if problems != nil {
		t.Fatal(problems)
	}
	env := func(context.Context) ([]string, error) { return []string{"PATH=" + os.Getenv("PATH")}, nil }
	return Runner{Hooks: hooks, Root: t.TempDir(), Chat: "c1", Model: "m", Environment: env}
}

func one(event Event, definition Definition) File {
	return File{map[Event][]Definition{event: {definition}}}
}

var shellCall = Before(llm.Call{Name: "Shell", Arguments: `{"command":"make"}`}, tool.Effects{Command: "make", Dir: "/w"})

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
	edit, touched := llm.Call{Name: "Edit", Arguments: `{"a":1}`}, tool.Effects{Command: "make", Reads: []string{path}, Writes: []string{path}}
	r.Run(t.Context(), Prompt("hello"))
	r.Run(t.Context(), Before(edit, touched)...)
	r.Run(t.Context(), append(After(edit, touched, tool.Result{Text: "done"}), Stop(event.TurnDone, 0))...)

	log, _ := os.ReadFile(path)
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	want := []string{
		"beforeSubmitPrompt prompt", "preToolUse tool_input", "beforeShellExecution command", "beforeReadFile file_path",
		"afterShellExecution output", "afterFileEdit file_path", "postToolUse tool_output", "stop status",
	}
	if len(lines) != len(want) {
		t.Fatal(lines)
	}
	for n, line := range lines {
		var input fields
		name, field, _ := strings.Cut(want[n], " ")
		if json.Unmarshal([]byte(line), &input) != nil || input["hook_event_name"] != name || input[field] == nil ||
			input["conversation_id"] != "c1" || input["model"] != "m" || input["workspace_roots"] == nil {
			t.Errorf("want %s in %s", want[n], line)
		}
	}
}

func TestFollowUpsEndAtTheLoopLimit(t *testing.T) {
	r := newRunner(t, one(stop, Definition{Command: `echo '{"followup_message": "again"}'`}))
	if r.Run(t.Context(), Stop(event.TurnDone, 4)).FollowUp != "again" || r.Run(t.Context(), Stop(event.TurnDone, 5)).FollowUp != "" {
		t.Error("the default limit is not 5")
	}
}

func TestAHookLeavesNoProcessAndNeedNotRead(t *testing.T) {
	r := newRunner(t, one(beforeSubmitPrompt, Definition{Command: `sleep 600 & echo "{\"user_message\": \"$!\"}"`}))
	pid, err := strconv.Atoi(strings.Join(r.Run(t.Context(), Prompt(strings.Repeat("x", 1<<20))).ForUser, ""))
	if stat, gone := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err != nil || gone == nil && !strings.Contains(string(stat), ") Z ") {
		t.Errorf("%v: %s", err, stat)
	}
}

func TestMistakesAreNamedAndTheRestLoads(t *testing.T) {
	hooks, problems := File{map[Event][]Definition{"onSave": {{Command: "a"}}, stop: {{}, {Command: "b", Matcher: "(?!x)"}}}}.Compile("hooks.json")
	if len(hooks) != 1 || len(problems) != 3 {
		t.Errorf("%+v, %q", hooks, problems)
	}
}
