package review

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/review/reviewapi"
)

const project = `mkdir -p src/deep empty; mkdir -m 700 private; seq 9 > src/a; seq 5 > src/deep/b; echo key > private/key
	chmod 600 private/key; echo true > run; chmod 755 run; ln -s src/a link; echo x > hard; ln hard src/hard`

func TestRejectPutsTheTreeBack(t *testing.T) {
	for name, c := range map[string]struct{ script, pending string }{
		"edit and mode":      {"sed -i s/2/two/ src/a; chmod 644 run", "run:M1 src/a:M1"},
		"private folder":     {"rm -r private link", "link:D1 private/key:D1"},
		"new folders":        {"mkdir -p x/y x/z; touch x/y/1 empty/2", "empty/2:A1 x/y/1:A1"},
		"file to folder":     {"rm run; mkdir run; touch run/in", "run:D1 run/in:A1"},
		"folder to file":     {"rm -r src/deep; echo f > src/deep", "src/deep:A1 src/deep/b:D1"},
		"folder to link":     {"rm -r src/deep; ln -s ../private src/deep", "src/deep:A1 src/deep/b:D1"},
		"file to link":       {"ln -sf src/a run; rm link; echo f > link", "link:M1 run:M1"},
		"folder moved":       {"mv private moved", "moved/key:A1 private/key:D1"},
		"hard link":          {"echo y >> hard", "hard:M1 src/hard:M1"},
		"new hard link":      {"ln src/a twin; echo y >> twin", "src/a:M1 twin:A1"},
		"hard link replaces": {"ln -f src/a run", "run:M2"},
		"same size and time": {"touch -r run ../then; echo fals > run; touch -r ../then run", "run:M1"},
		"odd names":          {`touch "$(printf 'caf\351')" "$(printf 'a\nb')" ./-rf`, "-rf:A1 a\nb:A1 caf\\xe9:A1"},
		"hidden by a rule":   {"echo src > .gitignore; rm src/a; echo 6 >> src/deep/b", ".gitignore:A1 src/a:D1 src/deep/b:M1"},
		"made and unmade":    {"touch tmp; rm tmp; cp run r; mv r run", ""},
	} {
		t.Run(name, func(t *testing.T) {
			eachWay(t, project, func(f *fixture) {
				before := f.tree()
				f.command(c.script)
				f.wantPending(c.pending)
				f.rejectAll()
				f.equal(f.tree(), before)
			})
		})
	}
}

func TestOnlyWhatChangesDuringACommandIsItsOwn(t *testing.T) {
	eachWay(t, "seq 3 > f", func(f *fixture) {
		f.command("true")
		f.Run("echo mine | tee -a f > notes")
		f.equal(f.command("sed -i 1d f"), "[{f 0 modified 0 1 }]")
		f.equal(f.pending().Files[0].Commands, "[sed -i 1d f]")

		command := f.begin("sleep")
		f.check(f.UserWriter().Write(f.ctx, []Edit{f.edit("notes", "saved")}))
		f.equal(f.end(command), "[]")
		f.equal(f.end(command), "[]")
		f.rejectAll()
		f.wantFile("f", lines("1 2 3 mine"))
		f.wantFile("notes", "saved")
	})
}

func TestIgnoredFiles(t *testing.T) {
	const ignored = `printf '*.cfg\n*.o\ndist\n' > .gitignore; mkdir dist; echo 1 | tee a.cfg b.cfg > dist/out; printf '\0\1' > main.o`
	eachWay(t, ignored, func(f *fixture) {
		command := f.begin("build")
		f.within(command, `echo 2 | tee a.cfg new.cfg dist/out > dist/new; rm b.cfg; printf '\0\2' > main.o`)
		f.equal(len(f.pending().Files), 2)
		f.within(command, "echo 3 >> new.cfg")
		f.end(command)
		f.write("dist/patched", "by the agent\n")
		f.command("echo more >> dist/patched")
		f.wantPending("a.cfg:M1 b.cfg:D1 dist/patched:A1")
		f.rejectAll()

		before := f.tree()
		f.command(": > .gitignore")
		f.wantPending(".gitignore:M1")
		f.rejectAll()
		f.equal(f.tree(), before)
		f.command("rm -r dist")
		f.equal(f.pending().Warnings, "[]")
	})
}

// letClockTick returns once files made so far are clearly older than now.
func letClockTick() { <-time.After(2 * disk.ClockTick) }

func TestMoves(t *testing.T) {
	f := newFixture(t, true, "seq 3 > a; seq 4 > b; seq 5 > c; echo vault > .gitignore; mkdir vault; echo only > vault/copy")
	letClockTick()
	f.command("mv a a2")
	f.check(f.Writer(chat).Write(f.ctx, []Edit{{Path: f.Abs("b"), Delete: true}, {Path: f.Abs("b2"), Create: true, After: []byte(lines("1 2 3 x")), MovedFrom: f.Abs("b")}}))
	files := f.pending().Files
	f.equal([]string{files[0].MovedTo, files[1].MovedFrom, files[2].MovedTo, files[3].MovedFrom}, "[a2 a b2 b]")
	f.equal(f.diffOf("b2").Hunks[0].Lines, "{3 1 3 1}")
	f.rejectAll()

	if _, known := disk.Born(f.Abs("c")); known {
		f.command("mv c c2; echo 6 >> c2; mv vault/copy .")
		f.wantPending("c:D1 c2:A1 copy:A1?")
		f.equal(f.diffOf("c2").File.MovedFrom, "c")
	}
}

func TestWhatWasNotKeptIsTouchedOnlyIfItIsAllTheAgents(t *testing.T) {
	eachWay(t, "truncate -s 51M huge; echo small > grows", func(f *fixture) {
		f.command("truncate -s 52M huge grows new edited; mkfifo pipe")
		f.Run("echo mine >> edited")
		f.wantPending("edited:A1! grows:M1 new:A1")
		f.contains(f.pending().Warnings, "larger than 50 MB (edited, grows, huge and 1 more)")
		f.contains(f.pending().Loss, "cannot be restored: huge.")
		f.contains(f.Writer(chat).Write(f.ctx, []Edit{{Path: f.Abs("huge"), Delete: true}}), "50 MB")
		f.equal(f.refusals(f.Reject(f.ctx, nil, false)), "edited:failed grows:conflict new:conflict")
		decided, err := f.Reject(f.ctx, nil, true)
		f.equal(f.refusals(decided, err), "edited:failed")
		f.contains(decided.Warnings, "cannot be restored: huge.")
		f.equal(f.Run("cat grows; ls | xargs"), "small\nedited grows huge pipe")
		f.contains(f.pending().Loss, "huge")
		f.check(f.DismissLosses(f.ctx))
		f.equal(f.pending().Loss, "")
	})
}

func TestFilesPastTheQuotaAreNotCovered(t *testing.T) {
	f := newFixture(t, false, "truncate -s 2M big; echo 1 > small")
	f.snapshot.Quota = 2 << 20
	f.command("echo 2 | tee -a big > small")
	f.wantPending("small:M1")
	f.contains(f.pending().Warnings, "has no room (big)")
}

func TestAHomeFolderGetsABoundedScan(t *testing.T) {
	f := newFixture(t, false, "mkdir many; echo 1 > near; cd many; seq 5001 | xargs touch")
	t.Setenv("HOME", f.Root())
	f.options.Dir = f.Abs(".local/bottega")
	f.reopen()
	f.command("echo 2 | tee near many/1 > many/new")
	f.wantPending("near:M1")
	f.contains(f.pending().Warnings, "home folder")
}

func TestAVanishedWorkspaceIsNotADeletion(t *testing.T) {
	eachWay(t, "", func(f *fixture) {
		f.command("touch a")
		f.check(os.Rename(f.Root(), f.Root()+".away"))
		f.contains(errorOf(f.Pending(f.ctx, reviewapi.Scope{})), "does not exist")
		f.check(os.Rename(f.Root()+".away", f.Root()))
		f.command("touch b")
		f.wantPending("a:A1 b:A1")
	})
}

func TestTwoProcessesWorkAtOnce(t *testing.T) {
	f := newFixture(t, true, "")
	f.Prepare()
	var working sync.WaitGroup
	for name, process := range map[string]*fixture{"a": f, "b": f.second()} {
		working.Go(func() {
			for _, suffix := range []string{"1", "2", "3"} {
				command, err := process.BeginCommand(f.ctx, name, "touch", false)
				if err == nil {
					err = errors.Join(os.WriteFile(f.Abs(name+suffix), nil, 0o600), errorOf(command.End()),
						process.Writer(name).Write(f.ctx, []Edit{f.edit(filepath.Join("w", name+suffix), "x")}))
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	working.Wait()
	f.equal(len(f.pending().Files), 12)
	f.done(f.Reject(f.ctx, nil, true))
	f.equal(f.Run("ls -A"), "")
}

func TestTheListenerHearsOfEveryonesChanges(t *testing.T) {
	f := newFixture(t, true, "")
	counts := make(chan int, 100)
	other := f.second()
	f.Listen(func() {
		if review, err := other.Pending(f.ctx, reviewapi.Scope{}); err == nil {
			counts <- len(review.Files)
		}
	})
	await := func(want int) {
		for count := -1; count != want; {
			select {
			case count = <-counts:
			case <-time.After(time.Minute):
				t.Fatalf("never heard of %d pending files", want)
			}
		}
	}
	f.command("touch a b c")
	await(3)
	f.Run("rm a")
	await(2)
	f.done(other.Accept(f.ctx, nil))
	await(0)
}
