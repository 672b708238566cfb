package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"bottega/backend/internal/workspace/workspacetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type fixture struct {
	*workspacetest.Folder
	*Watcher
	t       *testing.T
	batches chan []string
}

func start(t *testing.T, script string) fixture {
	folder := workspacetest.New(t)
	folder.Run(script)
	f := fixture{folder, New(folder.Workspace, folder.Abs("data/markers")), t, make(chan []string, 1000)}
	t.Cleanup(f.Close)
	f.Exclude(f.Abs("data"))
	f.Subscribe(func(paths []string) { f.batches <- paths })
	f.Drain(t.Context())
	return f
}

func (f fixture) wantDrained(script, want string) {
	f.t.Helper()
	f.Run(script)
	if paths, complete := f.Drain(f.t.Context()); !complete || strings.Join(paths, " ") != want {
		f.t.Errorf("after %q: drained %q (complete: %v), want %q", script, paths, complete, want)
	}
}

func (f fixture) awaitReport(path string) {
	f.t.Helper()
	for timeout := time.After(time.Minute); ; {
		select {
		case paths := <-f.batches:
			if slices.Contains(paths, path) {
				return
			}
		case <-timeout:
			f.t.Fatalf("%s was never reported", path)
		}
	}
}

func TestDrainHoldsEveryEarlierChange(t *testing.T) {
	f := start(t, "mkdir -p a/b; touch a/b/c")
	f.wantDrained("true", "")
	f.wantDrained("echo x > a/b/c; touch data/ours", "a/b/c")
	f.wantDrained("chmod +x a/b/c", "a/b/c")
	f.wantDrained("mv a z", "a z")
	f.wantDrained("touch z/b/d", "z/b/d")
	f.Run("mv z a; mkdir -p z/b")
	f.Drain(t.Context())
	f.wantDrained("touch z/b/e a/b/f", "a/b/f z/b/e")
	f.awaitReport("z/b/e")
}

func TestIgnoredFolders(t *testing.T) {
	f := start(t, "git init -q; printf 'out\n*.log\n' > .gitignore; echo private > .git/info/exclude; mkdir private")
	f.wantDrained("mkdir -p out/deep; touch out/a private/a a.log", "a.log out")
	f.Follow(f.Abs("out"))
	f.Drain(t.Context())
	f.wantDrained("touch out/b out/deep/a", "out/b")
	f.wantDrained(": > .gitignore", ".gitignore out")
	f.wantDrained("touch out/deep/b", "out/deep/b")
	f.wantDrained(": > .git/info/exclude", "private")
}

func TestHeadMovesAreReported(t *testing.T) {
	for _, move := range []string{"git commit -q --allow-empty -m two", "git checkout -qb other"} {
		f := start(t, "git init -qb topic/one; git commit -q --allow-empty -m one")
		f.wantDrained(move, "")
		f.awaitReport(headPath)
	}
	f := start(t, "true")
	f.wantDrained("git init -q", "")
	f.awaitReport(headPath)
}

func TestSignalsAreReceived(t *testing.T) {
	f := start(t, "mkdir -p data/signal")
	f.OnSignal(f.Abs("data/signal/changed"), func() { f.batches <- []string{"heard"} })
	f.Drain(t.Context())
	f.wantDrained("echo > data/signal/changed", "")
	f.awaitReport("heard")
}

func TestLostEventsAreReported(t *testing.T) {
	f := start(t, "touch 0 1")
	stalled, resume := make(chan struct{}), make(chan struct{})
	f.request(func() { close(stalled); <-resume })
	<-stalled
	var queueSize int
	_, _ = fmt.Sscan(f.Run("cat /proc/sys/fs/inotify/max_queued_events"), &queueSize)
	for n := range queueSize + 5000 {
		_ = os.Chmod(f.Abs(fmt.Sprint(n%2)), 0o600)
	}
	f.Run("mkdir unseen")
	close(resume)
	if _, complete := f.Drain(t.Context()); complete {
		t.Error("an overflow went unnoticed")
	}
	f.Drain(t.Context())
	f.wantDrained("touch unseen/a", "unseen/a")
}

func TestWhatCannotBeWatchedIsNotTrusted(t *testing.T) {
	f := start(t, "touch file")
	f.request(func() { f.tree.budget = 0 })
	f.Run("mkdir one-too-many")
	noMarkers := New(f.Workspace, filepath.Join(f.Abs("file"), "markers"))
	defer noMarkers.Close()
	for _, watcher := range []*Watcher{f.Watcher, f.Watcher, noMarkers} {
		if _, complete := watcher.Drain(t.Context()); complete {
			t.Error("the watcher claims to have seen everything")
		}
	}
}
