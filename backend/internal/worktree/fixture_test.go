package worktree

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/internal/review"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/worktree/worktreeapi"
	"bottega/internal/testkit"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "Test", "GIT_AUTHOR_EMAIL": "test@example.com", "GIT_COMMITTER_NAME": "Test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

// fixture is a real repository with a real review.
type fixture struct {
	*Set
	t testing.TB
}

// newFixture commits what script makes, and f.txt, which has the numbers 1 to 30.
func newFixture(t testing.TB, script string) *fixture {
	root, err := workspace.Real(t.TempDir())
	testkit.Must(t, err)
	testkit.Sh(t, root, "git init -q -b main; seq 30 > f.txt; printf '.env\\nlocal/\\n' > .gitignore\n"+script+"\ngit add -A; git commit -qm Start")
	return openFixture(t, root)
}

func openFixture(t testing.TB, root string) *fixture {
	return &fixture{t: t, Set: &Set{
		Root: root, Review: openReview(t, root), Dir: t.TempDir(), Folders: t.TempDir(),
		Environment: func(context.Context) ([]string, error) { return os.Environ(), nil },
		Untrusted:   func(context.Context) bool { return false },
	}}
}

func openReview(t testing.TB, root string) *review.Review {
	files, err := workspace.Open(root)
	testkit.Must(t, err)
	opened, err := review.Open(review.Options{Workspace: files, Dir: t.TempDir()})
	testkit.Must(t, err)
	t.Cleanup(func() { testkit.Must(t, opened.Close()) })
	return opened
}

func (f *fixture) create(name string) string {
	f.t.Helper()
	made, _, err := f.Create(f.t.Context(), Request{NewWorktree: worktreeapi.NewWorktree{Name: name}})
	testkit.Must(f.t, err)
	return made.Path
}

func (f *fixture) sh(dir, script string) string {
	f.t.Helper()
	return strings.TrimSpace(testkit.Sh(f.t, dir, script))
}

func (f *fixture) prints(dir, script, want string) {
	f.t.Helper()
	if got := f.sh(dir, script); got != want {
		f.t.Errorf("%s\nprinted %q\n    not %q", script, got, want)
	}
}

func (f *fixture) tryApply(name string, fromStart bool) (worktreeapi.Applied, error) {
	return f.Apply(f.t.Context(), name, fromStart, "chat")
}

func (f *fixture) apply(name string) worktreeapi.Applied {
	f.t.Helper()
	applied, err := f.tryApply(name, false)
	testkit.Must(f.t, err)
	return applied
}

func (f *fixture) rejectAll() {
	f.t.Helper()
	decided, err := f.Review.Reject(f.t.Context(), nil, false)
	if err != nil || len(decided.Refused) > 0 {
		f.t.Fatalf("%v %+v", err, decided.Refused)
	}
}

func (f *fixture) removeAndRestore(name string) {
	f.t.Helper()
	testkit.Must(f.t, f.Remove(f.t.Context(), name))
	f.sh(f.Root, "git worktree prune; git reflog expire --expire=now --all; git gc -q --prune=now")
	testkit.Must(f.t, f.Restore(f.t.Context(), name))
}

// contents describes every file below dir but git's own.
func contents(t testing.TB, dir string) map[string]string {
	found := map[string]string{}
	testkit.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".git" || entry.IsDir():
			return nil
		}
		content, err := disk.Load(path)
		rel, _ := workspace.Within(dir, path)
		found[rel] = content.Mode.String() + " " + string(content.Data)
		return err
	}))
	return found
}

func (f *fixture) holds(dir string, want map[string]string) {
	f.t.Helper()
	if got := contents(f.t, dir); !maps.Equal(got, want) {
		f.t.Fatalf("%s holds\n%q\nnot\n%q", dir, got, want)
	}
}

// killAt ends work at its nth step, with nothing done after that but the freeing of locks. It reports whether work got that far.
func (f *fixture) killAt(n int, work func()) (killed bool) {
	type kill struct{}
	f.reached = func(string) {
		if n--; n == 0 {
			panic(kill{})
		}
	}
	defer func() {
		f.reached = nil
		if cause := recover(); cause != nil {
			if _, killed = cause.(kill); !killed {
				panic(cause)
			}
		}
	}()
	work()
	return false
}
