package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// program is bottega, built from this tree: here, unless `make test` has done it.
var program string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "bottega-eval-test-")
	if err == nil {
		program, err = findProgram(context.Background(), os.Getenv("BOTTEGA_E2E_CLI"), dir)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	m.Run()
}

var must = testkit.Must

// isolated is bottega with none of the user's settings, keys or dotfiles.
func isolated(t *testing.T) agent {
	home := t.TempDir()
	return agent{program, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "BOTTEGA_HOME=" + filepath.Join(home, "bottega"), "TERM=dumb", "SHLVL=1", "GORACE=atexit_sleep_ms=0"}}
}

func TestEveryCheckFailsBeforeAndPassesWithItsSolution(t *testing.T) {
	tasks, err := loadTasks()
	must(t, err)
	for _, task := range tasks {
		t.Run(task.name, func(t *testing.T) {
			dir := t.TempDir()
			// All this code is ours, so it needs no sandbox.
			check := func() ([]byte, error) {
				cmd := exec.Command("python3", "-B", "-c", string(task.files("")["check.py"]))
				cmd.Dir = dir
				return cmd.CombinedOutput()
			}
			must(t, writeFiles(dir, task.files("project/")))
			must(t, writeFiles(dir, map[string][]byte{"answer.txt": []byte(task.prompt())}))
			if output, err := check(); err == nil || !strings.Contains(string(output), "Traceback") {
				t.Errorf("with nothing done, the check gave %v:\n%s", err, output)
			}
			must(t, writeFiles(dir, task.files("solution/")))
			for name, data := range task.files("solution/") {
				if len(data) == 0 {
					must(t, os.Remove(filepath.Join(dir, name)))
				}
			}
			if output, err := check(); err != nil {
				t.Errorf("with the solution: %v\n%s", err, output)
			}
		})
	}
}

func scriptedScorer(t *testing.T, limit limits, script ...modeltest.Reply) scorer {
	model := modeltest.Start(t, script...)
	bottega := isolated(t).with("OPENAI_BASE_URL="+model.URL, "OPENAI_API_KEY="+modeltest.Key, "BOTTEGA_MODEL="+modeltest.Name)
	return scorer{bottega, limit, t.TempDir(), t.Output()}
}

func (s scorer) mustScore(t *testing.T, pattern string) report {
	t.Helper()
	tasks, err := chooseTasks(pattern)
	must(t, err)
	total, err := s.score(t.Context(), tasks)
	must(t, err)
	return total
}

func TestScoresPassesAndValidCalls(t *testing.T) {
	s := scriptedScorer(t, limits{time.Minute, 5},
		modeltest.Use("Erase", nil), modeltest.Use("Delete", modeltest.Args{"path": "legacy.py"}), modeltest.Say("Deleted."),
		modeltest.Shell("python3 -c 'exit(3)'"), modeltest.Say("It is 417."),
		modeltest.Read("missing.py"), modeltest.Say("All done."),
	)
	total := s.mustScore(t, "delete-file|find-value|new-file")
	if want := "Tasks passed: 2 of 3 (67%)\nValid tool calls: 2 of 4 (50%)"; total.String() != want {
		t.Errorf("got %s", total)
	}
	var stored report
	data, err := os.ReadFile(filepath.Join(s.out, "report.json"))
	must(t, errors.Join(err, json.Unmarshal(data, &stored)))
	if !reflect.DeepEqual(stored, total) {
		t.Errorf("stored %+v", stored)
	}
	transcript, err := os.ReadFile(filepath.Join(s.out, "new-file.txt"))
	must(t, err)
	for _, part := range []string{"Create greet.py", "[Read, failed]", "All done.", "No module named 'greet'"} {
		if !strings.Contains(string(transcript), part) {
			t.Errorf("the transcript lacks %q:\n%s", part, transcript)
		}
	}
}

func TestLimitsEndATask(t *testing.T) {
	hangs := modeltest.Reply{Hold: make(chan struct{})}
	for want, s := range map[error]scorer{
		errOutOfSteps: scriptedScorer(t, limits{time.Minute, 1}, modeltest.Read("README.md"), modeltest.Read("README.md"), hangs),
		errOutOfTime:  scriptedScorer(t, limits{time.Second, 5}, hangs),
	} {
		if got := s.mustScore(t, "fix-typo").Results[0]; got.Passed || got.Ending != want.Error() {
			t.Errorf("got %+v, want %v", got, want)
		}
	}
}

func TestAModelsCodeIsCheckedInTheSandbox(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	s := scriptedScorer(t, limits{time.Minute, 5}, modeltest.Patch("*** Add File: greet.py", "+import socket",
		fmt.Sprintf("+socket.create_connection(('127.0.0.1', %d))", listener.Addr().(*net.TCPAddr).Port),
		"+def greet(name): return f'Hello, {name}!'"))
	if total := s.mustScore(t, "new-file"); total.Passed != 0 || total.ValidCalls != 1 {
		t.Errorf("the check reached the test's own listener, or the file was not written: %+v", total)
	}
}

func TestAnEndpointThatNeverAnswersIsNoScore(t *testing.T) {
	s := scriptedScorer(t, limits{time.Minute, 5})
	s.agent = s.agent.with("OPENAI_API_KEY=wrong")
	tasks, err := loadTasks()
	must(t, err)
	if _, err := s.score(t.Context(), tasks); err == nil || !strings.Contains(err.Error(), "API key") {
		t.Errorf("got %v", err)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	fine := limits{time.Minute, 5}
	for want, o := range map[string]options{
		"name a model": {limits: fine},
		"above zero":   {model: "m"},
		"no task":      {model: "m", limits: fine, only: "nothing-like-this"},
		"-run":         {model: "m", limits: fine, only: "("},
		"no-such":      {model: "m", limits: fine, program: "./no-such"},
	} {
		if err := evaluate(t.Context(), o, t.Output()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
