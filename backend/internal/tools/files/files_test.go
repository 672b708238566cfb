package files

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/review"
	"bottega/backend/internal/workspace/workspacetest"
	"bottega/internal/testkit"
)

type args map[string]any

// bench is a workspace with the tools of one chat.
type bench struct {
	*workspacetest.Folder
	t *testing.T
	// writer opens a review for the first write.
	writer func() Writer
	hashes map[string]string
	// beforeWrite stands for another program that gets in between placing and writing.
	beforeWrite func()
	terminalLog []string
}

func newBench(t *testing.T, script string) *bench {
	b := &bench{Folder: workspacetest.New(t), t: t, hashes: map[string]string{}, beforeWrite: func() {}}
	b.Run(script)
	b.writer = sync.OnceValue(func() Writer {
		changes, err := review.Open(review.Options{Workspace: b.Workspace, Dir: t.TempDir()})
		testkit.Must(t, err)
		t.Cleanup(func() { _ = changes.Close() })
		return changes.Writer("chat")
	})
	return b
}

func (b *bench) Write(ctx context.Context, edits []review.Edit) error {
	b.beforeWrite()
	return b.writer().Write(ctx, edits)
}

func (b *bench) Mark(path, hash string) { b.hashes[path] = hash }

func (b *bench) Hash(path string) (string, bool) {
	hash, ok := b.hashes[path]
	return hash, ok
}

func (b *bench) Lookup(path string) (id string, users, ok bool) {
	id = strings.TrimSuffix(filepath.Base(path), ".txt")
	return id, id == "user", filepath.Dir(path) == b.Abs("terminals")
}

func (b *bench) Type(id, text string) error {
	b.terminalLog = append(b.terminalLog, id+" typed "+text)
	return nil
}

func (b *bench) End(id string) error {
	b.terminalLog = append(b.terminalLog, id+" ended")
	return nil
}

func (b *bench) prepare(name string, arguments args) (tool.Call, error) {
	tools := map[string]tool.Tool{}
	for _, t := range []tool.Tool{Read(b.Workspace, b, ""), ApplyPatch(b.Workspace, b, b, b), Delete(b.Workspace, b, b), EditNotebook(b.Workspace, b, b),
		Write(b.Workspace, b, b, b), StrReplace(b.Workspace, b, b, b)} {
		tools[t.Spec.Name] = t
	}
	encoded, _ := json.Marshal(arguments)
	return tools[name].Prepare(string(encoded))
}

// call gives a failure as the model would read it.
func (b *bench) call(name string, arguments args) (result tool.Result) {
	b.t.Helper()
	call, err := b.prepare(name, arguments)
	if err == nil {
		result, err = call.Run(b.t.Context(), nil)
	}
	if err != nil {
		result.Text = "Error: " + err.Error()
	}
	if len(result.Text) > tool.MaxResult {
		b.t.Errorf("%s gave %d bytes", name, len(result.Text))
	}
	return result
}

func (b *bench) read(path string) tool.Result { return b.call("Read", args{"path": path}) }

func patchOf(body string) args { return args{"patch": "*** Begin Patch\n" + body + "\n*** End Patch"} }

func (b *bench) patch(body string) tool.Result { return b.call("ApplyPatch", patchOf(body)) }

// expect checks that a result has every part, and is an error only if the first part is "Error:".
func (b *bench) expect(result tool.Result, parts ...string) {
	b.t.Helper()
	ok := strings.HasPrefix(result.Text, "Error:") == (parts[0] == "Error:")
	for _, part := range parts {
		ok = ok && strings.Contains(result.Text, part)
	}
	if !ok {
		b.t.Errorf("want %q in:\n%.2000s", parts, result.Text)
	}
}

func (b *bench) holds(path, want string) {
	b.t.Helper()
	if got, err := os.ReadFile(b.Abs(path)); err != nil || string(got) != want {
		b.t.Errorf("%s holds %q, want %q (%v)", path, got, want, err)
	}
}

func (b *bench) save(path, content string) {
	b.t.Helper()
	if err := os.WriteFile(b.Abs(path), []byte(content), 0o644); err != nil {
		b.t.Fatal(err)
	}
}
