package review

import "testing"

const withUncommittedWork = `git init -q; echo .env > .gitignore; mkdir src; seq 5 | tee a src/c > b; git add .; git commit -qm one
	echo mine | tee -a a b src/c src/untracked > src/.env`

func TestRejectingAGitMoveBringsEverythingBackAndSaysWhatStaysStaged(t *testing.T) {
	for script, staged := range map[string]string{
		"git mv a new":                  "new",
		"git mv a new; echo 6 >> new":   "new",
		"git mv a new; git mv new last": "last",
		"git mv src lib":                "lib/c",
		"git mv -f a b":                 "",
		"mv a new":                      "",
	} {
		t.Run(script, func(t *testing.T) {
			eachWay(t, withUncommittedWork, func(f *fixture) {
				letClockTick()
				before := f.tree()
				f.command(script)
				decided, err := f.Reject(f.ctx, nil, false)
				f.done(decided, err)
				f.equal(f.tree(), before)
				if staged == "" {
					f.equal(decided.Warnings, "[]")
				} else {
					f.contains(decided.Warnings, "unstage them before you commit: "+staged+".")
				}
			})
		})
	}
}

func TestRejectingAMoveWhoseDeletionWasAcceptedAsksFirst(t *testing.T) {
	eachWay(t, withUncommittedWork, func(f *fixture) {
		f.command("echo agent > draft")
		f.command("git mv a new; mv draft final")
		f.done(f.Accept(f.ctx, hunk("a", 0)))
		f.equal(f.refusals(f.Reject(f.ctx, nil, false)), "new:conflict")
		f.equal(f.Run("tail -n1 new; ls | xargs"), "mine\nb new src")
	})
}
