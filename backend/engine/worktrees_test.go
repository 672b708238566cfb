package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/worktree/worktreeapi"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func (r *rig) commitAll() {
	testkit.Sh(r.t, r.dir, "git init -q -b main; git config user.name Test; git config user.email test@example.com; git add -A; git commit -q --allow-empty -m Start")
}

// inWorktree has the rig's chat run in a new worktree.
func (r *rig) inWorktree(name string) *checkout.Checkout {
	r.t.Helper()
	made, err := r.CreateWorktree(r.t.Context(), event.NewWorktree{Name: name, Chat: r.chat})
	r.must(err)
	opened, err := r.core.OpenCheckout(made.Path)
	r.must(err)
	return opened
}

func (r *rig) worktree(name string) event.Worktree {
	all, err := r.Worktrees()
	r.must(err)
	return all[slices.IndexFunc(all, func(w event.Worktree) bool { return w.Name == name })]
}

func TestAWorktreesAgentReachesNeitherTheMainCheckoutNorBottegasData(t *testing.T) {
	testkit.NeedsSandbox(t)
	r := newRig(t, event.ApproveAuto)
	r.write("a.txt", "main\n")
	r.commitAll()
	sibling, err := r.CreateWorktree(t.Context(), event.NewWorktree{Name: "sibling"})
	r.must(err)
	own, secret := r.inWorktree("own"), filepath.Join(r.core.Shared.Home.Config.DataDir(), "secret.txt")
	testkit.WriteFile(t, secret, "SECRET")
	r.model.Add(modeltest.Shell(fmt.Sprintf("cat %s %s/a.txt; echo x >> %s/a.txt; echo x > ../up; echo own > a.txt; git status --short", secret, sibling.Path, r.dir)), modeltest.Say("Done."))
	r.turn("Stray.")
	result := r.model.Requests()[1].Results()[0]
	if r.expect(result, " M a.txt"); strings.Contains(result, "SECRET") || strings.Contains(result, "main\n") {
		t.Error(result)
	}
	if r.content("a.txt") != "main\n" || workspace.Exists(own.Files().Abs("../up")) {
		t.Error("the command wrote outside its worktree")
	}
}

func TestASetupRunsOnceTrustedAndItsFilesAreNoWork(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Shell("cat made.txt > work.txt"), modeltest.Say("Done."))
	gate := filepath.Join(t.TempDir(), "gate")
	testkit.Sh(t, r.dir, "mkfifo "+gate)
	r.must(os.Mkdir(filepath.Join(r.dir, ".cursor"), 0o755))
	r.write(".cursor/worktrees.json", "\ufeff{\r\n// For each worktree.\r\n\"setup-worktree\": [\"false\"], \"setup-worktree-unix\": \"setup.sh\",\r\n}")
	r.write(".cursor/setup.sh", "echo Installing; ln -s \"$ROOT_WORKTREE_PATH/node_modules\" .; cat "+gate+" > made.txt; exit 3")
	r.commitAll()
	own := r.inWorktree("one")
	if state := r.worktree("one").Setup; state != worktreeapi.SetupUntrusted {
		t.Fatal(state)
	}
	testkit.FailsWith(t, r.RunWorktreeSetup(t.Context(), "one"), "not trusted")
	r.must(r.SetTrust(t.Context(), r.Trust(t.Context()).Fingerprint, true))
	r.must(r.RunWorktreeSetup(t.Context(), "one"))
	r.send("Work.")
	r.waitFor(func(e event.Event) bool {
		return e.Item != nil && strings.Contains(e.Item.Text, "Waiting for the worktree")
	})
	testkit.Eventually(t, "the output", func() bool {
		log, _ := r.WorktreeSetupLog("one")
		return strings.Contains(log, "Installing")
	})
	r.expect(strings.Join(r.Activity(), "\n"), "Setup of the worktree one")
	_, err := r.ApplyWorktree(t.Context(), "one", false)
	testkit.FailsWith(t, err, "an agent is working")
	r.must(os.WriteFile(gate, []byte("ready\n"), 0))
	r.ending()

	log, err := r.WorktreeSetupLog("one")
	r.must(err)
	if r.expect(log, "code 3"); r.worktree("one").Setup != worktreeapi.SetupFailed {
		t.Error(r.worktree("one"))
	}
	applied, err := r.ApplyWorktree(t.Context(), "one", false)
	if r.must(err); !slices.Equal(applied.Files, []string{"work.txt"}) || r.content("work.txt") != "ready\n" {
		t.Errorf("%+v", applied)
	}
	here, err := r.Pending(t.Context())
	r.must(err)
	there, err := own.Changes.Pending(t.Context())
	if r.must(err); len(here.Files) != 1 || here.Files[0].Sources[0].Chat != r.chat || len(there.Files) > 0 {
		t.Errorf("%+v and %+v", here, there)
	}
}

func TestAChatContinuesInItsWorktreeAfterARemovalAndARestart(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Shell("echo one > a.txt"), modeltest.Say("Done."))
	r.commitAll()
	own := r.inWorktree("one")
	r.turn("Work.")
	r.expect(r.model.Last().From("user"), "Git branch: none, detached at ")
	r.expect(r.model.Last().From("user"), "This is a git worktree")
	other := r.openAgain(Options{})
	testkit.FailsWith(t, other.RemoveWorktree(t.Context(), "one"), "open in another")
	r.must(r.RemoveWorktree(t.Context(), "one"))
	testkit.FailsWith(t, r.Send(r.chat, event.Message{Text: "More."}), "restore it")

	r.must(other.RestoreWorktree(t.Context(), "one"))
	if chats, err := other.Chats(); err != nil || chats[0].Worktree != "one" || !workspace.Exists(own.Files().Abs("a.txt")) {
		t.Fatalf("%+v %v", chats, err)
	}
	_, err := other.Restore(t.Context(), r.chat, 1, false)
	if r.must(err); workspace.Exists(own.Files().Abs("a.txt")) {
		t.Error("its checkpoint did not come back with it")
	}
	r.must(other.RemoveWorktree(t.Context(), "one"))
	r.must(other.DeleteWorktree(t.Context(), "one"))
	_, err = r.Restore(t.Context(), r.chat, 1, false)
	testkit.FailsWith(t, err, "another checkout")
}

func TestAForkHasTheTurnsAndFilesFromBeforeItsMessage(t *testing.T) {
	for _, from := range []string{"", "source"} {
		t.Run("from "+from, func(t *testing.T) {
			done := modeltest.Say("Done.")
			r := newRig(t, event.ApproveAll, modeltest.Shell("echo first > a.txt"), done, modeltest.Shell("echo second > a.txt; rm b.txt; touch c.txt"), done,
				modeltest.Shell("cat *.txt; ls; echo forked > d.txt"), done)
			r.write("b.txt", "kept\n")
			r.commitAll()
			in := r.core.Main
			if from != "" {
				in = r.inWorktree(from)
			}
			r.turn("First.")
			r.turn("Second.")
			forked, err := r.ForkChat(t.Context(), r.chat, 2)
			r.must(err)
			r.chat = forked.Chat
			r.turn("Otherwise.")
			last := r.model.Requests()[5]
			r.expect(last.Results()[1], "first\nkept\n")
			if r.expect(last.Body, "First.", forked.Worktree.Path); strings.Contains(last.Body, "Second.") || strings.Contains(last.Results()[1], "c.txt") {
				t.Errorf("the fork knows what came later: %s", last.Body)
			}
			if text, _ := os.ReadFile(in.Files().Abs("a.txt")); string(text) != "second\n" {
				t.Errorf("the original has %q", text)
			}
			want := map[string]int{"": 1, "source": 2}[from] // what a worktree has not applied is its fork's too
			if changes, err := r.WorktreeChanges(t.Context(), forked.Worktree.Name); err != nil || len(changes) != want {
				t.Errorf("%+v %v", changes, err)
			}
		})
	}
}

func TestTheWorktreeUsedLongestAgoIsRemovedPastTheLimit(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.commitAll()
	earlier := r.openAgain(Options{})
	for n := range 15 {
		made, err := earlier.CreateWorktree(t.Context(), event.NewWorktree{Name: fmt.Sprint("w", n)})
		r.must(err)
		testkit.WriteFile(t, filepath.Join(made.Path, "work.txt"), "work")
	}
	r.must(earlier.Close())
	r.inWorktree("new")
	if !r.worktree("w0").Removed || r.worktree("w1").Removed {
		t.Fatal(r.Worktrees())
	}
	r.must(r.RestoreWorktree(t.Context(), "w0"))
	if !workspace.Exists(filepath.Join(r.worktree("w0").Path, "work.txt")) {
		t.Error("its work is gone")
	}
}

func TestAWorktreesReviewKeepsNoSecondCopyAndStillReverts(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Shell("true > made"), modeltest.Say("Done."), modeltest.Shell("rm .git *.bin"), modeltest.Say("Done."))
	testkit.Sh(t, r.dir, "head -c 4000000 /dev/urandom > committed.bin")
	r.commitAll()
	testkit.Sh(t, r.dir, "head -c 4000000 /dev/urandom > uncommitted.bin")
	own := r.inWorktree("one")
	r.turn("Work.")
	data, _ := r.core.Shared.Home.Config.ExistingDir(own.Files().Root())
	testkit.Sh(t, data, "test $(cat review.db* | wc -c) -lt 2000000")
	testkit.Sh(t, r.dir, "git gc -q --prune=now")
	r.turn("Destroy.")
	_, err := own.Changes.Reject(t.Context(), nil, false)
	r.must(err)
	testkit.Sh(t, own.Files().Root(), "for name in committed.bin uncommitted.bin; do cmp $name $0/$name; done", r.dir)
}

func TestTheModelHearsOnceOfASetupThatDidNotSucceedAndCanReadItsOutput(t *testing.T) {
	r := newRig(t, event.ApproveAsk)
	r.trusting(map[string]string{".cursor/worktrees.json": `{"setup-worktree": ["echo Fetching; test ! -e hang || sleep 600; test -e fixed"]}`})
	r.commitAll()
	own := r.inWorktree("one")
	hears := func(want map[string]int) string {
		t.Helper()
		r.turn("Work.")
		r.counts(r.model.Last().From("user"), want)
		return r.model.Last().From("user")
	}
	_, path, _ := strings.Cut(hears(map[string]int{"setup failed": 1}), "Its output is in ")
	path, _, _ = strings.Cut(path, "\n")
	r.model.Add(modeltest.Read(path))
	r.turn("Read the output.")
	r.expect(strings.Join(r.model.Last().Results(), ""), "Fetching", "code 1")
	hears(map[string]int{"worktree's setup": 1})

	testkit.Sh(t, own.Files().Root(), "touch hang")
	r.must(r.RunWorktreeSetup(t.Context(), "one"))
	r.StopWorktreeSetup("one")
	hears(map[string]int{"setup did not finish": 1})
	testkit.Sh(t, own.Files().Root(), "mv hang fixed")
	r.must(r.RunWorktreeSetup(t.Context(), "one"))
	hears(map[string]int{"setup has now succeeded": 1})

	r.chat = NewChatID()
	r.must(r.UseWorktree(t.Context(), r.chat, "one"))
	hears(map[string]int{"worktree's setup": 0})
}
