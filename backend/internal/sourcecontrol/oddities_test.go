package sourcecontrol

import (
	"os"
	"runtime"
	"testing"

	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/sourcecontrol/gitapi"
)

func (b *bench) discards(targets []reviewapi.Target) {
	b.t.Helper()
	_, err := b.Discard(b.t.Context(), targets)
	b.must(err)
}

func (b *bench) undoes() {
	b.t.Helper()
	edited, err := b.UndoDiscard(b.t.Context(), false)
	if err != nil || len(edited) > 0 {
		b.t.Fatalf("%v, %v", edited, err)
	}
}

func TestDiscardingAHunkLeavesAllElseOfTheFile(t *testing.T) {
	b := newBench(t, `git config core.autocrlf input; seq 7 >a; commit Start; printf '1\r\nx\r\n3\r\n4\n5\ny\n7\r\n' >a; chmod 700 a`)
	b.discards(b.hunk(gitapi.GitUnstaged, "a", 3))
	b.prints("ls -l a | cut -c1-10", "-rw-------")
	b.discards(b.hunk(gitapi.GitUnstaged, "a", 1))
	b.prints("cat a", "1\r\n2\r\n3\r\n4\n5\ny\n7")
}

func TestADiscardThatFailedIsNotInTheWayOfAnUndo(t *testing.T) {
	b := newBench(t, "seq 9 >a; echo 1 >b; commit Start; seq 9 | sed 's/2/x/;s/8/y/' >a; chmod 444 a; echo mine >b")
	b.discards(only("b"))
	_, err := b.Discard(t.Context(), b.hunk(gitapi.GitUnstaged, "a", 1))
	b.fails(err, "read-only")
	b.undoes()
	b.prints("cat b", "mine")

	b.Run("echo new >c; touch .git/index.lock")
	_, err = b.Discard(t.Context(), nil)
	b.fails(err, "index.lock")
	b.undoes()
	b.prints("cat b c", "mine\nnew")
}

func TestDiscardingWhereAFolderHasBecomeALink(t *testing.T) {
	b := newBench(t, "mkdir lib; echo 1 >lib/a; echo shared >.gitignore; commit Start; mv lib shared; ln -s shared lib; echo mine >lib/a")
	if diff := b.diff(gitapi.GitUnstaged, "lib/a"); diff.After != "" {
		t.Errorf("%+v", diff)
	}
	_, err := b.Discard(t.Context(), only("lib/a"))
	b.fails(err, "lib is in the way")
	b.discards(nil)
	b.prints("cat lib/a shared/a", "1\nmine")
	b.undoes()
	b.prints("readlink lib; cat shared/a", "shared\nmine")
}

func TestAnUndoBringsBackOddNames(t *testing.T) {
	b := newBench(t, "mkdir sub; cd sub")
	names := []string{"~", "a\nb", " a ", `a\b`, "$HOME", ".env"}
	if runtime.GOOS == "linux" {
		names = append(names, "caf\xe9")
	}
	for _, name := range names {
		b.must(os.WriteFile(b.Root()+"/sub/"+name, []byte(name), 0o644))
	}
	b.discards(nil)
	b.prints("ls -A sub", "")
	b.undoes()
	for _, name := range names {
		if data, err := os.ReadFile(b.Root() + "/sub/" + name); string(data) != name {
			t.Errorf("%q: %q, %v", name, data, err)
		}
	}
}

func TestASwitchOverwritesNoIgnoredFile(t *testing.T) {
	b := newBench(t, "echo old >.env; commit Start; git branch old; git rm -q .env; echo .env >.gitignore; commit Ignore; echo mine >.env")
	b.fails(b.Switch(t.Context(), gitapi.GitBranch{Name: "old"}), ".env", "would be overwritten")
	b.prints("cat .env", "mine")
}

func TestUnstagingOneHunkOfARenamedFileKeepsTheRest(t *testing.T) {
	b := newBench(t, "seq 30 >a; commit Start; git mv a b; seq 30 | sed 's/^2$/x/;s/^9$/y/' >b; git add b")
	b.must(b.Unstage(t.Context(), b.hunk(gitapi.GitStaged, "b", 1)))
	b.lists("R b<a", "M b")
	b.prints("git show :b | grep '[xy]'", "y")
}

func TestAFolderNamedGitIsNotYetARepository(t *testing.T) {
	b := newBench(t, "mkdir -p sub/.git sub/sub; echo 1 >sub/sub/a; commit Start; echo 2 >sub/a; cd sub")
	b.lists("", "U a")
	b.discards(nil)
	b.prints("find sub -type f", "sub/sub/a")
}

func TestANestedRepositoryWithNoCommitHoldsNothingUp(t *testing.T) {
	b := newBench(t, "echo 1 >a; git init -q nested; touch nested/work")
	b.fails(b.Stage(t.Context(), only("nested")), "no commit yet")
	b.must(b.Stage(t.Context(), nil))
	b.lists("A a", "U nested")
}

func TestACommitInAnotherEncoding(t *testing.T) {
	b := newBench(t, `git -c i18n.commitEncoding=ISO-8859-1 commit --allow-empty -qm "$(printf 'Caf\351')"`)
	if log, err := b.Log(t.Context(), 1); err != nil || log[0].Message != "Café" {
		t.Errorf("%+v, %v", log, err)
	}
}

func TestUnstagingInASparseCheckoutDeletesNothing(t *testing.T) {
	b := newBench(t, `mkdir x y; echo 1 | tee x/a x/b y/a; commit Start; echo 2 | tee x/a x/b y/a; commit Next
		git sparse-checkout set x; git reset -q --soft HEAD^; rm x/b`)
	b.must(b.Unstage(t.Context(), nil))
	b.lists("", "M x/a, D x/b")
}

func TestACommandWaitsForABrieflyLockedIndex(t *testing.T) {
	b := newBench(t, "echo a >a")
	b.Run("echo new >c; touch .git/index.lock")
	s, err := b.open(t.Context())
	b.must(err)
	_, err = onceUnlocked(func() (string, error) {
		defer b.Run("rm -f .git/index.lock")
		return s.execute(t.Context(), s.repo.Top(), s.env, nil, []string{"add", "c"}, "it failed")
	})
	b.must(err)
	b.prints("git status --short c", "A  c")
}
