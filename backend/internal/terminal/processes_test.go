//go:build linux

package terminal

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"bottega/backend/event"
)

// runaways starts a process in each way that could take it out of sight.
var runaways = strings.Join([]string{
	"nohup " + sleeper("nohup") + " >/dev/null 2>&1 &",
	"setsid -f " + sleeper("setsid"),
	"(" + sleeper("forked") + " &)",
	"env -i setsid -f " + sleeper("bare") + " </dev/null >/dev/null 2>&1 217>&- 218>&-",
}, "\n")

func (f *fixture) runawayPIDs() []int {
	return []int{f.pid("nohup"), f.pid("setsid"), f.pid("forked"), f.pid("bare")}
}

func TestStopEndsTheCommandAndNothingElse(t *testing.T) {
	for name, command := range map[string]string{
		"a program":             sleeper("pid"),
		"a loop":                "while true; do " + sleeper("pid") + "; done",
		"builtins":              "echo $$ > pid; while :; do :; done",
		"read":                  "echo $$ > pid; read x",
		"wait":                  sleeper("pid") + " & wait",
		"a pipeline":            sleeper("pid") + " | cat",
		"a substitution":        "x=$(" + sleeper("pid") + ")",
		"one that exits with 0": `sh -c 'trap "exit 0" INT TERM; echo $$ > pid; sleep 100 & wait'`,
		"one that will not end": `sh -c 'trap "" INT TERM HUP; echo $$ > pid; sleep 100'`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.run(sleeper("earlier") + " &")
			earlier := f.pid("earlier")
			job := f.start(runaways + "\nexport A=kept\n" + command + "\ntouch after")
			pids := f.runawayPIDs()
			f.pid("pid")
			f.must(f.Stop(idOf(job)))
			if got := f.await(job, job.Done()); !got.Stopped || *got.Terminal.ExitCode == 0 {
				t.Errorf("got %+v", got)
			}
			if slices.ContainsFunc(pids, alive) || !alive(earlier) || f.exists("after") {
				t.Errorf("alive: %v, the earlier one: %v; went on: %v", slices.ContainsFunc(pids, alive), alive(earlier), f.exists("after"))
			}
			f.expect("echo $A", "kept\n", 0)
		})
	}
}

func TestStopReplacesAShellThatIgnoresIt(t *testing.T) {
	for _, command := range []string{"trap '' INT URG; echo $$ > pid; while :; do sleep 1; done", "exec " + sleeper("pid")} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.run(setState)
			job := f.start(strings.ReplaceAll(command, "> pid", "> ../pid"))
			pid := f.pid("pid")
			job.Stop()
			if f.await(job, job.Done()); alive(pid) {
				t.Error("it is still running")
			}
			f.expect(showState, wantState, 0)
		})
	}
}

func TestStopWorksAtAnyMoment(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.run("A=kept")
	for range 20 {
		job := f.start("sleep 100; touch after")
		job.Stop()
		f.await(job, job.Done())
	}
	if f.expect("echo $A", "kept\n", 0); f.exists("after") || len(f.Busy()) != 0 {
		t.Errorf("went on, or is busy: %+v", f.Busy())
	}
}

func TestWhatACommandLeavesBehindIsBusyUntilStopped(t *testing.T) {
	f := newFixture(t)
	id := f.run(runaways + "\nexit").Terminal.ID
	pids := f.runawayPIDs()
	f.run("true")
	if busy := f.Busy(); len(busy) != 1 || busy[0].ID != id || !alive(pids[0]) {
		t.Fatalf("got %+v", busy)
	}
	if f.must(f.Stop(id)); slices.ContainsFunc(pids, alive) || len(f.Busy()) != 0 {
		t.Error("some are still running")
	}
}

func TestCloseLeavesNothingBehind(t *testing.T) {
	f := newFixture(t)
	var ends atomic.Int32
	job, err := f.chat.Start(t.Context(), Command{Text: runaways + "\nsleep 100; touch after", OnEnd: func() { ends.Add(1) }})
	f.must(err)
	pids := f.runawayPIDs()
	f.Close()
	if slices.ContainsFunc(pids, alive) || ends.Load() != 1 || f.exists("after") {
		t.Errorf("alive: %v; ends: %d", slices.ContainsFunc(pids, alive), ends.Load())
	}
	if left, _ := os.ReadDir(f.options.Dir); len(left) != 1 || !strings.Contains(f.text(idOf(job)), "status: exited") {
		t.Errorf("left %v: %s", left, f.text(idOf(job)))
	}
	if _, err := f.chat.Start(t.Context(), Command{Text: "true"}); err == nil {
		t.Error("a command started after Close")
	}
}

func TestNothingOutlivesOurBeingKilled(t *testing.T) {
	f := newFixture(t)
	host := exec.Command("sh", "-c", `trap "" INT HUP; exec "$0" "$1"`, self(), "grep SigIgn /proc/self/status > ignored\n"+runaways+"\n"+sleeper("pid"))
	host.Dir, host.Env = f.root, append(os.Environ(), roleVariable+"=host")
	f.must(host.Start())
	pids := append(f.runawayPIDs(), f.pid("pid"))
	f.must(host.Process.Kill())
	_ = host.Wait()
	f.eventually("all to end", func() bool { return !slices.ContainsFunc(pids, alive) })
	if ignored, _ := os.ReadFile(f.root + "/ignored"); !strings.HasSuffix(string(ignored), "0\n") {
		t.Errorf("the command inherited %s", ignored)
	}
}

func TestEndRemovesTheTerminalAndKeepsTheChatsState(t *testing.T) {
	f := newFixture(t)
	id := f.run(setState + "\n" + sleeper("../pid") + " &").Terminal.ID
	pid := f.pid("pid")
	if got, users, ok := f.Lookup(f.path(id)); got != id || users || !ok {
		t.Errorf("got %q, %v, %v", got, users, ok)
	}
	if _, _, ok := f.Lookup(f.root + "/" + id + ".txt"); ok {
		t.Error("a workspace file passed for a terminal")
	}
	if f.must(f.End(id)); alive(pid) || f.text(id) != "" || len(f.List()) != 0 {
		t.Error("something is left")
	}
	if err := f.Type(id, "x"); err == nil || !strings.Contains(err.Error(), "closed") {
		t.Errorf("got %v", err)
	}
	f.expect(showState, wantState, 0)
}

func TestRestartRunsTheCommandFromWhereItStarted(t *testing.T) {
	f := newFixture(t)
	job := f.start("cd sub && " + sleeper("pid"))
	id, first := job.Background().Terminal.ID, f.pid("sub/pid")
	f.must(f.Restart(id))
	f.eventually("a second run", func() bool { return f.pid("sub/pid") != first })
	if alive(first) || f.info(id).State != event.TerminalRunning {
		t.Errorf("got %+v", f.info(id))
	}
}

func TestAWaitForInputIsNoticedAndAnswered(t *testing.T) {
	for name, command := range map[string]string{
		"read":        `read -p 'Name? ' x; echo "got-$x"`,
		"timed read":  `read -t 100 -p 'Name? ' x; echo "got-$x"`,
		"line editor": `bash -c 'read -e -p "Name? " x; echo "got-$x"'`,
		"no prompt":   `head -n 1 | sed s/^/got-/`,
		"/dev/tty":    `sh -c 'read x </dev/tty; echo "got-$x"' </dev/null`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			job := f.start(command)
			if got := f.await(job, job.Released()); got.Terminal.State != event.TerminalWaiting {
				t.Errorf("got %+v", got)
			}
			f.must(f.Input(idOf(job), []byte("Ada\rleft over\r")))
			if got := f.await(job, job.Done()); !strings.Contains(got.Output, "got-Ada") {
				t.Errorf("got %q", got.Output)
			}
			f.expect("read -t 0 || echo nothing", "nothing\n", 0)
		})
	}
}

func TestAQuietCommandIsNotWaiting(t *testing.T) {
	for _, command := range []string{"printf 'Working... '; stty -echo; sleep 0.8", "sleep 0.8 | cat", "cat & sleep 0.8"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			job := f.start(command)
			f.await(job, job.Done())
			select {
			case <-job.Released():
				t.Error("it was taken to be waiting")
			default:
			}
		})
	}
}

func TestAServerShowsItsPortAndIsNotWaiting(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	job := f.start(serverCommand())
	id := idOf(job)
	f.eventually("a port", func() bool { return len(f.info(id).Ports) == 1 })
	f.awaitText(id, fmt.Sprintln("port", f.info(id).Ports[0]))
	watcher := &job.terminal.watch
	holds := func(condition func() bool) func() bool {
		return func() bool {
			job.terminal.mu.Lock()
			defer job.terminal.mu.Unlock()
			return condition()
		}
	}
	f.eventually("several looks", holds(func() bool { return watcher.quiet > 5 }))
	if state := f.info(id).State; state != event.TerminalRunning {
		t.Errorf("it is %s", state)
	}
	f.must(f.Stop(id))
	f.eventually("the watcher to rest", holds(func() bool { return !watcher.active }))
	if ports := f.info(id).Ports; len(ports) != 0 {
		t.Errorf("it still has %v", ports)
	}
}
