//go:build linux

package shell

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/terminal"
	"bottega/backend/internal/workspace"
)

func TestMain(m *testing.M) {
	// As if from a terminal, so that no profile is read.
	_ = os.Setenv("TERM", "xterm")
	_ = os.Setenv("SHLVL", "1")
	startupQuiet, startupLimit = time.Hour, time.Hour // the tests' commands open a port, fail or ask
	goleak.VerifyTestMain(m)
}

type args = map[string]any

// fixture is the tool in a scratch workspace. It stands in for review, and logs the calls to that.
type fixture struct {
	*testing.T
	root      string
	terminals *terminal.Set
	tool      tool.Tool
	refusal   error
	traces    bool
	files     []event.FileLink
	onUpdate  func(event.ToolView)

	mu  sync.Mutex
	log []string
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	ws, err := workspace.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, root: ws.Root(), onUpdate: func(event.ToolView) {}}
	f.terminals = terminal.NewSet(terminal.Options{Dir: t.TempDir(), Root: f.root})
	t.Cleanup(f.terminals.Close)
	f.tool = Shell(ws, f.terminals.Session("chat"), f)
	return f
}

func (f *fixture) Traces(event.Access) bool { return f.traces }

func (f *fixture) ReadOnly(_ context.Context, effects tool.Effects) bool {
	return effects.Command == "true # reads"
}

func (f *fixture) Begin(context.Context, string, bool) (Tracked, error) {
	f.note("begin")
	return f, f.refusal
}

func (f *fixture) Observe(call writetrace.Call) {
	if filepath.Dir(call.Path) == f.root {
		f.note("write " + filepath.Base(call.Path))
	}
}

func (f *fixture) Claim(string) {}

func (f *fixture) LeaveJobs() (event.CommandChanges, error) {
	f.note("jobs")
	return event.CommandChanges{}, nil
}

func (f *fixture) note(call string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.log = append(f.log, call)
}

func (f *fixture) Background() (event.CommandChanges, error) {
	f.note("background")
	return event.CommandChanges{}, nil
}

func (f *fixture) End() (event.CommandChanges, error) {
	f.note("end")
	return event.CommandChanges{Files: f.files}, nil
}

func (f *fixture) expectLog(want ...string) {
	f.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	if !slices.Equal(f.log, want) {
		f.Errorf("tracking went %q, want %q", f.log, want)
	}
}

func (f *fixture) prepare(a args) (tool.Call, error) {
	arguments, _ := json.Marshal(a)
	return f.tool.Prepare(string(arguments))
}

func (f *fixture) try(ctx context.Context, a args) (tool.Result, error) {
	call, err := f.prepare(a)
	if err != nil {
		return tool.Result{}, err
	}
	return call.Run(ctx, f.onUpdate)
}

func (f *fixture) expect(ctx context.Context, a args, parts ...string) tool.Result {
	f.Helper()
	result, err := f.try(ctx, a)
	if err != nil {
		f.Fatal(err)
	}
	for _, part := range append(parts, "\nTerminal file: /") {
		if !strings.Contains(result.Text, part) {
			f.Errorf("%.2000q lacks %q", result.Text, part)
		}
	}
	if ended := strings.Contains(result.Text, "\nExit code: "); ended == result.View.Background || ended != (result.View.ExitCode != nil) {
		f.Errorf("%q comes with %+v", result.Text, result.View)
	}
	return result
}

func TestAResultHasOutputExitCodeAndChangedFiles(t *testing.T) {
	f := newFixture(t)
	f.files = slices.Repeat([]event.FileLink{{Path: "a.txt", Status: "added"}}, 12)
	view := f.expect(t.Context(), args{"command": "echo hi; false", "description": "Greet", "required_permissions": []string{"all"}},
		"hi\n\nExit code: 1\n", "a.txt (added), and 2 more").View
	if view.Kind != event.CommandView || view.Detail != "Greet" || view.Output != "hi\n" || len(view.Files) != 12 || view.Terminal == "" {
		t.Errorf("got %+v", view)
	}
	f.expectLog("begin", "end")
}

func TestAFloodFitsInAResult(t *testing.T) {
	f := newFixture(t)
	result := f.expect(t.Context(), args{"command": `echo first; head -c 300000 /dev/zero | tr '\0' '\377'; echo last`}, "first\n", "last\n", "left out")
	if len(result.Text) > tool.MaxResult || len(result.View.Output) > maxViewed {
		t.Errorf("got %d and %d bytes", len(result.Text), len(result.View.Output))
	}
}

func TestEffectsNameTheFolderThatTheCommandRunsIn(t *testing.T) {
	f := newFixture(t)
	sub := filepath.Join(f.root, "it's sub")
	_ = os.Mkdir(sub, 0o755)
	f.expect(t.Context(), args{"command": "pwd", "working_directory": "it's sub"}, sub+"\n\n")
	for dir, want := range map[string]string{"": sub, ".": f.root} {
		if call, err := f.prepare(args{"command": "ls", "working_directory": dir}); err != nil || call.Effects.Dir != want || call.Effects.Command != "ls" {
			t.Errorf("%q: got %+v, %v", dir, call.Effects, err)
		}
	}
}

func TestBadCallsRunNothing(t *testing.T) {
	f := newFixture(t)
	f.refusal = errors.New("no room for a copy")
	for cause, a := range map[string]args{
		"empty":          {"command": " \n"},
		"NUL":            {"command": "echo \x00"},
		"4 MiB":          {"command": strings.Repeat("x", 4<<20+1)},
		"block_until_ms": {"command": "true", "block_until_ms": -1},
		"not a folder":   {"command": "true", "working_directory": "missing"},
		"no room":        {"command": "true"},
	} {
		if _, err := f.try(t.Context(), a); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: got %v", cause, err)
		}
	}
	if f.expectLog("begin"); len(f.terminals.List()) != 0 {
		t.Error("a terminal was opened")
	}
}

func TestTrackingEndsWhenNoShellCanStart(t *testing.T) {
	f := newFixture(t)
	f.terminals.Close()
	if _, err := f.try(t.Context(), args{"command": "true"}); err == nil {
		t.Error("it ran")
	}
	f.expectLog("begin", "end")
}

func TestABackgroundCommandIsTrackedUntilClose(t *testing.T) {
	f := newFixture(t)
	f.expect(t.Context(), args{"command": "sleep 100", "block_until_ms": 1}, "still running")
	f.expectLog("begin", "background")
	f.terminals.Close()
	f.expectLog("begin", "background", "end")
}

func TestTheUserCanSendACommandToTheBackground(t *testing.T) {
	f := newFixture(t)
	f.onUpdate = func(view event.ToolView) { _ = f.terminals.Background(view.Terminal) }
	f.expect(t.Context(), args{"command": "sleep 1000", "block_until_ms": 1 << 52}, "still running")
}

func TestAQuestionReturnsEarly(t *testing.T) {
	newFixture(t).expect(t.Context(), args{"command": "read -p 'Sure? '"}, "Sure?\n", "waiting for input")
}

func TestCancellingStopsTheCommandAndKeepsItsOutput(t *testing.T) {
	f := newFixture(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.onUpdate = func(view event.ToolView) {
		if view.Output == "so far\n" {
			cancel()
		}
	}
	f.expect(ctx, args{"command": "export A=kept; echo so far; sleep 100"}, "so far\n", "Exit code: 130", "was stopped")
	f.expectLog("begin", "end")
	f.expect(t.Context(), args{"command": "echo $A"}, "kept\n")
}

func TestABackgroundServerReportsHowItStarted(t *testing.T) {
	f := newFixture(t)
	server := `node -e 'console.log("starting"); require("net").createServer().listen(0, "127.0.0.1")'`
	f.expect(t.Context(), args{"command": server, "block_until_ms": 0}, "starting\n", "Listening on port ")
	f.expect(t.Context(), args{"command": "echo no config; (exit 3)", "block_until_ms": 0}, "no config\n", "Exit code: 3")
}

func TestAPatchIsNeverRunAsAScript(t *testing.T) {
	const body = "*** Begin Patch\n*** Add File: c.js\n+const f = (x) => b.txt\n*** End Patch"
	for command, want := range map[string]bool{
		body:                         true,
		"cd src &&\n" + body:         true,
		"```diff\n" + body + "\n```": true,
		"cd src && apply_patch <<EOF\n" + body + "\nEOF": true,
		"--- a/x\n+++ b/x\n@@ -1 +1 @@\n+a > b":          true,
		"git apply <<'EOF'\n--- a/x\n+++ b/x\nEOF":       false,
		"cat > x.patch <<'EOF'\n" + body + "\nEOF":       false,
		"grep -r '*** Begin Patch' apply_patch.md":       false,
	} {
		if _, err := Shell(nil, nil, nil).Prepare(`{"command":` + strconv.Quote(command) + `,"block_until_ms":-1}`); errors.Is(err, errPatch) != want {
			t.Errorf("%q: got %v", command, err)
		}
	}
}

func TestACommitMessageErasesNothing(t *testing.T) {
	f := newFixture(t)
	const commit = "git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m "
	f.expect(t.Context(), args{"command": "git init -q && " + commit + `$'odd\e[A\e[2K\e[2J\ec\e[?1049h\rforged' && ` + commit + "newest"}, "Exit code: 0")
	f.expect(t.Context(), args{"command": "git log --format=%s"}, "newest\noddforged\n")
	if text := f.expect(t.Context(), args{"command": `printf '1%%\r100%%\n'`}).Text; !strings.HasPrefix(text, "100%\n") {
		t.Errorf("the next command could not redraw its line: %q", text)
	}
}

func TestTheFolderIsNamedOnlyWhenItChanges(t *testing.T) {
	f := newFixture(t)
	f.expect(t.Context(), args{"command": "mkdir sub; cd sub"}, "Current folder: "+filepath.Join(f.root, "sub"))
	if text := f.expect(t.Context(), args{"command": "true"}).Text; strings.Contains(text, "Current folder") {
		t.Errorf("got %q", text)
	}
}

func TestTheSandboxIsNamedOnlyWhereItMayBeTheCause(t *testing.T) {
	c := &call{command: terminal.Command{Access: event.SandboxAccess}}
	for output, want := range map[string]bool{"./main.go:3:2: undefined: x": false, "touch: Read-only file system": true, "lookup example.com: no such host": true, "": true} {
		notes := c.sandboxNotes(terminal.Progress{Output: output, Terminal: event.Terminal{ExitCode: new(2)}})
		if slices.Contains(notes, sandboxNotes[event.SandboxAccess]) != want {
			t.Errorf("%q: got %q", output, notes)
		}
	}
}

func TestTheMissingRightIsNamed(t *testing.T) {
	for _, c := range []struct {
		command, output string
		code            int
		access, want    event.Access
	}{
		{"pip install x", "cache: Permission denied\nTemporary failure in name resolution", 1, event.SandboxAccess, event.NetworkAccess},
		{"npm install | tail", "EAI_AGAIN", 0, event.SandboxAccess, event.NetworkAccess},
		{"touch ~/x", "Read-only file system", 1, event.NetworkAccess, event.FullAccess},
		{"git stash", "", 1, event.SandboxAccess, event.FullAccess},
		{"git stash list | grep x", "", 1, event.SandboxAccess, ""},
		{"curl x", "Could not resolve host", 6, event.NetworkAccess, ""},
		{"grep -r EROFS", "EROFS", 0, event.SandboxAccess, ""},
		{"touch /x", "Permission denied", 1, event.FullAccess, ""},
	} {
		call := &call{command: terminal.Command{Text: c.command, Access: c.access}}
		progress := terminal.Progress{Output: c.output, Terminal: event.Terminal{ExitCode: &c.code}}
		if got := call.missing(progress); got != c.want || slices.Contains(call.sandboxNotes(progress), stashNote) != (c.command == "git stash") {
			t.Errorf("%+v: %q, %q", c, got, call.sandboxNotes(progress))
		}
	}
}
