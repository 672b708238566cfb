//go:build unix

package engine

import (
	"slices"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/checkout"
	"bottega/internal/testkit"
)

// mergeRig has a worktree whose agent and the user have both changed line 5, and each another line.
type mergeRig struct {
	*rig
	name string
	own  *checkout.Checkout
}

func newMergeRig(t *testing.T) *mergeRig {
	r := &mergeRig{rig: newRig(t, event.ApproveAll), name: "one"}
	r.sh("seq 30 > f.txt")
	r.commitAll()
	r.own = r.inWorktree(r.name)
	r.edits("s/^5$/draft/; s/^10$/ten/")
	r.edits("s/^draft$/theirs/")
	r.sh("sed -i 's/^5$/mine/; s/^20$/also-mine/' f.txt")
	return r
}

func (r *mergeRig) edits(script string) { r.shell("sed -i '" + script + "' f.txt") }

func (r *mergeRig) merge() {
	_, err := r.MergeIntoWorktree(r.t.Context(), r.name)
	r.must(err)
}

func (r *mergeRig) restore(turn int) {
	_, err := r.Restore(r.t.Context(), r.chat, turn, false)
	r.must(err)
}

// applies wants these lines, other than numbers, in the main checkout after an apply, and then "conflict" if there was one.
func (r *mergeRig) applies(want string) {
	r.t.Helper()
	applied, err := r.ApplyWorktree(r.t.Context(), r.name, false)
	r.must(err)
	got := slices.DeleteFunc(strings.Fields(r.content("f.txt")), func(line string) bool { return line[0] <= '9' })
	if applied.Conflicts != nil {
		got = append(got, "conflict")
	}
	if strings.Join(got, " ") != want {
		r.t.Errorf("the apply gave %q, not %q", got, want)
	}
}

func TestRevertingAMergeInAWorktreeNeverRevertsTheUsersWork(t *testing.T) {
	const merged = "theirs mine ten also-mine"
	resolveAndApply := func(r *mergeRig) {
		r.merge()
		r.edits("/^[<=>]/d")
		r.applies(merged)
	}
	for name, steps := range map[string]func(r *mergeRig){
		"a restore to the start": func(r *mergeRig) {
			resolveAndApply(r)
			r.restore(1)
			r.applies("theirs mine also-mine")
		},
		"a restore to a draft of the conflicting line": func(r *mergeRig) {
			resolveAndApply(r)
			r.restore(2)
			r.applies(merged + " conflict")
		},
		"a restore, and then an edit of the user's line": func(r *mergeRig) {
			resolveAndApply(r)
			r.restore(1)
			r.edits("s/^20$/twenty/")
			r.applies(merged + " conflict")
		},
		"a restore that is undone": func(r *mergeRig) {
			resolveAndApply(r)
			r.restore(1)
			_, err := r.own.Changes.UndoRestore(r.t.Context(), false)
			r.must(err)
			r.applies(merged)
			r.restore(1)
			r.applies("theirs mine also-mine")
		},
		"a restore to after the merge": func(r *mergeRig) {
			r.merge()
			r.edits("/^[<=>]/d; s/^also-mine/built-on/")
			r.edits("s/^12$/twelve/")
			r.restore(4)
			r.applies("theirs mine ten built-on")
		},
		"a restore before the apply": func(r *mergeRig) {
			r.merge()
			r.restore(2)
			r.applies("mine also-mine conflict")
		},
		"a reject down to accepted work": func(r *mergeRig) {
			_, err := r.own.Changes.Accept(r.t.Context(), nil)
			r.must(err)
			r.merge()
			_, err = r.own.Changes.Reject(r.t.Context(), nil, false)
			r.must(err)
			r.applies("mine also-mine conflict")
		},
		"a fork": func(r *mergeRig) {
			resolveAndApply(r)
			forked, err := r.ForkChat(r.t.Context(), r.chat, 2)
			r.must(err)
			r.name = forked.Worktree.Name
			r.applies(merged + " conflict")
		},
		"git checkout": func(r *mergeRig) {
			resolveAndApply(r)
			testkit.Sh(r.t, r.own.Files().Root(), "git checkout -q f.txt")
			r.applies("theirs mine also-mine")
		},
		"a restore of the agent's own git merge": func(r *mergeRig) {
			r.restore(1)
			r.sh("git commit -qam Mine")
			r.shell("git merge -q main; sed -i 's/^12$/twelve/' f.txt")
			r.applies("mine twelve also-mine")
			r.restore(3)
			r.applies("mine also-mine")
		},
		"a restore past the agent's own copy of the user's edit of its line": func(r *mergeRig) {
			r.restore(1)
			r.edits("s/^12$/twelve/")
			r.edits("s/^25$/first/")
			r.applies("mine twelve also-mine first")
			r.sh("sed -i 's/^first$/reworded/' f.txt")
			r.edits("s/^first$/reworded/")
			r.applies("mine twelve also-mine reworded")
			r.restore(4)
			r.applies("mine twelve also-mine reworded conflict")
		},
	} {
		t.Run(name, func(t *testing.T) { steps(newMergeRig(t)) })
	}
}
