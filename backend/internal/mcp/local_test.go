//go:build unix

package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
)

func unruly(t *testing.T, args ...string) setting.McpDefinition {
	script, err := filepath.Abs("testdata/unruly.py")
	must(t, err)
	return setting.McpDefinition{Command: "python3", Args: append([]string{script}, args...), Env: map[string]string{"TOKEN": "${env:SECRET}"}}
}

type about struct {
	PID, Child int
	Cwd        string
	Args       []string
	Env        map[string]string
}

func (f *fixture) about() (a about) {
	f.t.Helper()
	if text := f.call("about", `{}`); json.Unmarshal([]byte(text), &a) != nil {
		f.t.Fatal(text)
	}
	return a
}

func lives(pid int) bool {
	state, _ := exec.Command("ps", "-o", "stat=", "-p", fmt.Sprint(pid)).Output()
	return len(state) > 0 && state[0] != 'Z'
}

func TestACrashedServerComesBackAndAllEndsWithTheSet(t *testing.T) {
	t.Parallel()
	f := start(t, unruly(t))
	first := f.about()
	crash := f.call("crash", `{}`)
	expect(t, crash, "Error:", "exited with code 1", "\nout of luck with [hidden]", "may or may not")
	second := f.about()
	if second.PID == first.PID || lives(first.Child) {
		t.Errorf("%d came back as %d, and its child lives: %v", first.PID, second.PID, lives(first.Child))
	}

	process, err := os.FindProcess(second.PID)
	must(t, errors.Join(err, process.Kill()))
	f.until(func(event.McpServer) bool { log, _ := f.Log("it"); return strings.Count(log, "Ready") == 3 }) // with no call
	log, _ := f.Log("it")
	expect(t, log, "Welcome to unruly!", "exited with code 137")

	last := f.about()
	if f.Close(); lives(last.PID) || lives(last.Child) {
		t.Error("a process outlived the set")
	}
}

func TestVariablesReachTheProgram(t *testing.T) {
	t.Parallel()
	root, d := t.TempDir(), unruly(t, "modern", "${workspaceFolder}${/}a b", "${workspaceFolderBasename}", "${unknown}")
	d.EnvFile, d.Cwd = ".env", "sub"
	must(t, os.Mkdir(filepath.Join(root, "sub"), 0o755))
	must(t, os.WriteFile(filepath.Join(root, ".env"), []byte("\ufeff# note\r\nexport A = 1 # one\r\nB=\"two\r\nlines \\\"q\\\"\"\r\nC='$x#y'\r\nD=\r\nTOKEN=lost"), 0o600))
	f := startWith(t, root, d, nil)
	got := f.about()
	expect(t, fmt.Sprintf("%q", got.Args), fmt.Sprintf(`["modern" "%s/a b" %q "${unknown}"]`, root, filepath.Base(root)))
	expect(t, fmt.Sprintf("%q %s", got.Env, got.Cwd), `"A":"1"`, `"B":"two\nlines \"q\""`, `"C":"$x#y"`, `"D":""`, `"TOKEN":"open-sesame"`, "/sub")
	expect(t, f.call("echo", `{"id": 12345678901234567891}`), "12345678901234567891")
}

func TestACallEndsAtItsTimeoutOrAStop(t *testing.T) {
	t.Parallel()
	d := unruly(t)
	d.Timeout = 0.05
	expect(t, start(t, d).call("hang", `{}`), "Error:", "did not respond within 50ms")

	f := start(t, unruly(t))
	before := f.about()
	ctx, stop := context.WithCancel(t.Context())
	_, err := f.Call(ctx, Plan{Server: "it", Tool: "hang", Arguments: map[string]any{}}, Follower{}, func() error { go stop(); return nil })
	if !errors.Is(err, context.Canceled) || f.about().PID != before.PID {
		t.Errorf("the stop gave %v, or cost the server its life", err)
	}
}

func TestAServerThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	for want, d := range map[string]setting.McpDefinition{
		`its program "no-such" was not found`:               {Command: "no-such --flag"},
		"exited with code 3. Its last output:\nno database": {Command: "sh", Args: []string{"-c", "echo no database >&2; exit 3"}},
		"its envFile cannot be read":                        {Command: "sh", EnvFile: "none"},
		"does not exist":                                    {Command: "sh", Cwd: "none"},
		`"url" must be a web address`:                       {URL: "${env:UNSET}/mcp"},
	} {
		f := start(t, d)
		expect(t, f.call("any", `{}`), `Error: the MCP server "it" cannot be used`, want)
		expect(t, fmt.Sprint(f.AwaitDescriptors(t.Context(), f.Dir)), "cannot be used")
	}
}

func TestASilentServerHoldsNothingUp(t *testing.T) {
	t.Parallel()
	f := start(t, setting.McpDefinition{Command: "sleep", Args: []string{"600"}})
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if _, err := f.try(ctx, "any", `{}`, Follower{}); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
	expect(t, fmt.Sprint(f.AwaitDescriptors(ctx, f.Dir)), "still starting")
	if _, found, err := f.Prompt(t.Context(), "usr/bin", "", true); found || err != nil {
		t.Error(found, err)
	}
}
