package review

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/workspace"
)

// victimStage makes the test binary a process that is killed at the named stage.
const victimStage = "REVIEW_TEST_KILL_AT"

// beVictim takes a task and a data folder as arguments, and works in the current folder.
func beVictim(stage string) {
	ctx := context.Background()
	ws, _ := workspace.Open(".")
	r, _ := Open(Options{Workspace: ws, Dir: os.Args[2]})
	count := 0
	r.reached = func(string) {
		if count++; fmt.Sprint(count) == stage {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Kill()
			select {}
		}
	}
	switch os.Args[1] {
	case "write":
		_ = r.Writer(chat).Write(ctx, []Edit{
			{Path: ws.Abs("a"), Before: []byte("old\n"), After: []byte("new\n")},
			{Path: ws.Abs("b"), Delete: true},
			{Path: ws.Abs("d/c"), Create: true, After: []byte("new\n")},
		})
	case "reject":
		_, _ = r.Reject(ctx, nil, false)
	case "fetch":
		_, _ = r.BeginCommand(ctx, chat, "fetch made/a", false)
		_, _ = os.Rename("ignored/fetched", "fetched"), os.Mkdir("made", 0o700)
		_ = os.WriteFile("made/a", nil, 0o600)
		r.owners.beat()
		r.reached("ran")
	case "traced alone":
		command, _ := r.BeginCommand(ctx, chat, "wreck", true)
		shell := exec.Command("sh", "-c", "echo new | tee a > b")
		_, _ = writetrace.Start(shell, command.Observe), shell.Wait()
		letClockTick()
		command.recorder.Sync()
		r.owners.dismissWitness() // one that never speaks is the slowest
		r.owners.beat()
		r.reached("ran")
	case "traced":
		command, _ := r.BeginCommand(ctx, chat, "wreck", true)
		shell := exec.Command("sh", "-c", "echo new > a; rm -r b data")
		_, _ = writetrace.Start(shell, command.Observe), shell.Wait()
		r.owners.beat()
		r.reached("ran")
	case "command":
		_, _ = r.BeginCommand(ctx, chat, "wreck a b", false)
		_, _ = os.Remove("b"), os.WriteFile("a", []byte("new\n"), 0o600)
		r.owners.beat()
		r.reached("ran")
	}
	os.Exit(0)
}

// kill runs a task in another process, which dies at its nth stage. It reports whether there was one.
func (f *fixture) kill(task string, stage int) (killed bool) {
	self, err := os.Executable()
	f.check(err)
	victim := exec.Command(self, task, f.options.Dir)
	victim.Dir, victim.Env = f.Root(), append(os.Environ(), fmt.Sprint(victimStage, "=", stage), "GORACE=atexit_sleep_ms=0")
	output, err := victim.CombinedOutput()
	f.equal(string(output), "")
	return err != nil
}

func TestAKilledWriteIsWholeOrAbsent(t *testing.T) {
	outcomes := map[bool]int{}
	for stage, killed := 1, true; killed; stage++ {
		f := newFixture(t, false, "echo old | tee a > b")
		before := f.tree()
		killed = f.kill("write", stage)
		f.reopen()
		made := f.tree() != before
		if outcomes[made]++; made {
			f.wantPending("a:M1 b:D1 d/c:A1")
		}
		f.rejectAll()
		f.equal(f.tree(), before)
	}
	if outcomes[false] != 6 || outcomes[true] != 3 {
		t.Errorf("made or not: %v", outcomes)
	}
}

func TestAKilledWriteThatTheUserHasBuiltOnIsFinishedAndPending(t *testing.T) {
	outcomes := map[string]int{}
	for stage, killed := 1, true; killed; stage++ {
		f := newFixture(t, false, "echo old | tee a > b")
		killed = f.kill("write", stage)
		left, err := os.ReadFile(f.Abs("a"))
		f.check(err)
		f.save("a", "mine\n"+string(left))
		f.reopen()
		if outcomes[string(left)]++; string(left) == "new\n" {
			f.equal(len(f.pending().Files), 3)
			f.wantFile("d/c", "new\n")
		} else {
			f.wantPending("")
			f.wantFile("b", "old\n")
		}
		f.wantFile("a", "mine\n"+string(left))
	}
	if outcomes["old\n"] != 5 || outcomes["new\n"] != 4 {
		t.Errorf("the kills left %v", outcomes)
	}
}

func TestAKilledRejectCanBeFinishedAndUndone(t *testing.T) {
	for stage, killed := 1, true; killed; stage++ {
		f := newFixture(t, false, "echo old | tee a > b")
		before := f.tree()
		f.command("echo new | tee a > c; rm b")
		after := f.tree()
		killed = f.kill("reject", stage)
		f.rejectAll()
		f.equal(f.tree(), before)
		for f.pending().Undo != "" {
			f.done(f.Undo(f.ctx, false))
		}
		f.equal(f.tree(), after)
	}
}

func TestAFileTornInPlaceIsMendedButALaterEditIsNot(t *testing.T) {
	for left, want := range map[string]string{"ned\n": "old\n", "mine\n": "mine\n"} {
		f := newFixture(t, false, "echo old | tee a > b; ln a twin")
		f.kill("write", 1)
		f.save("a", left)
		f.reopen()
		f.wantFile("twin", want)
		f.wantPending("")
	}
}

// outliveOwner returns, with the file of the killed process, once a change is surely later than its death.
func (f *fixture) outliveOwner() string {
	owners, _ := filepath.Glob(filepath.Join(f.dir, ownersFolder, "*"))
	diedBy, _ := f.owners.death(filepath.Base(owners[0]))
	<-time.After(time.Until(diedBy.Add(disk.ClockTick)))
	return owners[0]
}

func TestAKilledCommandKeepsItsChangesButNotLaterOnes(t *testing.T) {
	f := newFixture(t, false, "echo old | tee a b > c")
	f.kill("command", 1)
	owner := f.outliveOwner()
	f.save("c", "mine\n")
	f.reopen()
	f.save("d", "mine too\n")
	f.wantPending("a:M1 b:D1 c:M1?")
	f.check(f.collectDaily(f.ctx))
	f.equal(os.IsNotExist(errorOf(os.Stat(owner))), true)
}
