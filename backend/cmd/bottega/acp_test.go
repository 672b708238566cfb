package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

type object = map[string]any

// frame is a message from the agent. Answers names the method of a response.
type frame struct {
	ID, Params, Result, Error json.RawMessage
	Method, Answers           string
}

// checkFrame is set by the live tests, which have the protocol's schema.
var checkFrame = func(*testing.T, frame) {}

// editor is a client that writes its own JSON, so that it shares no mistake with the library.
type editor struct {
	*cli
	process *exec.Cmd
	in      io.WriteCloser
	out     *json.Decoder
	session string
	// heard is what the agent has sent since the last call began, a message a line.
	heard string
	// choose gives the option for a request for permission, or "" to cancel the turn.
	choose func(request string) string
}

func (c *cli) editor(capabilities object, flags ...string) *editor {
	e := &editor{cli: c, process: c.command(append([]string{"acp"}, flags...)...)}
	e.process.Stdin, e.process.Dir, e.process.Env = nil, c.t.TempDir(), append(c.env, "BOTTEGA_EMBEDDING_MODEL=none")
	e.in, _ = e.process.StdinPipe()
	out, _ := e.process.StdoutPipe()
	e.out = json.NewDecoder(out)
	testkit.Must(c.t, e.process.Start())
	watchdog := time.AfterFunc(2*time.Minute, func() { _ = e.process.Process.Kill() })
	c.t.Cleanup(func() { e.quit(); watchdog.Stop() })
	c.expect(e.call("initialize", object{"protocolVersion": 7, "clientCapabilities": capabilities}), `"protocolVersion":1`)
	return e
}

func (e *editor) quit() {
	if e.process.ProcessState == nil {
		_ = e.in.Close()
		testkit.Must(e.t, e.process.Wait())
	}
}

func (e *editor) send(message object) {
	message["jsonrpc"] = "2.0"
	testkit.Must(e.t, json.NewEncoder(e.in).Encode(message))
}

// call gives the result, or the error.
func (e *editor) call(method string, params object) string {
	e.t.Helper()
	if params["sessionId"] == nil && e.session != "" && method != "session/new" && method != "session/list" {
		params["sessionId"] = e.session
	}
	e.send(object{"id": 1, "method": method, "params": params})
	for e.heard = ""; ; {
		var got frame
		testkit.Must(e.t, e.out.Decode(&got))
		got.Answers = method
		if checkFrame(e.t, got); got.Method == "" {
			return string(got.Result) + string(got.Error)
		}
		if e.heard += string(got.Params) + "\n"; got.Method != "session/request_permission" {
			continue
		}
		outcome := object{"outcome": "selected", "optionId": e.choose(string(got.Params))}
		if outcome["optionId"] == "" {
			e.send(object{"method": "session/cancel", "params": object{"sessionId": e.session}})
			outcome = object{"outcome": "cancelled"}
		}
		e.send(object{"id": got.ID, "result": object{"outcome": outcome}})
	}
}

func (e *editor) open(servers ...object) {
	var opened struct{ SessionID string }
	result := e.call("session/new", object{"cwd": e.dir, "mcpServers": append([]object{}, servers...)})
	testkit.Must(e.t, json.Unmarshal([]byte(result), &opened))
	e.expect(result, `"currentModeId":"agent"`)
	e.session = opened.SessionID
}

func (e *editor) prompt(text string, more ...object) string {
	e.t.Helper()
	return e.call("session/prompt", object{"prompt": append([]object{{"type": "text", "text": text}}, more...)})
}

func TestACPShowsATurnAndReplaysIt(t *testing.T) {
	t.Parallel()
	todos := modeltest.Use("TodoWrite", object{"merge": false, "todos": []object{{"id": "1", "content": "Fix it", "status": "in_progress"}}})
	c := newCLI(t, todos.And(modeltest.Read("f.txt")), modeltest.Patch("*** Update File: f.txt", "@@", "-a", "+A", "*** Add File: new.txt", "+n"),
		modeltest.Shell("echo out; false"), modeltest.Say("Done."))
	c.write("a\nb\n")
	testkit.WriteFiles(t, c.dir, map[string]string{".claude/commands/audit.md": "Audit it.", "my notes.md": "one\nLINKED\n"})
	e := c.editor(object{}, "--approve", "all")
	e.open()
	e.expect(e.prompt("See",
		object{"type": "resource_link", "name": "notes", "uri": "file://" + filepath.ToSlash(c.dir) + "/my%20notes.md#L2:2"},
		object{"type": "resource", "resource": object{"uri": "zed://selection", "text": "EMBEDDED"}}), "end_turn")
	testkit.Contains(t, c.model.Last().From("user"), "LINKED", "EMBEDDED", `@"my notes.md":2-2`)
	shown := []string{
		`"name":"audit"`, `"content":"Fix it"`, `"kind":"read"`, `"oldText":"a\nb\n"`, `"newText":"A\nb\n"`, `"newText":"n\n"`,
		fmt.Sprintf(`"path":%q`, filepath.Join(c.dir, "f.txt")), `out\n`, "Exit code 1", `"text":"Done."`,
	}
	testkit.Contains(t, e.heard, append(shown, "usage_update")...)
	e.expect(e.call("session/set_mode", object{"modeId": "ask"}), "{}")
	e.quit()
	stdout, _ := c.run(0, "review", "list")
	c.expect(stdout, "new.txt")

	again := c.editor(object{})
	again.expect(again.call("session/list", object{"cwd": c.dir}), e.session)
	again.session = e.session
	again.expect(again.call("session/load", object{"cwd": c.dir, "mcpServers": []object{}}), `"currentModeId":"ask"`)
	testkit.Contains(t, again.heard, append(shown, "user_message_chunk")...)
	c.model.Add(modeltest.Use("Delete", object{"path": "f.txt"}), modeltest.Say("I may not."))
	again.expect(again.prompt("Delete it."), "end_turn")
	testkit.Contains(t, again.heard, `"status":"failed"`, "Ask mode is read-only")
	again.expect(again.call("session/close", object{}), "{}")
	again.expect(again.prompt("More."), "-32002")
}

func TestACPAsksTheEditor(t *testing.T) {
	t.Parallel()
	question := modeltest.Use("AskQuestion", object{"questions": []object{{"id": "q", "prompt": "Which?", "options": []object{{"id": "a", "label": "Apples"}, {"id": "b", "label": "Pears"}}}}})
	c := newCLI(t, modeltest.Shell("touch denied"), modeltest.Shell("mkdir always"), modeltest.Shell("mkdir always"), question,
		modeltest.Task("shell", "Make it."), modeltest.Shell("touch by-child"), modeltest.Say("Made."), modeltest.Shell("touch cancelled"), modeltest.Say("Unheard."))
	e := c.editor(object{}, "--approve", "ask")
	e.open()
	choices := [][2]string{{"touch denied", "reject_once"}, {"mkdir always", "allow_always"}, {"Which?", "answer:b"}, {"touch by-child", "allow_once"}, {"touch cancelled", ""}}
	e.choose = func(request string) (option string) {
		e.expect(request, choices[0][0])
		option, choices = choices[0][1], choices[1:]
		return option
	}
	e.expect(e.prompt("Go."), "cancelled")
	testkit.Contains(t, c.model.Last().From("tool"), "the user denied", "Pears", "Made.")
	var made []string
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		made = append(made, entry.Name())
	}
	if strings.Join(made, " ") != "always by-child" || len(choices) > 0 {
		t.Errorf("made %q, and %q were not asked", made, choices)
	}
}

func TestACPUsesTheEditorsMCPServers(t *testing.T) {
	t.Parallel()
	c := newCLI(t, modeltest.Use("CallMcpTool", object{"server": "theirs", "toolName": "get-env"}), modeltest.Say("Done."))
	testkit.WriteFile(t, filepath.Join(c.dir, ".cursor/hooks.json"), `{"hooks": {"stop": [{"command": "touch untrusted"}]}}`)
	e := c.editor(object{"session": object{"notices": object{}}}, "--approve", "all")
	e.open(object{"name": "theirs", "command": testkit.Program(t, "mcp-server-everything"), "args": []string{}, "env": []object{{"name": "GIVEN", "value": "by-the-editor"}}})
	e.expect(e.prompt("Go."), "end_turn")
	c.expect(c.model.Last().From("tool"), "by-the-editor")
	testkit.Contains(t, e.heard, `"sessionUpdate":"notice"`, "disabled until you trust them")
}

func TestACPNamesWhatIsWrongAndContinues(t *testing.T) {
	t.Parallel()
	c := newCLI(t, modeltest.Fail(401, "bad key"), modeltest.Say("Fine."))
	e := c.editor(object{})
	_, _ = io.WriteString(e.in, "not JSON\n")
	for want, params := range map[string]object{
		"must be an absolute path": {"cwd": "shop", "sessionId": "x"},
		"does not exist":           {"cwd": filepath.Join(c.dir, "gone"), "sessionId": "x"},
		"has no session":           {"cwd": c.dir, "sessionId": "../x"},
	} {
		params["mcpServers"] = []object{}
		e.expect(e.call("session/load", params), want)
	}
	e.open()
	e.expect(e.call("session/set_mode", object{"modeId": "yolo"}), "is not a mode")
	e.expect(e.prompt(" "), "the prompt is empty")
	e.expect(e.prompt("See", object{"type": "image", "mimeType": "image/png", "data": "%"}), "not valid base64")
	e.expect(e.prompt("Go."), "bad key")
	e.expect(e.prompt("Again."), "end_turn")
	e.expect(e.prompt("/compact"), "end_turn")
}

func TestACPEndsItsCommandsWhenTheEditorQuits(t *testing.T) {
	t.Parallel()
	c := newCLI(t, modeltest.Shell("trap 'echo ended > f.txt; exit' INT TERM HUP; echo began > f.txt; while :; do sleep .05; done"))
	e := c.editor(object{}, "--approve", "all")
	e.open()
	e.send(object{"id": 2, "method": "session/prompt", "params": object{"sessionId": e.session, "prompt": []object{{"type": "text", "text": "Go."}}}})
	testkit.Eventually(t, "the command runs", func() bool { return c.content() == "began\n" })
	e.quit()
	c.expect(c.content(), "ended")
}
