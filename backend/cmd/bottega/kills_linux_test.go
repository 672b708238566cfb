package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

// victim is a workspace in which runs are killed. The user writes at the top of each file, and the agent below that.
type victim struct {
	*cli
	random *rand.Rand
	temp   string
	// users is what each file must hold once all is rejected.
	users map[string]string
	// tally counts what was going on at the kills.
	tally map[string]int
	round int
	// cutCommand is set if a command may have been running at the last kill.
	cutCommand bool
}

var sharedFiles = []string{"a.txt", "crlf.txt", "deep/er/c.txt"}

func newVictim(t *testing.T, seed uint64) *victim {
	v := &victim{cli: newCLI(t), random: rand.New(rand.NewPCG(seed, 0)), temp: t.TempDir(), users: map[string]string{}, tally: map[string]int{}}
	v.env = append(v.env, "TMPDIR="+v.temp, "BOTTEGA_CONTEXT_TOKENS=10000000")
	const text = "top\n1\n2\n3\n4\n5\n6\n7\n8\nzone\nend\n"
	v.users = map[string]string{"a.txt": text, "crlf.txt": "\ufeffhead\r\n" + strings.ReplaceAll(text, "\n", "\r\n"), "deep/er/c.txt": text + "no newline"}
	for name, text := range v.users {
		v.put(name, text)
	}
	return v
}

func (v *victim) must(err error) {
	v.t.Helper()
	if err != nil {
		v.t.Fatalf("round %d: %v", v.round, err)
	}
}

func (v *victim) put(name, text string) {
	path := filepath.Join(v.dir, name)
	v.must(os.MkdirAll(filepath.Dir(path), 0o755))
	v.must(os.WriteFile(path, []byte(text), 0o644))
}

func (v *victim) files() map[string]string {
	files := map[string]string{}
	v.must(fs.WalkDir(os.DirFS(v.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".git" && entry.IsDir() {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() || name == ".git" {
			return err
		}
		data, err := os.ReadFile(filepath.Join(v.dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func (v *victim) mark(what string) string { return fmt.Sprintf("%s-%d.", what, v.round) }

// script has the agent change shared files, and move and delete the user's, both by patches and by commands.
func (v *victim) script() {
	for _, name := range []string{v.mark("moved") + "txt", v.mark("deleted") + "txt", v.mark("removed") + "bin"} {
		v.users[name] = "the user's " + name + "\n"
		v.put(name, v.users[name])
	}
	reads, patch := modeltest.Read(v.mark("moved")+"txt"), []string{"*** Add File: new/" + v.mark("added") + "txt", "+" + v.mark("patch")}
	for _, name := range sharedFiles {
		reads, patch = reads.And(modeltest.Read(name)), append(patch, "*** Update File: "+name, "@@", " zone", "+"+v.mark("patch"))
	}
	v.model.Forget()
	v.model.Add(modeltest.Say("I will read these first.").And(reads), modeltest.Patch(patch...),
		modeltest.Shell("nohup setsid sleep 600 >/dev/null 2>&1 & sed -i 's/^end$/"+v.mark("command")+"\\nend/' a.txt; sleep 0.01; rm "+v.mark("removed")+"bin"),
		modeltest.Patch("*** Delete File: "+v.mark("deleted")+"txt", "*** Update File: "+v.mark("moved")+"txt", "*** Move to: new/"+v.mark("moved")+"txt", "@@", "+more"),
		modeltest.Shell("mkdir -p out; for n in 1 2 3 4 5; do seq 20 > out/$n; echo $n; done"),
		modeltest.Say("All of that is done now, "+v.mark("answer")))
}

// runAndKill kills a run a random while after one of its events, unless it has fewer. It gives their number.
func (v *victim) runAndKill(after int) (events int, answered bool) {
	run := v.command("run", "--json", "--continue", "--approve", []string{"all", "auto"}[v.round%2], v.mark("prompt"))
	stdout, err := run.StdoutPipe()
	v.must(err)
	v.must(run.Start())
	pause, doing := time.Duration(math.Pow(200, v.random.Float64())*float64(50*time.Microsecond)), "starting"
	lines := bufio.NewScanner(stdout)
	for lines.Buffer(nil, 1<<20); ; events++ {
		if events == after {
			time.Sleep(pause)
			_ = run.Process.Kill() // it may have ended
		}
		var e event.Event
		if !lines.Scan() || json.Unmarshal(lines.Bytes(), &e) != nil {
			break
		}
		switch answered = answered || e.Type == event.TurnEnded; {
		case answered:
			doing = "closing"
		case e.Item != nil && e.Item.Tool != nil && e.Item.Tool.Status == event.CallRunning:
			doing = e.Item.Tool.Name
		case e.Type == event.TextDelta || e.Item != nil && e.Item.Tool != nil:
			doing = "streaming"
		}
	}
	v.must(lines.Err())
	if err := run.Wait(); !run.ProcessState.Exited() {
		v.tally[doing]++
		v.tally["kills"]++
	} else {
		v.must(err)
	}
	return events, answered
}

// awaitNoProcesses looks for any whose environment or arguments name one of this test's folders.
func (v *victim) awaitNoProcesses() {
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		environments, _ := filepath.Glob("/proc/[0-9]*/environ")
		left := slices.IndexFunc(environments, func(path string) bool {
			variables, _ := os.ReadFile(path)
			words, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			return bytes.Contains(append(variables, words...), []byte(filepath.Dir(v.temp)+"/"))
		})
		if left < 0 {
			return
		} else if time.Now().After(deadline) {
			status, _ := os.ReadFile(filepath.Join(filepath.Dir(environments[left]), "stat"))
			v.t.Fatalf("round %d: this process stays: %s", v.round, status)
		}
	}
}

func (v *victim) userEdits() {
	name := sharedFiles[v.random.IntN(len(sharedFiles))]
	edit := strings.NewReplacer("top\r\n", "top\r\n"+v.mark("user")+"\r\n", "top\n", "top\n"+v.mark("user")+"\n")
	v.put(name, edit.Replace(v.files()[name]))
	v.users[name] = edit.Replace(v.users[name])
}
