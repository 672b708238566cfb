package sourcecontrol

import (
	"testing"

	"bottega/backend/internal/sourcecontrol/gitapi"
)

func TestABranchIsComparedWithWhereItLeftItsBase(t *testing.T) {
	b, ctx := newBench(t, `for f in edited moved twice gone back; do seq -f "$f %g" 9 >$f; done; commit Start
		git worktree add -q --detach ../linked; echo later >on-main; commit Later; cd ../linked
		echo 10 >>edited; git mv moved moved2; git mv twice twice2; git mv gone gone2; git mv back back2; touch brief added; commit One
		git mv twice2 twice3; git mv back2 back; git mv added added2; rm brief gone2; echo 11 >>edited; touch untracked`), t.Context()
	changes, err := b.BranchChanges(ctx, "")
	b.must(err)
	if got := summary(changes.Changes); changes.Base != "main" || changes.Commits != 1 ||
		got != "A added2, M edited, D gone, R moved2<moved, R twice3<twice, A untracked" {
		t.Errorf("%s: %+v", got, changes)
	}
	diff, err := b.Diff(ctx, gitapi.GitSinceBase, "main", "edited")
	if err != nil || diff.File.Added != 2 || diff.File.Removed != 0 {
		t.Errorf("%+v, %v", diff, err)
	}
	_, err = b.BranchChanges(ctx, "--all")
	b.fails(err, `no branch or commit named "--all"`)
}

func TestTheDefaultBaseIsTheRemotesOwn(t *testing.T) {
	b := newBench(t, "touch a; commit Start; git branch -m work")
	_, err := b.BranchChanges(t.Context(), "")
	b.fails(err, "no default branch")
	b.Run(`git branch main; git update-ref refs/remotes/origin/main HEAD; git update-ref refs/remotes/origin/next HEAD
		git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/next`)
	if bases, err := b.Bases(t.Context(), false); err != nil || len(bases) != 4 || bases[0] != "origin/next" {
		t.Errorf("%q, %v", bases, err)
	}
}
