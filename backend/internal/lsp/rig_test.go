package lsp

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/config"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/watch"
	"bottega/internal/testkit"
)

// rig is a trusted folder with a real watcher, and no sandbox.
type rig struct {
	*Set
	t  testing.TB
	ws *workspace.Workspace

	mu     sync.Mutex
	config Config
}

type files = map[string]string

type noSandbox struct{}

func (noSandbox) Check() error                            { return errors.New("there is none") }
func (n noSandbox) Wrap(bool, []string) ([]string, error) { return nil, n.Check() }

var need = testkit.Program

func newRig(t testing.TB, content files, users map[string]config.LanguageServer) *rig {
	dir := filepath.Join(t.TempDir(), "a shop #1 é")
	must(t, os.Mkdir(dir, 0o755))
	ws, err := workspace.Open(dir)
	must(t, err)
	r := &rig{t: t, ws: ws, config: Config{Definitions: catalog.With(users), Trusted: true}}
	r.write(content)
	watcher := watch.New(ws, t.TempDir())
	r.Set = NewSet(Options{
		Workspace: ws, Sandbox: noSandbox{}, SyncFiles: watcher.Sync, OnChange: func(event.Type) {},
		Environment: func(context.Context) ([]string, error) { return os.Environ(), nil },
		Config: func() Config {
			r.mu.Lock()
			defer r.mu.Unlock()
			return r.config
		},
	})
	// A loaded machine must not be taken for a hung server.
	r.waits.answer, r.waits.beforeEdit, r.waits.afterEdit = 2*time.Minute, 2*time.Minute, 2*time.Minute
	watcher.Subscribe(r.FilesChanged)
	t.Cleanup(watcher.Close)
	t.Cleanup(r.Close)
	t.Cleanup(func() {
		for _, d := range r.config.Definitions {
			if log := r.Log(d.Name); t.Failed() && log != "" {
				t.Log(log)
			}
		}
	})
	return r
}

func (r *rig) configure(change func(*Config)) {
	r.mu.Lock()
	change(&r.config)
	r.mu.Unlock()
	r.Reconfigure()
}

func (r *rig) write(content files) {
	for name, text := range content {
		must(r.t, os.MkdirAll(filepath.Dir(r.ws.Abs(name)), 0o755))
		must(r.t, os.WriteFile(r.ws.Abs(name), []byte(text), 0o755))
	}
}

func (r *rig) result(name string) Result { return r.Check(r.t.Context(), []string{r.ws.Abs(name)})[0] }

// errorsIn describes a file's errors, or why it was not checked.
func (r *rig) errorsIn(name string) string {
	result := r.result(name)
	if result.Err != nil {
		return "unchecked: " + result.Err.Error()
	}
	return described(errorsAmong(result.Problems))
}

func described(problems []lspapi.Problem) string {
	var lines []string
	for _, p := range problems {
		lines = append(lines, Describe(p))
	}
	return strings.Join(lines, "\n")
}

// edit writes files as a chat's tool would.
func (r *rig) edit(f *Follower, content files) NewErrors {
	var paths []string
	for name := range content {
		paths = append(paths, r.ws.Abs(name))
	}
	f.BeforeEdit(r.t.Context(), paths)
	r.write(content)
	return f.AfterEdit(r.t.Context(), paths)
}

func (r *rig) state(name string) lspapi.LanguageServer {
	servers, err := r.Status(r.t.Context())
	must(r.t, err)
	for _, server := range servers {
		if server.Name == name {
			return server
		}
	}
	r.t.Fatalf("there is no %s", name)
	return lspapi.LanguageServer{}
}

func (r *rig) eventually(what string, holds func() bool) {
	r.t.Helper()
	testkit.Eventually(r.t, what, holds)
}

// expect wants text to hold the parts, or to be empty if there are none.
func (r *rig) expect(text string, parts ...string) {
	r.t.Helper()
	if len(parts) == 0 && text != "" {
		r.t.Errorf("expected nothing, and got:\n%s", text)
	}
	testkit.Contains(r.t, text, parts...)
}

var must = testkit.Must

func at(line, column int) lspapi.Position { return lspapi.Position{Line: line, Column: column} }
