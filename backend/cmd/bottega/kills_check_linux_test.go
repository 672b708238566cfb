package main

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

// checkChat goes on with the chat, which must still begin with all that the model had been sent.
func (v *victim) checkChat(answered bool) {
	sent := v.model.Requests()
	v.model.Forget()
	v.run(0, "run", "--continue", v.mark("again"))
	now := v.model.Last()
	for _, earlier := range sent {
		if len(now.Messages) < len(earlier.Messages) || !reflect.DeepEqual(now.Messages[:len(earlier.Messages)], earlier.Messages) {
			v.t.Fatalf("round %d: finished messages were lost or changed", v.round)
		}
	}
	if answered && !strings.Contains(now.From("assistant"), v.mark("answer")) {
		v.t.Fatalf("round %d: the answer was lost", v.round)
	}
}

// checkHunks wants a patch whole or absent, and all that was reported done both on disk and pending.
func (v *victim) checkHunks(finishedSteps int) {
	diff, _ := v.run(0, "review", "diff")
	var disk string
	patched := 0
	for name, text := range v.files() {
		disk += text
		if strings.HasPrefix(name, "sed") { // a killed sed leaves its copy, which must be pending like any other
			v.tally["files left by sed"]++
		} else {
			patched += strings.Count(text, v.mark("patch"))
		}
	}
	if whole := len(sharedFiles) + 1; patched != whole && (patched != 0 || finishedSteps >= 2) {
		v.t.Fatalf("round %d: after %d steps the patch is in %d files", v.round, finishedSteps, patched)
	}
	if finishedSteps >= 3 && !strings.Contains(disk, v.mark("command")) {
		v.t.Fatalf("round %d: the command's change is gone", v.round)
	}
	for _, mark := range []string{v.mark("patch"), v.mark("command")} {
		if strings.Count(diff, "+"+mark) != strings.Count(disk, mark) {
			v.t.Fatalf("round %d: %s is on disk but not pending:\n%s", v.round, mark, diff)
		}
	}
}

func (v *victim) expectFiles(when string, want map[string]string) {
	got := v.files()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		text, exists := got[name]
		if wanted, should := want[name]; text != wanted || exists != should {
			v.t.Fatalf("round %d, %s: %s holds %q (exists: %v), not %q (%v)", v.round, when, name, text, exists, wanted, should)
		}
	}
}

// checkReject takes the reject back unless it is to stay, so that pending changes pile up across kills.
// Where a command was cut short, the reject may refuse what changed in its last moments or before the restart.
func (v *victim) checkReject(editedFirst, stays bool) {
	before := v.files()
	if pending, _ := v.run(0, "review", "list", "--json"); pending == "[]\n" {
		v.expectFiles("with nothing pending", v.users)
		return
	}
	output, err := v.command("review", "reject").CombinedOutput()
	switch refused := err != nil && strings.Contains(string(output), "--force"); {
	case refused && editedFirst:
		v.tally["rejects refused"]++
		v.keepUsersLines()
	case refused && v.cutCommand:
		v.tally["rejects forced"]++
		v.forceReject()
		v.expectFiles("after the forced reject", v.users)
	case err != nil:
		v.t.Fatalf("round %d: %v: %s", v.round, err, output)
	default:
		v.tally["rejects exact"]++
		if v.expectFiles("after the reject", v.users); !stays {
			v.run(0, "review", "undo")
			v.expectFiles("after the undo", before)
		}
	}
}

// forceReject goes on while that uncovers earlier changes of unknown author.
func (v *victim) forceReject() {
	for again := true; again; {
		_, warnings := v.run(0, "review", "reject", "--force")
		again = strings.Contains(warnings, "pending again")
	}
}

// keepUsersLines checks the lines of the files that the user edits, and then starts over from the files as they are.
func (v *victim) keepUsersLines() {
	now := v.files()
	for _, name := range sharedFiles {
		for line := range strings.Lines(v.users[name]) {
			if !strings.Contains(now[name], line) {
				v.t.Fatalf("round %d: %s has lost %q", v.round, name, line)
			}
		}
	}
	v.run(0, "review", "accept")
	v.users = now
}

// checkNoTemporaryFiles waits, because a process that outlives the kill removes the sandbox's folder.
func (v *victim) checkNoTemporaryFiles() {
	left, _ := os.ReadDir(v.temp)
	for _, entry := range left {
		testkit.Eventually(v.t, fmt.Sprintf("the removal of the temporary %s in round %d", entry.Name(), v.round), func() bool {
			_, err := os.Lstat(filepath.Join(v.temp, entry.Name()))
			return err != nil
		})
	}
}

func killRuns(t *testing.T, seed uint64, kills int) {
	const roundsAChat = 10
	v := newVictim(t, seed)
	for events := 0; v.tally["kills"] < kills; v.round++ {
		if v.round%roundsAChat == 0 {
			v.run(0, "run", "A new chat")
		}
		after := math.MaxInt // the first run shows how many events there are
		if v.script(); events > 0 {
			after = v.random.IntN(events)
		}
		seen, answered := v.runAndKill(after)
		events = max(events, seen)
		v.awaitNoProcesses()
		finishedSteps, editedFirst := len(v.model.Requests())-1, v.random.IntN(3) > 0
		v.cutCommand = finishedSteps >= 2 && !answered
		if editedFirst {
			v.userEdits()
		}
		if v.checkChat(answered); !editedFirst {
			v.userEdits()
		}
		v.checkHunks(finishedSteps)
		v.checkReject(editedFirst, v.round%5 == 4)
		v.checkNoTemporaryFiles()
	}
	t.Log(v.tally)
}

func TestAFewKillsLoseNothing(t *testing.T) { killRuns(t, 1, 3) }
