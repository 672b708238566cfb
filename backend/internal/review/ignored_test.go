package review

import "testing"

const withIgnored = `printf '/data\n.env\n*.sqlite3\ncache\n' > .gitignore; mkdir -p data/deep app/cache app/empty
	echo 'MINE,1' > data/x.csv; printf '\0\1' > data/deep/y.bin; ln -s x.csv data/link; chmod 600 data/x.csv
	truncate -s 1100000 db.sqlite3; echo old > sample.csv
	echo 1 > app/main.py; echo K=1 > app/.env; echo MINE > app/cache/z; truncate -s 1100000 app/big.sqlite3
	git init -q; git add .; git commit -qm one`

func TestWhatATracedCommandDestroysComesBack(t *testing.T) {
	for name, scripts := range map[string][]string{
		"git clean":              {"git clean -fdxq -e empty"},
		"a folder":               {"rm -rf data"},
		"emptied":                {": > db.sqlite3"},
		"written in place":       {"printf changed | dd of=db.sqlite3 conv=notrunc status=none"},
		"replaced":               {"sed -i s/1/2/ data/x.csv"},
		"appended, emptied":      {"echo 2 >> data/x.csv", "git status -s; echo 'MINE,1' > data/x.csv"},
		"no longer ignored":      {": > .gitignore; rm -r data"},
		"moved in":               {"mv data/x.csv x.csv; sed -i s/1/2/ x.csv", "mv x.csv y.csv", "mv y.csv sample.csv"},
		"folder moved in":        {"mv data dataset"},
		"moved out":              {"mv data ../data.$$; rm -r ../data.$$"},
		"among build output":     {"mv data node_modules; rm -r node_modules"},
		"renamed, still ignored": {"mv data/deep data/old; mkdir data/deep; echo new > data/deep/y.bin"},
		"through a hard link":    {"ln data/x.csv twin", "echo other > twin"},
		"a link that has gone":   {"ln sample.csv data/twin; echo other > data/twin; rm data/twin"},
		"moved with a folder":    {"mv data/x.csv x.csv", "mv x.csv app/y.csv", "echo more >> app/y.csv; mv app lib"},
		"a failed removal":       {"mv ../missing data/x.csv 2>/dev/null || echo lost > data/x.csv"},
		"renamed and pruned":     {"mv app server; echo changed > server/cache/z"},
	} {
		t.Run(name, func(t *testing.T) {
			eachTracedWay(t, withIgnored, func(f *fixture) {
				letClockTick()
				before, start := f.tree(), f.checkpoint()
				for _, script := range scripts {
					f.command(script)
					letClockTick()
				}
				f.equal(f.pending().Loss, "")
				if name == "appended, emptied" { // appending destroys nothing, and is not reverted
					f.rejectAll()
					f.wantFile("data/x.csv", "MINE,1\n2\n")
					return
				}
				after := f.tree()
				f.rejectAll()
				f.equal(f.tree(), before)
				f.done(f.Undo(f.ctx, false))
				f.equal(f.tree(), after)
				f.done(f.Restore(f.ctx, chat, start, false))
				f.equal(f.tree(), before)
			})
		})
	}
}

func TestRejectingAMovedFileNeverDeletesItsOnlyCopy(t *testing.T) {
	eachWay(t, withIgnored, func(f *fixture) {
		f.command("mv data/x.csv x.csv; sed -i s/1/2/ x.csv")
		f.command("mv x.csv y.csv")
		f.refusals(f.Reject(f.ctx, hunk("y.csv", 0), false))
		f.refusals(f.Reject(f.ctx, nil, false))
		f.Run("cat data/x.csv ?.csv 2>/dev/null | grep MINE")
	})
	eachTracedWay(t, withIgnored+"; echo MINE > ../elsewhere", func(f *fixture) {
		letClockTick()
		f.command("mv data/x.csv x.csv; mv ../elsewhere .; sed -i s/E/e/ elsewhere")
		f.done(f.Accept(f.ctx, hunk("data/x.csv", 0)))
		f.equal(f.refusals(f.Reject(f.ctx, nil, false)), "elsewhere:conflict x.csv:conflict")
	})
}

func TestARenamedFolderGoesBackWhole(t *testing.T) {
	for _, scripts := range [][]string{{"mv app server"}, {"mv app server", "mv server api"}, {"mkdir src; mv app src/"}} {
		eachWay(t, withIgnored, func(f *fixture) {
			letClockTick()
			before := f.tree()
			for _, script := range scripts {
				f.command(script)
			}
			after := f.tree()
			f.equal([]any{len(f.pending().Files), f.pending().Loss}, "[2 ]")
			f.rejectAll()
			f.equal(f.Run("rmdir src 2>/dev/null || true; ls | xargs"), "app data db.sqlite3 sample.csv")
			f.equal(f.tree(), before)
			f.done(f.Undo(f.ctx, false))
			f.equal(f.tree(), after)
		})
	}
}

func TestARepositoryComesBackOnlyWholeAndIntoAnEmptyPlace(t *testing.T) {
	for script, want := range map[string]string{
		"rm -rf .git":                               ".git:D1",
		"git gc -q; rm -rf .git":                    ".git:D1",
		"mv .git ../git.$$; rm -rf ../git.$$":       ".git:D1",
		"git branch b; git branch -qD b; git gc -q": "",
	} {
		eachTracedWay(t, withIgnored, func(f *fixture) {
			f.command(script)
			f.wantPending(want)
			f.rejectAll()
			f.equal(f.Run("git fsck; git status -s; git log --format=%s"), "one")
		})
	}
	eachTracedWay(t, withIgnored, func(f *fixture) {
		f.command("rm -rf .git; git init -q; git commit -q --allow-empty -m new")
		f.equal(f.refusals(f.Reject(f.ctx, nil, true)), ".git:failed")
		f.equal(f.Run("git log --format=%s"), "new")
		f.command("rm -rf .git/objects")
		f.contains(f.pending().Loss, ": .git/.")
		f.Run("rm -rf .git")
		f.rejectAll()
		f.equal(f.refusals(f.Undo(f.ctx, false)), ".git:failed")
		f.equal(f.Run("git log --format=%s"), "one")
	})
}

func TestALargeFileComesBackWithinTheQuotaAndIsALossPastIt(t *testing.T) {
	eachTracedWay(t, "echo data > .gitignore; mkdir data; echo x | tee data/1 > data/2; truncate -s 51M data/1; truncate -s 200M data/2", func(f *fixture) {
		f.snapshot.Quota = 100 << 20
		command := f.begin("rm")
		f.check(errorOf(command.LeaveJobs()))
		f.within(command, "rm data/1 data/2")
		changes, err := command.End()
		f.check(err)
		f.equal(changes, "{[{data/1 0 deleted 0 0 }] [data/2]}")
		f.contains(errorless(f.TakeNotices(chat)), "cannot be restored: data/2")
		f.check(f.locked(f.ctx, (*heldLock).collect))
		f.done(f.Reject(f.ctx, nil, true))
		f.equal(f.Run("head -n1 data/1 | head -c1; wc -c < data/1"), "x53477376")
	})
}

func errorless[T any](value T, _ error) T { return value }

func TestWithoutATraceARemovedIgnoredFolderIsALoss(t *testing.T) {
	f := newFixture(t, false, withIgnored+"; mkdir node_modules")
	f.command("rm -r data node_modules")
	decided, err := f.Reject(f.ctx, nil, false)
	f.done(decided, err)
	f.contains(decided.Warnings, "restored: data/.")
	f.contains(f.pending().Loss, "data/")
}

func TestGeneratedFoldersStayOutOfReview(t *testing.T) {
	const setUp = "mkdir -p src kept/node_modules; echo 1 | tee src/a > kept/node_modules/a; git init -q; git add kept"
	eachWay(t, setUp, func(f *fixture) {
		f.checkpoint()
		command := f.begin("install")
		f.within(command, "mkdir -p env/lib node_modules/x; touch env/lib/a")
		f.equal(len(f.pending().Files), 1)
		f.within(command, "touch env/pyvenv.cfg env/lib/b node_modules/x/a app.py CACHEDIR.TAG src/CACHEDIR.TAG")
		f.equal(len(f.end(command)), 3)
		f.EndTurn(chat)
		f.checkpoint()
		f.command("echo 2 | tee src/a > kept/node_modules/a; rm -r node_modules env")
		f.wantPending("CACHEDIR.TAG:A1 app.py:A1 kept/node_modules/a:M1 src/CACHEDIR.TAG:A1 src/a:M1")
		f.equal(f.pending().Loss, "")
	})
}

func TestAddedFilesLeaveOnceIgnoredAndCoveredOnesStayCovered(t *testing.T) {
	eachWay(t, `mkdir lib; printf '\0\1' > lib/mine`, func(f *fixture) {
		f.checkpoint()
		f.command("mkdir logs; touch logs/a a.tmp")
		f.write(".gitignore", lines("lib logs *.tmp"))
		f.write("b.tmp", "a patch is always covered")
		f.command("true")
		f.command(`printf '\0\2' > lib/mine`)
		f.wantPending(".gitignore:A1 b.tmp:A1 lib/mine:M1")
		f.done(f.Reject(f.ctx, nil, false))
		f.wantFile("lib/mine", "\x00\x01")
		f.wantPending("a.tmp:A1 logs/a:A1")
		f.Run("printf 'logs\\n*.tmp' > .gitignore")
		f.wantPending("")
		f.Run("rm .gitignore")
		f.wantPending("")
	})
}

func TestWhatIsNotOutputInAnIgnoredBuildFolderComesBack(t *testing.T) {
	const setUp = `git init -q; echo build > .gitignore; mkdir -p build/keys build/lib build/CMakeFiles; cp /bin/true build/app
		echo mine | tee build/notes.txt build/keys/release build/main.o build/main.js.map build/deploy.js build/index.html build/Makefile build/lib/sign.py > build/CMakeFiles/log.txt`
	for _, script := range []string{"rm -r build", "git clean -fdxq", "mv build ../build.$$", "cd build; for f in app Makefile *.* */*; do echo new > $f; done"} {
		t.Run(script, func(t *testing.T) {
			eachTracedWay(t, setUp+"; git add .", func(f *fixture) {
				letClockTick()
				f.equal(len(f.command(script)), 6)
				f.rejectAll()
				f.equal([]string{f.Run("cd build; cat notes.txt keys/release deploy.js index.html Makefile lib/sign.py | xargs"), f.pending().Loss}, "[mine mine mine mine mine mine ]")
			})
		})
	}
}
