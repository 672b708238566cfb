package worktree

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/internal/worktree/worktreeapi"
	"bottega/internal/testkit"
)

func TestAWorktreeStartsFromWhatTheUserSeesAndLeavesThatAlone(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "echo a > gone.txt; mkdir d; echo b > d/was-folder; echo .env > .worktreeinclude")
	f.sh(f.Root, `echo staged >> f.txt; git add f.txt; echo unstaged >> f.txt; rm -r gone.txt d; ln -s f.txt d; echo new > 'ü new.sh'; chmod +x *.sh
		echo K=1 > .env; mkdir local node_modules; echo x > local/x; echo x > node_modules/x; git init -q nested
		printf '#!/bin/sh\ntouch ran; exit 1\n' | tee .git/hooks/post-checkout > .git/hooks/reference-transaction; chmod +x .git/hooks/*`)
	const state = "git status --porcelain; git diff --cached; git rev-parse HEAD; git config --local -l; git branch -a; git stash list"
	before, want := f.sh(f.Root, state), contents(t, f.Root)
	made, warnings, err := f.Create(t.Context(), Request{NewWorktree: worktreeapi.NewWorktree{Topic: "Please fix the VAT rounding, and then more"}})
	testkit.Must(t, err)
	if made.Name != "fix-vat-rounding" || made.From != "main" || len(warnings) != 1 {
		t.Errorf("%+v %q", made, warnings)
	}
	delete(want, "local/x")
	delete(want, "node_modules/x")
	f.holds(made.Path, want)
	f.prints(f.Root, state, before)
	f.prints(made.Path, "git status --porcelain", "")
}

func TestAWorktreeStartsFromABranchOrInASubfolder(t *testing.T) {
	t.Parallel()
	top := newFixture(t, "mkdir app; echo one > app/a.txt").Root
	f := openFixture(t, filepath.Join(top, "app"))
	f.sh(top, "git branch old; echo two > app/a.txt; git commit -qam Two; echo dirty > app/new.txt")
	made, _, err := f.Create(t.Context(), Request{NewWorktree: worktreeapi.NewWorktree{Name: "one", From: "old"}})
	testkit.Must(t, err)
	f.prints(made.Path, "ls; cat a.txt; echo b > b.txt; echo 31 >> ../f.txt", "a.txt\none")
	if files := f.apply("one").Files; len(files) != 2 || files[0] != "b.txt" || files[1] != "../f.txt" {
		t.Errorf("applied %q", files)
	}
	f.prints(top, "cat app/*; tail -1 f.txt", "two\nb\ndirty\n31")
}

func TestWhatCannotHaveAWorktreeGetsAClearMessage(t *testing.T) {
	t.Parallel()
	f := openFixture(t, t.TempDir())
	refused := func(request worktreeapi.NewWorktree, why string) {
		t.Helper()
		_, _, err := f.Create(t.Context(), Request{NewWorktree: request})
		testkit.FailsWith(t, err, why)
	}
	refused(worktreeapi.NewWorktree{}, "git init")
	f.sh(f.Root, "git init -q")
	refused(worktreeapi.NewWorktree{}, "first commit")
	f.sh(f.Root, "git commit -q --allow-empty -m Start")
	refused(worktreeapi.NewWorktree{From: "--help"}, `no branch "--help"`)
	refused(worktreeapi.NewWorktree{Name: "../up"}, "not a valid worktree name")
	f.create("one")
	refused(worktreeapi.NewWorktree{Name: "ONE"}, "already")
	if made, _, err := f.Create(t.Context(), Request{NewWorktree: worktreeapi.NewWorktree{Topic: "One"}}); made.Name != "one-2" {
		t.Errorf("%+v %v", made, err)
	}
	f.sh(f.Root, "git config filter.x.clean 'touch ran'; echo '* filter=x' > .gitattributes")
	f.Untrusted = func(context.Context) bool { return true }
	refused(worktreeapi.NewWorktree{}, "trust")
	f.prints(f.Root, "ls; git worktree list | wc -l", "3")

	testkit.WriteFile(t, f.fileOf("later", ".json"), `{"version": 2}`)
	all, err := f.List()
	if testkit.FailsWith(t, err, "newer"); len(all) != 2 {
		t.Errorf("%+v", all)
	}
}

func TestAKilledCreationIsBegunAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	for step := 1; f.killAt(step, func() { f.create("one") }); step++ {
		if all, err := f.List(); len(all) > 0 || err != nil {
			t.Fatalf("%+v %v", all, err)
		}
	}
	f.prints(f.Root, "git worktree list | wc -l; git for-each-ref refs/bottega | wc -l; ls "+f.Folders+" | wc -l", "2\n1\n1")
}

func TestSubmodulesComeAlongWithTheirWorkAndGoBack(t *testing.T) {
	t.Parallel()
	library := newFixture(t, "").Root
	f := newFixture(t, "git -c protocol.file.allow=always submodule -q add "+library+" lib")
	f.sh(f.Root, "cd lib; echo unpushed >> f.txt; git commit -qam Unpushed; echo mine > mine.txt")
	config := f.sh(f.Root, "cat .git/config .git/modules/lib/config")
	dir := f.create("one")
	f.holds(dir, contents(t, f.Root))
	f.prints(dir, "git submodule -q update --init; cd lib; git status --porcelain; git remote get-url origin", "?? mine.txt\n"+library)
	f.sh(dir, "cd lib; sed -i 's/^5$/five/' f.txt; git commit -qam Five; echo new > new.txt")
	want := contents(t, dir)
	f.removeAndRestore("one")
	f.prints(dir, "git -C lib log -1 --format=%s", "Five")
	f.apply("one")
	f.holds(f.Root, want)
	f.prints(f.Root, "cat .git/config .git/modules/lib/config", config)
}

func TestLargeFilesOfGitLFSAreRealFilesInAWorktree(t *testing.T) {
	t.Parallel()
	testkit.Program(t, "git-lfs")
	f := newFixture(t, "git lfs install --local; git lfs track '*.bin'; chmod 644 .gitattributes; printf 'a\\0' > a.bin; printf 'b\\0' > b.bin")
	dir := f.create("one")
	f.holds(dir, contents(t, f.Root))
	f.sh(dir, "printf 'changed\\0' > a.bin; printf 'new\\0' > c.bin")
	want := contents(t, dir)
	f.removeAndRestore("one")
	f.apply("one")
	f.holds(f.Root, want)
	_, err := f.CreateBranch(t.Context(), "one", worktreeapi.NewBranch{Branch: "work"})
	testkit.Must(t, err)
	testkit.Contains(t, f.sh(f.Root, "git show work:c.bin"), "oid sha256:")
}

func TestAWorktreeFollowsItsProjectWhenThatMoves(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	dir := f.create("one")
	moved := filepath.Join(t.TempDir(), "moved")
	testkit.Must(t, os.Rename(f.Root, moved))
	f.Root = moved
	_, release, err := f.Hold(t.Context(), "one")
	testkit.Must(t, err)
	defer release()
	f.prints(dir, "git log --format=%s", "Start")
	testkit.FailsWith(t, f.Remove(t.Context(), "one"), "open in another")
}

func TestANameFromAPromptEndsOnAWholeWordThatMeansSomething(t *testing.T) {
	for prompt, want := range map[string]string{
		"Change the page title to Shop":                     "change-page-title",
		"Fix the crash in the parser":                       "fix-crash-in-parser",
		"Move it out of the way":                            "move-it-out",
		"Add tests and then run them":                       "add-tests",
		"Fix the build. Then deploy it.":                    "fix-build",
		"Hi! Can you please update main.go?":                "update-main-go",
		"Fix the user's page, which doesn't load":           "fix-users-page",
		"Internationalize authentication middleware errors": "internationalize-authentication",
		"Add a café menu":                                   "add-cafe-menu",
		strings.Repeat("x", 40):                             strings.Repeat("x", 32),
		"To":                                                "task",
		"修复":                                                "task",
	} {
		if got := slug(prompt); got != want {
			t.Errorf("%q gives %q, not %q", prompt, got, want)
		}
	}
}
