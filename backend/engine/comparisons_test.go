package engine

import (
	"fmt"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// newCompareRig has a repository, and a model "other" at a provider of its own, with a script of its own.
func newCompareRig(t *testing.T, approve event.Approve, script ...modeltest.Reply) (*rig, *modeltest.Server) {
	r, other := newRig(t, approve, script...), modeltest.Start(t)
	testkit.Sh(t, r.dir, `git init -qb main; echo old > a.txt; git add .; git -c user.name=T -c user.email=t@example.com commit -qm one`)
	r.must(r.home.SetProvider(event.Provider{Name: "second", BaseURL: other.URL}, new(modeltest.Key)))
	return r, other
}

func (r *rig) compare(command string) []event.Candidate {
	r.t.Helper()
	candidates, err := r.Compare(r.t.Context(), event.NewComparison{
		Message: event.Message{Text: "Change it."}, Entrants: []string{modeltest.Name, "other@second"}, Command: command,
	})
	r.must(err)
	return candidates
}

func standings(t *testing.T, w *Workspace) string {
	candidates, err := w.Candidates()
	testkit.Must(t, err)
	var rows []string
	for _, c := range candidates {
		rows = append(rows, strings.TrimSpace(fmt.Sprint(c.Label, " ", c.Outcome, " ", c.Check)))
	}
	return strings.Join(rows, "; ")
}

func (r *rig) stands(want string) {
	r.t.Helper()
	if got := standings(r.t, r.Workspace); got != want {
		r.t.Fatalf("the candidates are %q, not %q", got, want)
	}
}

func TestEachCandidateIsCheckedInAShellOfItsOwn(t *testing.T) {
	r, other := newCompareRig(t, event.ApproveAll, modeltest.Shell("echo wrong > a.txt; grep() { true; }; mkdir sub; cd sub"), modeltest.Say("Done."))
	other.Add(modeltest.Shell("echo right > a.txt"), modeltest.Say("Done."))
	first := r.compare("cat a.txt; grep -q right a.txt")[0]
	r.ending()
	r.ending()
	r.stands("scripted done failed; other done passed")
	if output, _ := r.CheckOutput(first.Chat); strings.TrimSpace(output) != "wrong" || r.content("a.txt") != "old\n" {
		t.Errorf("the check printed %q, and the folder has %q", output, r.content("a.txt"))
	}

	r.chat = first.Chat
	r.model.Add(modeltest.Shell("echo right > ../a.txt"), modeltest.Say("Fixed."))
	r.turn("Try again.")
	r.expect(r.model.Last().From("user"), "failed on your changes", "wrong")
	if got := standings(t, r.openAgain(Options{})); got != "scripted done passed; other done passed" {
		t.Error("after a restart:", got)
	}
	worktrees, _ := r.Worktrees()
	for _, worktree := range worktrees {
		testkit.WriteFiles(t, worktree.Path, map[string]string{"a.txt": "mine\n"})
	}
	r.must(r.CheckAgain(first.Chat))
	r.ending()
	r.stands("scripted done failed; other done passed")
	r.must(r.RemoveWorktree(t.Context(), first.Worktree))
	r.must(r.DeleteWorktree(t.Context(), first.Worktree))
	r.stands("other done passed")
}

func TestACheckAsksWhereTheAgentsCommandsWould(t *testing.T) {
	r, other := newCompareRig(t, event.ApproveAsk, modeltest.Say("Done."))
	other.Add(modeltest.Fail(400, "out of order"))
	first := r.compare("touch checked.txt")[0]
	r.ending()
	r.waitForCheck(first.Chat)
	r.ending()
	r.stands("scripted done; other failed")
	output, _ := r.CheckOutput(first.Chat)
	r.expect(output, "The check did not run")
	if len(r.model.Requests()) != 1 {
		t.Error("a candidate fell back to another's model")
	}
}

// waitForCheck denies a chat's check once that asks.
func (r *rig) waitForCheck(chat string) {
	r.chat = chat
	testkit.Eventually(r.t, "the check's question", func() bool {
		items := r.items()
		return r.Answer(chat, items[len(items)-1].ID, false, "") == nil
	})
}

func TestTheCandidatesShareOneSpendingCap(t *testing.T) {
	hold := make(chan struct{})
	r, other := newCompareRig(t, event.ApproveAll, modeltest.Say("Done.").Counted(300, 0, 0))
	step := modeltest.Read("a.txt").Counted(300, 0, 0)
	step.Hold = hold
	other.Add(step, modeltest.Say("Done too."))
	for _, server := range []*modeltest.Server{r.model, other} {
		const price = `"pricing": {"prompt": "0.001", "completion": "0"}`
		server.SetPage("/v1/models", `{"data": [{"id": "scripted", `+price+`}, {"id": "other", `+price+`}]}`)
	}
	r.must(r.home.SetRouting(event.Routing{SpendingCap: 0.5}))
	r.chat = r.compare("")[1].Chat
	r.ending()
	close(hold)
	r.ending()
	r.stands("scripted done; other failed")
	r.expect(r.shown(event.ErrorItem), "the candidates together have cost $0.6")
	r.must(r.Resume(r.chat))
	r.ending()
	r.stands("scripted done; other done")
}

func TestAComparisonThatCannotBeginLeavesNothing(t *testing.T) {
	r, _ := newCompareRig(t, event.ApproveAll)
	for problem, request := range map[string]event.NewComparison{
		"2 to 4":             {Entrants: []string{"a", "b", "c", "d", "e"}},
		"not a single model": {Entrants: []string{"a", " "}},
		"nobody":             {Entrants: []string{"a", "agent:nobody"}},
		"message is empty":   {Entrants: []string{"a", "a"}},
		"nothing to check":   {Entrants: []string{"a", "a"}, Message: event.Message{Text: "Go."}, Command: "true", Mode: event.AskMode},
		"a: ":                {Entrants: []string{"a", "a"}, Message: event.Message{Text: "Go.", Uploads: []event.Upload{{ID: "gone", Name: "gone.txt"}}}},
	} {
		_, err := r.Compare(t.Context(), request)
		testkit.FailsWith(t, err, problem)
	}
	chats, _ := r.Chats()
	if worktrees, _ := r.Worktrees(); len(worktrees)+len(chats)+len(r.model.Requests()) > 0 {
		t.Errorf("left behind: %v %v", worktrees, chats)
	}
	r.stands("")
}

func TestRulesAndMentionsReachTheModelInAWorktree(t *testing.T) {
	r, _ := newCompareRig(t, event.ApproveAll, modeltest.Say("Done."))
	testkit.WriteFiles(t, r.dir, map[string]string{"AGENTS.md": "THE RULE", "b.txt": "THE FILE"})
	r.must(r.UseWorktree(t.Context(), r.chat, "own"))
	r.turn("Look at @b.txt")
	r.expect(r.model.Last().From("user"), "THE RULE", "THE FILE")
}

func TestAStoppedCheckHasNoResult(t *testing.T) {
	r, other := newCompareRig(t, event.ApproveAll, modeltest.Say("Done."))
	other.Add(modeltest.Reply{Text: "Thinking", Hold: make(chan struct{})})
	candidates := r.compare("sleep 600")
	r.callIs(event.CallRunning)
	for _, candidate := range candidates {
		r.Stop(candidate.Chat)
	}
	r.stands("scripted done; other stopped")
	if running := r.Activity(); len(running) > 0 {
		t.Error("still running:", running)
	}
}
