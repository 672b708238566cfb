//go:build live

package main

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bottega/internal/agenttest"
	"bottega/internal/testkit"
)

var killSeed = flag.Uint64("seed", 1, "the seed of the moments at which runs are killed")

func TestLive200KillsLoseNothing(t *testing.T) { killRuns(t, *killSeed, 200) }

func TestLiveKillsOfAHostedAgentsTurnLoseNothing(t *testing.T) {
	v, agent := newTimedVictim(t), agenttest.New(t)
	home := t.TempDir()
	settings, err := json.Marshal(map[string]any{"agents": map[string]any{"other": map[string]any{"command": agent.Command, "args": agent.Args}}})
	v.must(err)
	testkit.WriteFile(t, filepath.Join(home, "settings.json"), string(settings))
	v.env, v.cutCommand = append(v.env, "BOTTEGA_HOME="+home), true
	for ; v.tally["kills"] < 40; v.round++ {
		if v.round%10 == 0 {
			v.run(0, "run", "--agent", "other", "A new chat")
		}
		agent.Next(v.hostedSteps()...)
		v.killSometime("a turn", "run", "--continue", "--approve", "all", v.mark("prompt"))
		editedFirst := v.random.IntN(3) > 0
		if editedFirst {
			v.userEdits()
		}
		agent.Next(agenttest.Step{Say: v.mark("again")})
		answer, _ := v.run(0, "run", "--continue", "Go on.")
		if v.expect(answer, v.mark("again")); !editedFirst {
			v.userEdits()
		}
		if strings.Contains(v.files()["a.txt"], v.mark("command")) {
			v.tally["rounds with changes"]++
		}
		v.checkHunks(0)
		v.checkReject(editedFirst, v.round%5 == 4)
		v.checkNoTemporaryFiles()
	}
	t.Log(v.tally)
}

// hostedSteps change a shared file, and move, delete and overwrite the user's. The pauses spread that over the turn.
func (v *victim) hostedSteps() (steps []agenttest.Step) {
	for _, name := range []string{v.mark("moved"), v.mark("removed"), v.mark("overwritten")} {
		v.users[name] = "the user's " + name + "\n"
		v.put(name, v.users[name])
	}
	for _, command := range []string{
		"sed -i 's/^end$/" + v.mark("command") + "\\nend/' a.txt", "rm " + v.mark("removed"), "mkdir -p new; mv " + v.mark("moved") + " new/",
		"for n in 1 2 3 4 5; do echo $n; sleep 0.01; done > " + v.mark("overwritten"),
	} {
		steps = append(steps, agenttest.Step{Say: "Next."}, agenttest.Step{Run: command + "; sleep 0.02"})
	}
	return append([]agenttest.Step{{Detach: "sleep 600"}}, steps...)
}

// timedVictim kills by the clock, where no events mark the steps. No check depends on the moment.
type timedVictim struct {
	*victim
	took map[string]time.Duration
}

func newTimedVictim(t *testing.T) timedVictim {
	return timedVictim{newVictim(t, *killSeed), map[string]time.Duration{}}
}

// killSometime kills a command at a random moment of the time that its like last took. It lets the first of a kind finish.
func (v timedVictim) killSometime(kind string, args ...string) (killed bool) {
	var errs strings.Builder
	run, started := v.command(args...), time.Now()
	run.Stderr = &errs
	v.must(run.Start())
	if usual, known := v.took[kind]; known {
		defer time.AfterFunc(time.Duration(v.random.Float64()*1.1*float64(usual)), func() { _ = run.Process.Kill() }).Stop()
	}
	err := run.Wait()
	if killed = !run.ProcessState.Exited(); killed {
		v.tally[kind]++
		v.tally["kills"]++
	} else if v.took[kind] = time.Since(started); err != nil {
		v.t.Fatalf("round %d: %q: %v: %s", v.round, args, err, &errs)
	}
	v.awaitNoProcesses()
	return killed
}
