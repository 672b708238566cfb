package sandbox

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/internal/workspace/workspacetest"
	"bottega/internal/testkit"
)

// What the sandbox lets through is tested in the engine, with real shells and real calls.

func newSandbox(t testing.TB) (*Sandbox, *workspacetest.Folder) {
	f := workspacetest.New(t)
	s := New(Options{Workspace: f.Workspace, Scripts: func() []string { return nil }})
	t.Cleanup(s.Close)
	return s, f
}

func expectProblem(t *testing.T, s *Sandbox, part string) {
	t.Helper()
	if _, err := s.Wrap(false, os.Environ()); err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("want %q in %v", part, err)
	}
}

func TestItSaysWhyThereIsNone(t *testing.T) {
	s, f := newSandbox(t)
	t.Setenv("HOME", f.Root())
	expectProblem(t, s, "home folder")

	s, f = newSandbox(t)
	f.Run(`printf '#!/bin/sh\necho no namespaces >&2; exit 1' > bwrap; chmod +x bwrap`)
	t.Setenv("PATH", f.Root())
	expectProblem(t, s, "no namespaces")

	s, _ = newSandbox(t)
	t.Setenv("PATH", t.TempDir())
	expectProblem(t, s, "not installed")
}

func TestWithoutNsenterEachShellHasANetworkOfItsOwn(t *testing.T) {
	testkit.NeedsSandbox(t)
	s, _ := newSandbox(t)
	bwrap, err := exec.LookPath("bwrap")
	only := t.TempDir()
	if err != nil || os.Symlink(bwrap, filepath.Join(only, "bwrap")) != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", only)
	words, err := s.Wrap(false, os.Environ())
	if err != nil {
		t.Fatal(err)
	}
	ours, _ := os.Readlink("/proc/self/ns/net")
	theirs, err := exec.Command(words[0], append(words[1:], "/bin/sh", "-c", "command -p readlink /proc/self/ns/net")...).Output()
	if err != nil || !strings.HasPrefix(string(theirs), "net:") || strings.TrimSpace(string(theirs)) == ours {
		t.Errorf("%q, %v", theirs, err)
	}
}

func TestCloseRemovesTheTemporaryFolder(t *testing.T) {
	testkit.NeedsSandbox(t)
	s, _ := newSandbox(t)
	if err := s.Check(); err != nil {
		t.Fatal(err)
	}
	s.Close()
	if _, err := os.Stat(s.system.temp); err == nil {
		t.Error(s.system.temp, "is still there")
	}
}

// BenchmarkCheck is paid once for a workspace, by its first sandboxed command.
func BenchmarkCheck(b *testing.B) {
	template, _ := newSandbox(b)
	for b.Loop() {
		s := New(template.options)
		if err := s.Check(); err != nil {
			b.Fatal(err)
		}
		s.Close()
	}
}

// BenchmarkEnter is paid for each new shell.
func BenchmarkEnter(b *testing.B) {
	s, _ := newSandbox(b)
	for b.Loop() {
		words, err := s.Wrap(false, os.Environ())
		if err == nil {
			err = try(words)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
