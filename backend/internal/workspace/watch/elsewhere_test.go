//go:build !linux

package watch

import (
	"os"
	"slices"
	"sync"
	"testing"

	"bottega/backend/internal/workspace/workspacetest"
	"bottega/internal/testkit"
)

func TestElsewhereAWatchedFolderIsRenamedAndANewOneFollowed(t *testing.T) {
	f := workspacetest.New(t)
	testkit.WriteFile(t, f.Abs("a/b/c"), "")
	w := New(f.Workspace, t.TempDir())
	defer w.Close()
	var heard sync.Map
	w.Subscribe(func(paths []string) {
		for path := range slices.Values(paths) {
			heard.Store(path, true)
		}
	})
	w.Drain(t.Context())
	await := func(path string) {
		testkit.Eventually(t, path, func() bool { _, ok := heard.Load(path); return ok })
	}
	testkit.WriteFile(t, f.Abs("top"), "1")
	await("top")
	testkit.Must(t, os.Rename(f.Abs("a"), f.Abs("z")))
	await("z")
	testkit.Must(t, os.Mkdir(f.Abs("new"), 0o755)) // Wine follows only the folders that are made during a watch
	await("new")
	testkit.WriteFile(t, f.Abs("new/é"), "1")
	await("new/é")
}
