package worktree

import (
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/worktree/worktreeapi"
	"bottega/internal/testkit"
)

func TestEveryKindOfChangeIsAppliedAndCanBeRejected(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "echo a > run.sh; echo b > to-link; echo c > to-folder; mkdir to-file; echo d > to-file/d; ln -s f.txt link; ln -s f.txt from-link; echo e > gone; printf 'x\\0' > bin")
	f.sh(f.Root, "chmod 600 f.txt")
	before, dir := contents(t, f.Root), f.create("one")
	f.sh(dir, `chmod +x run.sh; ln -sf f.txt to-link; rm -r to-folder to-file gone from-link; mkdir to-folder; echo f > to-folder/f; echo g > to-file; echo h > from-link
		ln -sf run.sh link; printf 'y\0' > bin; git add -A; git commit -qm Mine; printf 'caf\xe9' > "$(printf 'latin\xe9')"; : > empty; echo 31 >> f.txt`)
	changes, err := f.Changes(t.Context(), "one")
	testkit.Must(t, err)
	if applied := f.apply("one"); len(applied.Files) != 13 || len(changes) != 13 {
		t.Errorf("%+v of %+v", applied, changes)
	}
	want := contents(t, dir)
	want["f.txt"] = strings.Replace(want["f.txt"], "rw-r--r--", "rw-------", 1)
	f.holds(f.Root, want)
	f.rejectAll()
	f.holds(f.Root, before)

	if again := f.apply("one"); len(again.Files) > 0 {
		t.Errorf("the rejected changes came back: %+v", again)
	}
	_, err = f.tryApply("one", true)
	testkit.Must(t, err)
	f.holds(f.Root, want)
}

func TestApplyingAgainBringsOnlyTheRestAndKeepsLineEndings(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "echo '* text=auto' > .gitattributes; sed -i 's/$/\\r/' f.txt")
	dir := f.create("one")
	f.sh(dir, "sed -i 's/^5$/five/' f.txt; git init -q nested")
	if applied := f.apply("one"); !slices.Equal(applied.LeftOut, []string{"nested"}) {
		t.Errorf("%+v", applied)
	}
	f.sh(f.Root, "sed -i 's/^five/FIVE/' f.txt")
	f.sh(dir, "sed -i 's/^20$/twenty/' f.txt")
	f.apply("one")
	f.prints(f.Root, "grep -c '\r$' f.txt; grep '[a-zA-Z]' f.txt", "30\nFIVE\r\ntwenty")
}

func TestAConflictChangesNothingAndIsResolvedInTheWorktree(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "echo a > edited-and-deleted")
	dir := f.create("one")
	f.sh(dir, "sed -i 's/^5$/theirs/' f.txt; rm edited-and-deleted; echo fine > fine.txt")
	f.sh(f.Root, "sed -i 's/^5$/mine/; s/^20$/also mine/' f.txt; echo b > edited-and-deleted")
	before := contents(t, f.Root)
	if applied := f.apply("one"); !slices.Equal(applied.Conflicts, []string{"edited-and-deleted", "f.txt"}) || applied.Files != nil {
		t.Fatalf("%+v", applied)
	}
	conflicts, err := f.MergeMain(t.Context(), "one", Target{openReview(t, dir), "chat"})
	if testkit.Must(t, err); !slices.Equal(conflicts.Marked, []string{"f.txt"}) || !slices.Equal(conflicts.Whole, []string{"edited-and-deleted"}) {
		t.Fatalf("%+v", conflicts)
	}
	testkit.Contains(t, conflicts.Prompt, `"f.txt"`, `"edited-and-deleted"`)
	f.holds(f.Root, before)

	// Until the markers are gone, the conflict is offered again, and merging again changes nothing.
	f.sh(f.Root, "sed -i 's/^25$/later/' f.txt")
	before = contents(t, f.Root)
	marked := contents(t, dir)
	if applied := f.apply("one"); !slices.Equal(applied.Conflicts, []string{"f.txt"}) || applied.Files != nil {
		t.Fatalf("%+v", applied)
	}
	conflicts, err = f.MergeMain(t.Context(), "one", Target{openReview(t, dir), "chat"})
	testkit.Must(t, err)
	testkit.Contains(t, conflicts.Prompt, `"f.txt"`)
	f.holds(dir, marked)
	_, err = f.CreateBranch(t.Context(), "one", worktreeapi.NewBranch{Branch: "work", IncludeMine: true})
	testkit.FailsWith(t, err, "f.txt", "conflict markers")
	f.holds(f.Root, before)

	f.sh(dir, "sed -i '/^[<=>]/d' f.txt")
	f.apply("one")
	f.prints(f.Root, "grep '[a-z]' f.txt; ls", "theirs\nmine\nalso mine\nlater\nf.txt\nfine.txt")
	f.rejectAll()
	f.holds(f.Root, before)
}

func TestRejectingAMergeDoesNotRevertTheUsersSide(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	dir := f.create("one")
	f.sh(dir, "sed -i 's/^5$/theirs/' f.txt; echo theirs > new.txt")
	f.sh(f.Root, "sed -i 's/^5$/mine/; s/^20$/also mine/' f.txt; echo mine > new.txt")
	_, err := f.MergeMain(t.Context(), "one", Target{openReview(t, dir), "chat"})
	testkit.Must(t, err)
	f.sh(dir, "git checkout -q f.txt; rm new.txt")
	if changes, err := f.Changes(t.Context(), "one"); err != nil || len(changes) > 0 {
		t.Errorf("%+v %v", changes, err)
	}
	f.sh(dir, "sed -i 's/^12$/later/' f.txt")
	f.apply("one")
	f.prints(f.Root, "grep -h '[a-z]' f.txt new.txt", "mine\nlater\nalso mine\nmine")
}

func TestAFileOfTheUsersInTheWayIsAConflict(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	f.sh(f.create("one"), "mkdir a linked; echo 1 > a/b; echo 2 > c; echo 3 > linked/d")
	f.sh(f.Root, "echo mine > a; mkdir c; echo mine > c/.env; ln -s "+t.TempDir()+" linked")
	if applied := f.apply("one"); !slices.Equal(applied.Conflicts, []string{"a/b", "c", "linked/d"}) {
		t.Errorf("%+v", applied)
	}
}

func TestABranchHasTheWorkWithoutTheUsersUncommittedChanges(t *testing.T) {
	t.Parallel()
	for name, commit := range map[string]string{"commit": "git commit -qam", "amend": "git commit -qa --amend --reset-author -m"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, "")
			f.sh(f.Root, "sed -i 's/^25$/mine/' f.txt; echo private > notes.txt")
			dir := f.create("one")
			f.sh(dir, "sed -i 's/^5$/five/' f.txt; GIT_AUTHOR_NAME=Agent "+commit+" Five; echo new > new.txt")
			files := contents(t, dir)
			branched, err := f.CreateBranch(t.Context(), "one", worktreeapi.NewBranch{Branch: "work", Message: "Add a file"})
			if err != nil || branched.Conflicts != nil {
				t.Fatalf("%+v %v", branched, err)
			}
			f.prints(f.Root, "git log --format='%an %s' work; git diff --name-only main work; git show work:f.txt | grep '[a-z]'", "Test Add a file\nAgent Five\nTest Start\nf.txt\nnew.txt\nfive")
			f.prints(dir, "git branch --show-current; git status --porcelain", "work\n M f.txt\n?? notes.txt")
			f.holds(dir, files)

			f.removeAndRestore("one")
			f.prints(dir, "git branch --show-current", "work")
			_, err = f.CreateBranch(t.Context(), "one", worktreeapi.NewBranch{Branch: "work"})
			testkit.FailsWith(t, err, "already exists")
		})
	}
}

func TestWorkThatBuildsOnUncommittedChangesNeedsThemOnItsBranch(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	f.sh(f.Root, "echo mine > new.txt; echo private > notes.txt")
	dir := f.create("one")
	request := worktreeapi.NewBranch{Branch: "work"}
	_, err := f.CreateBranch(t.Context(), "one", request)
	testkit.FailsWith(t, err, "no changes")
	f.sh(dir, "echo more >> new.txt")
	if branched, err := f.CreateBranch(t.Context(), "one", request); err != nil || !slices.Equal(branched.Conflicts, []string{"new.txt"}) ||
		!slices.Equal(branched.Mine, []string{"new.txt", "notes.txt"}) {
		t.Fatalf("%+v %v", branched, err)
	}
	request.IncludeMine = true
	_, err = f.CreateBranch(t.Context(), "one", request)
	testkit.Must(t, err)
	f.prints(f.Root, "git log --format=%s work; git show work:new.txt", "work\nStart\nmine\nmore")
}

func TestRejectingOneOfTheUsersHunksAfterAMergeDoesNotRevertIt(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	dir := f.create("one")
	f.sh(dir, "sed -i 's/^5$/theirs/' f.txt")
	f.sh(f.Root, "sed -i 's/^5$/mine/; s/^20$/also mine/; /^25$/d; s/^28$/replaced/' f.txt")
	there := openReview(t, dir)
	_, err := f.MergeMain(t.Context(), "one", Target{there, "chat"})
	testkit.Must(t, err)
	_, err = there.Reject(t.Context(), []reviewapi.Target{{Path: "f.txt", Hunk: 3}, {Path: "f.txt", Hunk: 4}}, false)
	testkit.Must(t, err)
	f.prints(dir, "grep -c '^2[05]$' f.txt", "2")
	f.sh(dir, "sed -i '/^[<=>]/d; s/^replaced/built on/' f.txt")
	f.apply("one")
	f.prints(f.Root, "grep '[a-z]\\|^2[05]' f.txt", "theirs\nmine\nalso mine\nbuilt on")
}

func TestTheApplyAfterAKilledOneBringsOnlyWhatHasNotArrived(t *testing.T) {
	t.Parallel()
	for step := 1; ; step++ {
		f := newFixture(t, "echo a > to-folder")
		dir := f.create("one")
		f.sh(dir, "sed -i 's/^5$/five/; s/^20$/twenty/' f.txt; rm to-folder; mkdir to-folder; echo b > to-folder/b")
		if !f.killAt(step, func() { f.apply("one") }) {
			break
		}
		edited := f.sh(f.Root, "sed -i 's/^twenty/TWENTY/' f.txt; grep TWENTY f.txt || echo twenty") // if it has arrived
		f.sh(dir, "sed -i 's/^6$/six/' f.txt")
		if applied := f.apply("one"); applied.Conflicts != nil {
			t.Fatalf("after a kill at step %d: %+v", step, applied)
		}
		f.prints(f.Root, "grep -hi '[a-z]' f.txt to-folder/b", "five\nsix\n"+edited+"\nb")
	}
}

func TestAMergeThatAnEarlierReleaseRecordedCanStillBeReverted(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	dir := f.create("one")
	f.sh(dir, "sed -i 's/^5$/theirs/' f.txt")
	f.sh(f.Root, "sed -i 's/^5$/mine/' f.txt")
	_, err := f.MergeMain(t.Context(), "one", Target{openReview(t, dir), "chat"})
	testkit.Must(t, err)
	testkit.Must(t, f.locked(t.Context(), "one", func(r *record) error {
		top := &r.Repositories[0]
		top.Unmerged, top.Intakes = top.Intakes[0].Without, nil
		return f.save(r)
	}))
	f.sh(dir, "git checkout -q f.txt; sed -i 's/^12$/later/' f.txt")
	f.apply("one")
	f.prints(f.Root, "grep '[a-z]' f.txt", "mine\nlater")
}

func TestGoingBackToTheStartOverTheUsersEditIsAConflictThatCanBeResolved(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	dir := f.create("one")
	conflictsAndMerges := func() {
		t.Helper()
		if applied := f.apply("one"); !slices.Equal(applied.Conflicts, []string{"f.txt", "new.txt"}) {
			t.Fatalf("%+v", applied)
		}
		_, err := f.MergeMain(t.Context(), "one", Target{openReview(t, dir), "chat"})
		testkit.Must(t, err)
	}
	f.sh(dir, "sed -i 's/^5$/five/' f.txt; echo five > new.txt")
	f.apply("one")
	f.sh(f.Root, "sed -i 's/five/mine/' f.txt new.txt")
	f.sh(dir, "sed -i 's/five/theirs/' f.txt new.txt")
	for range 2 {
		conflictsAndMerges()
		f.sh(dir, "git checkout -q f.txt; rm -f new.txt")
	}
	f.apply("one")
	f.prints(f.Root, "git status --porcelain", "")
}
