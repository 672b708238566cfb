//go:build unix

package sourcecontrol

import (
	"os"
	"testing"

	"bottega/backend/internal/review"
	"bottega/backend/internal/sourcecontrol/gitapi"
)

// withRemote has a bare remote at ../remote, and somebody else's clone of it at ../other.
const withRemote = `seq 9 >a; seq 9 >b; echo .env >.gitignore; commit Start; git init -q --bare -b main ../remote
	git remote add origin "$PWD/../remote"; git push -qu origin main; git clone -q ../remote ../other
	`

func (b *bench) othersPush(script string) {
	b.t.Helper()
	b.Run("cd ../other; " + script + "; git add -Af; git commit -qm Theirs; git push -q")
}

func (b *bench) tracks(ahead, behind int) gitapi.GitTracking {
	b.t.Helper()
	tracking, err := b.Remotes.Tracking(b.t.Context())
	if err != nil || tracking.Ahead != ahead || tracking.Behind != behind {
		b.t.Fatalf("%+v, %v", tracking, err)
	}
	return tracking
}

func (b *bench) pull(how gitapi.GitReconcile) gitapi.GitPulled {
	b.t.Helper()
	pulled, err := b.Remotes.Pull(b.t.Context(), how)
	b.must(err)
	return pulled
}

func (b *bench) pullFails(how gitapi.GitReconcile, parts ...string) {
	b.t.Helper()
	_, err := b.Remotes.Pull(b.t.Context(), how)
	b.fails(err, parts...)
}

func (b *bench) agentWrites(chat, path, text string) {
	b.t.Helper()
	before, err := os.ReadFile(b.Abs(path))
	b.must(b.Review.Writer(chat).Write(b.t.Context(), []review.Edit{{Path: b.Abs(path), Create: err != nil, Before: before, After: []byte(text)}}))
}

var pushMain = gitapi.GitPush{Branch: "main"}

func TestFetchPullAndPush(t *testing.T) {
	b, ctx := newBench(t, withRemote+"echo mine >>b; git add b; touch new"), t.Context()
	b.othersPush("echo theirs >>a")
	b.tracks(0, 0)
	b.must(b.Remotes.Fetch(ctx))
	b.tracks(0, 1)
	if pulled := b.pull(gitapi.GitAsConfigured); pulled != (gitapi.GitPulled{Upstream: "origin/main", Commits: 1}) {
		t.Errorf("%+v", pulled)
	}
	b.lists("M b", "U new")
	b.must(b.Commit(ctx, "Mine", false))
	b.tracks(1, 0)
	b.fails(b.Remotes.Push(ctx, gitapi.GitPush{Branch: "seen"}), "now main, not seen")
	b.must(b.Remotes.Push(ctx, pushMain))
	b.tracks(0, 0)
	b.prints("git -C ../remote log --format=%s", "Mine\nTheirs\nStart")
}

func TestADetachedWorktreePublishesOnceItHasABranch(t *testing.T) {
	b, ctx := newBench(t, withRemote+"git worktree add -q --detach ../linked; cd ../linked; touch c; commit Work"), t.Context()
	b.fails(b.Remotes.Push(ctx, gitapi.GitPush{}), "not on a branch")
	b.pullFails(gitapi.GitAsConfigured, "not on a branch")
	b.must(b.Remotes.Fetch(ctx))
	b.must(b.CreateBranch(ctx, "fix/vat"))
	b.pullFails(gitapi.GitAsConfigured, "no upstream")
	b.Run("git branch -qu origin/main fix/vat") // as when it is started from there
	if tracking := b.tracks(0, 0); tracking.Tip != "" || tracking.RemoteBranch != "fix/vat" {
		t.Errorf("%+v", tracking)
	}
	b.must(b.Remotes.Push(ctx, gitapi.GitPush{Branch: "fix/vat"}))
	b.prints("git -C ../remote branch --format='%(refname:short) %(subject)'; git rev-parse --abbrev-ref fix/vat@{u}", "fix/vat Work\nmain Start\norigin/fix/vat")
}

func TestAPushIsForcedOnlyWhenAskedAndOnlyOverWhatWasSeen(t *testing.T) {
	b, ctx := newBench(t, withRemote+"git config remote.origin.push '+refs/heads/*:refs/heads/*'; touch c; commit Mine"), t.Context()
	b.othersPush("touch d")
	b.fails(b.Remotes.Push(ctx, pushMain), "could not push to origin/main: the remote branch has commits that you do not have")
	b.must(b.Remotes.Fetch(ctx))
	seen := b.tracks(1, 1).Tip
	if lost, err := b.Remotes.Overwritten(ctx, seen); err != nil || len(lost) != 1 || lost[0].Message != "Theirs" {
		t.Fatalf("%+v, %v", lost, err)
	}
	b.othersPush("touch e")
	b.must(b.Remotes.Fetch(ctx)) // which would renew a lease that names no commit
	b.fails(b.Remotes.Push(ctx, gitapi.GitPush{Branch: "main", Overwrite: seen}), "has changed since")
	b.must(b.Remotes.Push(ctx, gitapi.GitPush{Branch: "main", Overwrite: b.tracks(1, 2).Tip}))
	b.prints("git -C ../remote log --format=%s", "Mine\nStart")
}

func TestADivergedPullAsksAndStopsAtConflicts(t *testing.T) {
	b, ctx := newBench(t, withRemote+"echo mine >>a; commit Mine; echo kept >>b"), t.Context()
	b.othersPush("echo theirs >>a")
	if pulled := b.pull(gitapi.GitAsConfigured); !pulled.Diverged {
		t.Fatalf("%+v", pulled)
	}
	b.pullFails(gitapi.GitByRebase, "uncommitted changes to 1 file", "\nb")
	if pulled := b.pull(gitapi.GitByMerge); pulled.Conflicts != 1 {
		t.Fatalf("%+v", pulled)
	}
	b.pullFails(gitapi.GitAsConfigured, "a merge is in progress")
	b.Run("echo resolved >a; git add a")
	b.must(b.Abort(ctx))
	b.prints("tail -qn1 a b", "mine\nkept")
	_, err := b.UndoDiscard(ctx, false)
	b.must(err)
	b.prints("cat a; git checkout -q .; git config pull.rebase true", "resolved")

	if pulled := b.pull(gitapi.GitAsConfigured); pulled.Conflicts != 1 {
		t.Fatalf("%+v", pulled)
	}
	b.Run("echo both >a; git add a")
	if conflicts, err := b.ContinueRebase(ctx); err != nil || conflicts != 0 {
		t.Fatalf("%d, %v", conflicts, err)
	}
	b.prints("git log --format=%s main", "Mine\nTheirs\nStart")
}

func TestAPullTouchesNoWorkThatIsInNoCommit(t *testing.T) {
	b := newBench(t, withRemote+"git config merge.autoStash true; touch c; commit Mine; echo secret >.env")
	b.othersPush("echo theirs >>a; echo theirs >.env; rm b; mkdir b; touch b/inner")
	b.agentWrites("chat", "a", "the agent's\n")
	b.pull(gitapi.GitAsConfigured)
	b.pullFails(gitapi.GitByMerge, "waiting for review", "\na")
	_, err := b.Review.Accept(t.Context(), nil)
	b.must(err)
	b.pullFails(gitapi.GitByMerge, "uncommitted changes", "\na")
	b.prints("cat a; git checkout -q a", "the agent's")
	b.pullFails(gitapi.GitByMerge, "1 file that git does not track", "\n.env")
	b.prints("cat .env; rm .env", "secret")
	b.pull(gitapi.GitByMerge)
	b.tracks(2, 0)
}

func TestFailuresNameTheirCause(t *testing.T) {
	b, ctx := newBench(t, withRemote+"touch c; commit Mine"), t.Context()
	b.Run(`printf '#!/bin/sh\necho main is protected; exit 1' >../remote/hooks/update; chmod +x ../remote/hooks/update`)
	b.fails(b.Remotes.Push(ctx, pushMain), "the remote rejected it", "main is protected")
	b.Run("git -C ../remote branch -m main renamed")
	b.pullFails(gitapi.GitAsConfigured, "no longer on the remote")
	b.Run("rm -rf ../remote")
	b.fails(b.Remotes.Fetch(ctx), "no repository at the remote's address")
	b.Run("git config protocol.ext.allow always; git remote set-url origin 'ext::touch ran'")
	b.fails(b.Remotes.Fetch(ctx), "not allowed")
	b.Run("test ! -e ran; git remote rename origin one; git remote add two ../two; git branch --unset-upstream")
	b.fails(b.Remotes.Push(ctx, pushMain), "several remotes")
	b.Run("git remote remove one; git remote remove two")
	b.fails(b.Remotes.Fetch(ctx), "has no remote")
	b.fails(b.Remotes.Push(ctx, pushMain), "has no remote")
}

func TestWorkThatCameAlongIntoAWorktreeIsNotPushed(t *testing.T) {
	b := newBench(t, withRemote+"echo private >notes; git add notes; git commit -qm Carried --author 'Bottega <bottega@localhost>'; echo work >>a; commit Work")
	b.fails(b.Remotes.Push(t.Context(), pushMain), "Create branch")
	b.tracks(2, 0)
}
