package review

import "testing"

const repository = "seq 5 > a; seq 5 > b; git add .; git commit -qm one; "

func TestCommittedFilesLeaveReview(t *testing.T) {
	for name, init := range map[string]string{
		"usual":  "git init -q; " + repository,
		"packed": "git init -q; " + repository + "git gc -q",
		"sha256": "git init -q --object-format=sha256; " + repository,
		"crlf":   "git init -q; git config core.autocrlf input; " + repository,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, false, init+"\necho mine > untracked")
			f.command(`printf '6\r\n' >> a; rm b untracked; touch c d`)
			f.Run("git add a b c; git commit -qm two")
			f.write("a", "again")
			f.wantPending("a:M1 d:A1 untracked:D1")
			f.rejectAll()
			f.wantFile("a", lines("1 2 3 4 5 6\r"))
		})
	}
}

func TestTheAgentsOwnGitCommands(t *testing.T) {
	const setUp = "git init -q; " + repository + "seq 6 | tee a > b; git commit -qam two; sed -i s/1/mine/ a"
	for script, want := range map[string]string{
		"echo 7 | tee -a a >> b; git commit -qam three":       "a:M1 b:M1",
		"git commit -qam mine; git checkout -q -b old HEAD~2": "a:M2 b:M1",
		"git checkout -qm -b old HEAD~":                       "a:M1",
		"git reset -q --hard HEAD~":                           "a:M2 b:M1",
		"git checkout -q .":                                   "a:M1",
		"git stash -q":                                        "a:M1",
	} {
		t.Run(script, func(t *testing.T) {
			eachWay(t, setUp, func(f *fixture) {
				f.command(script)
				f.wantPending(want)
				f.rejectAll()
				f.contains(f.Run("cat a"), "mine")
			})
		})
	}
}

func TestTheUsersCheckoutIsNotPending(t *testing.T) {
	eachWay(t, "git init -q; "+repository+"git branch old; sed -i s/1/one/ a; git commit -qam two", func(f *fixture) {
		f.command("echo 6 >> a; touch new")
		f.Run("git stash -q; git checkout -q old")
		f.wantPending("new:A1")
	})
}

func TestNestedAndNewRepositories(t *testing.T) {
	eachWay(t, "git init -q inner; cd inner; "+repository, func(f *fixture) {
		f.command("echo 6 | tee -a inner/a inner/b > outer")
		f.Run("git -C inner commit -qm two a; git init -q; git add outer; git commit -qm one")
		f.wantPending("inner/b:M1")
	})
}

func TestTheAgentsCommitIsMarkedAndTheUsersIsAReview(t *testing.T) {
	eachWay(t, "git init -q; "+repository, func(f *fixture) {
		f.command("echo 6 | tee -a a >> b")
		f.command("git commit -qm two a")
		files := f.pending().Files
		f.equal([]bool{files[0].Committed, files[1].Committed}, "[true false]")
		server := f.begin("serve")
		f.check(errorOf(server.Background()))
		f.Run("git commit -qm three b")
		f.wantPending("a:M1")
		f.write("a", "again")
		f.equal(f.pending().Files[0].Committed, false)
	})
}

func TestARejectDoesNotWriteTheBranchThatTheAgentLeft(t *testing.T) {
	eachWay(t, "git init -q; "+repository+"git branch old; sed -i s/1/one/ a; git commit -qam two", func(f *fixture) {
		f.command("git checkout -q old; echo 6 >> a")
		f.done(f.Reject(f.ctx, nil, !f.traced))
		f.equal(f.Run("git status -s"), "")
	})
}

func TestARestoreOnAnotherBranchSaysSo(t *testing.T) {
	f := newFixture(t, false, "git init -qb main; "+repository)
	start := f.checkpoint()
	f.write("new", "work")
	f.Run("git checkout -qb other")
	plan, err := f.PlanRestore(f.ctx, chat, start)
	f.check(err)
	f.equal([]string{plan.Branch, plan.CurrentBranch}, "[main other]")
	decided, err := f.Restore(f.ctx, chat, start, false)
	f.done(decided, err)
	f.contains(decided.Warnings, "on the branch main, but the files were restored on other")
	f.equal(decided.Paths, "[new]")
}
