package sourcecontrol

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"bottega/backend/internal/review"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/workspacetest"
	"bottega/internal/testkit"
)

// bench is a real repository for a test.
type bench struct {
	*Repository
	*workspacetest.Folder
	t         *testing.T
	untrusted bool
}

// newBench runs a script in a new repository, and opens the folder in which that ends.
func newBench(t *testing.T, script string) *bench {
	b := &bench{Folder: workspacetest.New(t), t: t}
	opened, err := workspace.Open(b.Run("{ git init -qb main; commit() { git add -A; git commit -qm \"$1\"; }\n" + script + "\n} >&2 2>/dev/null >/dev/null; pwd"))
	b.must(err)
	data := t.TempDir()
	journal, err := review.Open(review.Options{Workspace: opened, Dir: data})
	b.must(err)
	b.Repository = New(Options{
		Workspace: opened, Dir: data + "/git", Write: journal.UserWriter().Write, Review: journal,
		UntrustedTransfer: func(context.Context) string { return "" },
		Environment:       func(context.Context) ([]string, error) { return os.Environ(), nil },
		Untrusted:         func(context.Context) bool { return b.untrusted },
	})
	t.Cleanup(func() { b.Close(); b.must(journal.Close()) })
	return b
}

func (b *bench) must(err error) {
	b.t.Helper()
	testkit.Must(b.t, err)
}

func (b *bench) fails(err error, parts ...string) {
	b.t.Helper()
	testkit.FailsWith(b.t, err, parts...)
}

func (b *bench) prints(script, want string) {
	b.t.Helper()
	if got := b.Run(script); got != want {
		b.t.Fatalf("%s printed %q, not %q", script, got, want)
	}
}

func summary(changes gitapi.GitChanges) string {
	var files []string
	for _, file := range changes.Files {
		files = append(files, strings.TrimSuffix(file.Mark+" "+file.Path+"<"+file.From, "<"))
	}
	return strings.Join(files, ", ")
}

// lists checks the staged and the unstaged files.
func (b *bench) lists(staged, unstaged string) gitapi.GitStatus {
	b.t.Helper()
	status, err := b.Status(b.t.Context())
	b.must(err)
	if summary(status.Staged) != staged || summary(status.Unstaged) != unstaged {
		b.t.Fatalf("staged %q and unstaged %q, not %q and %q", summary(status.Staged), summary(status.Unstaged), staged, unstaged)
	}
	return status
}

func (b *bench) diff(area gitapi.GitArea, path string) reviewapi.FileDiff {
	b.t.Helper()
	_, err := b.Status(b.t.Context())
	b.must(err)
	diff, err := b.Diff(b.t.Context(), area, "", path)
	b.must(err)
	return diff
}

func (b *bench) hunk(area gitapi.GitArea, path string, n int) []reviewapi.Target {
	b.t.Helper()
	return []reviewapi.Target{{Path: path, Hunk: n, Version: b.diff(area, path).File.Version}}
}

func only(path string) []reviewapi.Target { return []reviewapi.Target{{Path: path}} }

func TestFromNoRepositoryToTheFirstCommit(t *testing.T) {
	b, ctx := newBench(t, "rm -rf .git; echo 1 >a; echo 2 >b"), t.Context()
	if b.lists("", "").Repository {
		t.Fatal("there is a repository")
	}
	b.must(b.Init(ctx))
	b.must(b.CreateBranch(ctx, "trunk"))
	b.must(b.Stage(ctx, nil))
	b.must(b.Unstage(ctx, only("b")))
	if status := b.lists("A a", "U b"); status.Branch != "trunk" || status.Head != "" {
		t.Errorf("%+v", status)
	}
	b.must(b.Commit(ctx, "Start\n\n#1 is done\n", false))
	b.must(b.Stage(ctx, nil))
	b.must(b.Commit(ctx, "Begin\n\n#1 is done\n", true))
	log, err := b.Log(ctx, 5)
	if err != nil || len(log) != 1 || log[0].Message != "Begin\n\n#1 is done" || log[0].Author != "Ada" {
		t.Fatalf("%+v, %v", log, err)
	}
	if changed, err := b.Changed(ctx, log[0].ID); err != nil || summary(changed) != "A a, A b" {
		t.Errorf("%+v, %v", changed, err)
	}
}

func TestASubfolderOfALinkedWorktreeShowsAllThatACommitWouldHold(t *testing.T) {
	b := newBench(t, `mkdir sub; seq 20 >sub/old; echo 1 >top; echo 1 >other; commit Start
		git worktree add -qb side linked; cd linked
		echo 2 >top; echo 2 >other; touch stray sub/new; git add top; git mv sub/old sub/moved; cd sub`)
	if status := b.lists("M ../top, R moved<old", "U new"); status.Branch != "side" {
		t.Errorf("%+v", status)
	}
	if diff := b.diff(gitapi.GitStaged, "../top"); diff.Before != "1\n" || diff.After != "2\n" {
		t.Errorf("%+v", diff)
	}
	b.must(b.Unstage(t.Context(), nil))
	b.lists("", "U moved, U new, D old")
	b.must(b.Stage(t.Context(), nil))
	b.lists("R moved<old, A new", "")
}

func TestAMergeWithAConflict(t *testing.T) {
	b, ctx := newBench(t, `echo 1 >a; commit Start; git switch -qc side; echo side >a; commit Side
		git switch -q main; echo main >a; commit Main; git branch -qu side; git merge side || true; touch b`), t.Context()
	b.must(b.Stage(ctx, nil))
	status := b.lists("A b", "")
	if summary(status.Conflicts) != "! a" || status.Operation != "merge" || status.Message != "Merge branch 'side'" || status.Ahead != 1 || status.Behind != 1 {
		t.Fatalf("%+v", status)
	}
	if diff := b.diff(gitapi.GitConflicts, "a"); diff.Before != "main\n" || !strings.Contains(diff.After, "<<<<<<<") {
		t.Errorf("%+v", diff)
	}
	if hasMarkers, err := b.Resolve(ctx, "a", false); err != nil || !hasMarkers {
		t.Fatalf("%v, %v", hasMarkers, err)
	}
	b.fails(b.Commit(ctx, "Merge", false), "unmerged")
	b.Run("echo both >a")
	_, err := b.Resolve(ctx, "a", false)
	b.must(err)
	b.must(b.Commit(ctx, status.Message, false))
	if status = b.lists("", ""); status.Operation != "" || status.Ahead != 2 {
		t.Errorf("%+v", status)
	}
	if changed, err := b.Changed(ctx, status.Head); err != nil || summary(changed) != "M a, A b" {
		t.Errorf("%+v, %v", changed, err)
	}
}

func TestBranches(t *testing.T) {
	b, ctx := newBench(t, `echo 1 >a; commit Start; git switch -qc side; echo 2 >a; commit Side; git switch -q --detach main; echo mine >a
		git remote add origin .; git update-ref refs/remotes/origin/fix main; git update-ref refs/remotes/origin/main main`), t.Context()
	if status := b.lists("", "M a"); status.Branch != "" || status.Head == "" {
		t.Errorf("detached: %+v", status)
	}
	branches, err := b.Branches(ctx)
	if err != nil || len(branches) != 3 || branches[2].Name != "origin/fix" {
		t.Fatalf("%+v, %v", branches, err)
	}
	b.fails(b.Switch(ctx, gitapi.GitBranch{Name: "side"}), "could not switch to side", "would be overwritten")
	b.fails(b.CreateBranch(ctx, "--force"), "not a valid branch name")
	b.must(b.Switch(ctx, branches[2]))
	if status := b.lists("", "M a"); status.Branch != "fix" || status.Upstream != "origin/fix" {
		t.Errorf("%+v", status)
	}
}

func TestARepositoryThatOnlyGitCanRead(t *testing.T) {
	b := newBench(t, "rm -rf .git; git init -q --object-format=sha256; seq 9 >a; commit Start; git mv a b; commit Move; echo 10 >>b")
	log, err := b.Log(t.Context(), 5)
	if err != nil || len(log) != 2 || log[0].Message != "Move" {
		t.Fatalf("%+v, %v", log, err)
	}
	if diff, err := b.Diff(t.Context(), gitapi.GitCommitted, log[0].ID, "b"); err != nil || diff.File.MovedFrom != "a" {
		t.Errorf("%+v, %v", diff, err)
	}
	if diff := b.diff(gitapi.GitUnstaged, "b"); diff.File.Added != 1 || diff.File.Removed != 0 {
		t.Errorf("%+v", diff)
	}
}

func TestWithoutGitItOnlyShows(t *testing.T) {
	b := newBench(t, "echo 1 >a; commit Start; echo 22 >a; git add a; echo 333 >a; touch new")
	t.Setenv("PATH", "")
	if status := b.lists("M a", "M a, U new"); !status.NoGit || status.Branch != "main" {
		t.Errorf("%+v", status)
	}
	if diff := b.diff(gitapi.GitUnstaged, "a"); diff.Before != "22\n" || diff.After != "333\n" {
		t.Errorf("%+v", diff)
	}
	b.fails(b.Stage(t.Context(), nil), "git is not installed")
}

func TestMoreChangesThanAreListed(t *testing.T) {
	b := newBench(t, fmt.Sprintf("echo 1 >z; commit Start; echo 2 >z; seq %d | xargs touch", maxListed))
	status, err := b.Status(t.Context())
	if listed := status.Unstaged.Files; err != nil || status.Unstaged.Total != maxListed+1 || len(listed) != maxListed || listed[maxListed-1].Path != "z" {
		t.Fatalf("%d of %d, %v", len(listed), status.Unstaged.Total, err)
	}
	b.must(b.Stage(t.Context(), nil))
	b.prints("git diff --cached --name-only | wc -l", fmt.Sprint(maxListed+1))
}
