// Package workspacetest gives tests a real, empty workspace and a shell in it.
package workspacetest

import (
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/internal/workspace"
	"bottega/internal/testkit"
)

// Folder is a workspace that lasts as long as its test.
type Folder struct {
	*workspace.Workspace
	t testing.TB
}

// New makes a workspace, and a home folder whose git config names an author and nothing else.
func New(t testing.TB) *Folder {
	t.Helper()
	home := t.TempDir()
	config := filepath.Join(home, ".gitconfig")
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
	t.Setenv("GIT_CONFIG_GLOBAL", config)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	testkit.WriteFile(t, config, "[user]\nname = Ada\nemail = ada@example.com\n")
	ws, err := workspace.Open(t.TempDir())
	testkit.Must(t, err)
	return &Folder{ws, t}
}

// Run runs a script in the workspace, fails the test if any part of it fails, and returns its trimmed output.
func (f *Folder) Run(script string) string {
	f.t.Helper()
	return strings.TrimSpace(testkit.Sh(f.t, f.Root(), "umask 022\n"+script))
}
