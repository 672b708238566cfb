//go:build live

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"bottega/internal/testkit"
)

func TestLiveKillsInAndAroundWorktreesLoseNothing(t *testing.T) {
	v := newTimedVictim(t)
	v.users[".gitignore"] = "*.local\n"
	v.put(".gitignore", v.users[".gitignore"])
	v.git("git init -q -b main; git config user.name Test; git config user.email test@example.com; git add -A; git commit -qm Start")
	for ; min(v.tally["run"], v.tally["apply"], v.tally["remove"]) < 25; v.round++ {
		name := fmt.Sprint("task", v.round)
		v.userEdits()
		v.git("git add a.txt")
		repository := v.git(repositoryState)
		there := v.killRun(name)
		v.killApply(name, there)
		v.killRemove(name, there)
		if now := v.git(repositoryState); now != repository {
			t.Fatalf("round %d: the user's repository was\n%s\nand is\n%s", v.round, repository, now)
		}
		// Each of these has a name for an instant, in which a kill can come.
		logs, _ := filepath.Glob(filepath.Join(v.temp, "bottega-git*"))
		for _, log := range logs {
			v.must(os.Remove(log))
		}
		if v.tally["git logs left"] += len(logs); v.tally["git logs left"] > 5 {
			t.Fatal("kills leave git's logs in the temporary folder")
		}
		v.checkNoTemporaryFiles()
	}
	v.git("git fsck --no-dangling")
	t.Log(v.tally)
}

const repositoryState = "git ls-files --stage; git for-each-ref; git worktree list; cat .git/HEAD .git/config; find .git -name '*.lock'"

func (v *victim) git(script string) string {
	v.t.Helper()
	return testkit.Sh(v.t, v.dir, "set -e; export GIT_CONFIG_GLOBAL=/dev/null; "+script)
}

func (v *victim) worktree(name string) listedWorktree {
	var listed []listedWorktree
	output, warnings := v.run(0, "worktree", "list", "--all", "--json")
	v.must(json.Unmarshal([]byte(output), &listed))
	n := slices.IndexFunc(listed, func(w listedWorktree) bool { return w.Name == name })
	if n < 0 || warnings != "" {
		v.t.Fatalf("round %d: %s is not listed cleanly: %s%s", v.round, name, output, warnings)
	}
	return listed[n]
}

// killRun cuts short the making of a worktree, or the turn in it. It gives the worktree, with the agent's work pending.
func (v timedVictim) killRun(name string) *victim {
	v.script()
	v.killSometime("run", "run", "--worktree", name, "--approve", []string{"all", "auto"}[v.round%2], v.mark("prompt"))
	finishedSteps := len(v.model.Requests()) - 1
	v.expectFiles("after a run in a worktree", v.users)
	v.model.Forget()
	v.run(0, "run", "--worktree", name, v.mark("again"))

	there, inside := *v.victim, *v.cli
	inside.dir = v.worktree(name).Path
	there.cli, there.users, there.cutCommand = &inside, maps.Clone(v.users), finishedSteps >= 2
	there.checkHunks(finishedSteps)
	there.checkReject(false, false)
	return &there
}

// killApply wants an apply whole or absent, and the user's edits kept on both sides of it.
func (v timedVictim) killApply(name string, there *victim) {
	there.put("by-hand.txt", v.mark("by hand"))
	there.put(sharedFiles[2], there.files()[sharedFiles[2]]+v.mark("by hand"))
	work := there.files()
	v.killSometime("apply", "worktree", "apply", name)
	v.run(0, "review", "list")
	if _, arrived := v.files()["by-hand.txt"]; arrived {
		v.tally["applies made"]++
		v.expectFiles("after an apply that was made", work)
	} else {
		v.expectFiles("after an apply that was not made", v.users)
	}
	v.run(0, "worktree", "apply", name)
	v.expectFiles("after the second apply", work)
	there.expectFiles("in the worktree after the apply", work)
	v.userEdits()
	v.checkReject(false, true)
}

// killRemove wants back the worktree's commit, its index, and its untracked and ignored files.
func (v timedVictim) killRemove(name string, there *victim) {
	const state = "git log --format=%H; git status --porcelain --ignored"
	there.git("git add by-hand.txt; git commit -qm Mine; echo staged >> by-hand.txt; git add by-hand.txt; echo more | tee -a by-hand.txt untracked > settings.local")
	work, before := there.files(), there.git(state)
	if v.killSometime("remove", "worktree", "remove", name); v.worktree(name).Removed {
		v.tally["removals made"]++
	}
	if v.random.IntN(2) == 0 {
		v.run(0, "worktree", "remove", name)
		v.git("git worktree prune; git gc -q --prune=now")
	}
	v.killSometime("restore", "worktree", "restore", name)
	v.run(0, "worktree", "restore", name)
	if there.expectFiles("after the restore", work); there.git(state) != before {
		v.t.Fatalf("round %d: the worktree was\n%s\nand is\n%s", v.round, before, there.git(state))
	}
	there.run(0, "review", "list")
	v.run(0, "worktree", "remove", name)
	v.run(0, "worktree", "delete", name)
	v.expectFiles("after the removal", v.users)
}
