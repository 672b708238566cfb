package git

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"bottega/internal/testkit"
)

func repositoryAfter(t *testing.T, script string) string {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	testkit.Sh(t, dir, `commit() { git add -A; git -c user.name=T -c user.email=t@example.com commit -qm Start; }; `+script)
	return dir
}

func TestBranchAndHead(t *testing.T) {
	for name, c := range map[string]struct {
		script, branch string
		hashLength     int
	}{
		"unborn": {"git init -qb feature/x", "feature/x", 0},
		"usual":  {"git init -qb main; touch a; commit", "main", 40},
		"sha256": {"git init -qb main --object-format=sha256; touch a; commit", "main", 64},
	} {
		repo := Open(repositoryAfter(t, c.script))
		if repo.Branch() != c.branch || len(repo.Head()) != c.hashLength {
			t.Errorf("%s: branch %q, head %q", name, repo.Branch(), repo.Head())
		}
	}
	detached := Open(repositoryAfter(t, "git init -q; touch a; commit; git checkout -q --detach"))
	if detached.Branch() != detached.Head()[:8] {
		t.Errorf("detached: %q", detached.Branch())
	}
}

func TestStatusOfASubfolderWithAndWithoutGit(t *testing.T) {
	dir := repositoryAfter(t, "git init -q; mkdir sub; echo 1 >sub/é; echo 1 >top; commit; echo 22 >sub/é; echo 22 >top; touch sub/new")
	want := []Change{{"??", "new"}, {" M", "é"}}
	for _, path := range []string{os.Getenv("PATH"), ""} {
		t.Setenv("PATH", path)
		if got, err := Open(filepath.Join(dir, "sub")).Status(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("PATH=%q: %v, %v", path, got, err)
		}
	}
}

func TestStatusRunsNothingThatTheRepositoryNames(t *testing.T) {
	dir := repositoryAfter(t, `git init -q; echo 1 >a; echo '* filter=x' >.gitattributes; commit; echo 2 >a
		git config core.fsmonitor 'touch ran; true'; git config filter.x.clean 'touch ran; cat'; git config filter.x.required true`)
	got, err := Open(dir).Status(t.Context())
	if err != nil || !reflect.DeepEqual(got, []Change{{" M", "a"}}) {
		t.Errorf("%v, %v", got, err)
	}
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil {
		t.Error("a program from the repository's config ran")
	}
}
