package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// TestMain lets the test binary stand in for the program, so that signals and exit codes are real.
func TestMain(m *testing.M) {
	if os.Getenv("BOTTEGA_TEST_AS_MAIN") != "" {
		main()
	}
	m.Run()
}

type cli struct {
	t     *testing.T
	dir   string
	env   []string
	model *modeltest.Server
}

func newCLI(t *testing.T, script ...modeltest.Reply) *cli {
	c := &cli{t: t, dir: t.TempDir(), model: modeltest.Start(t, script...)}
	c.env = []string{
		"BOTTEGA_TEST_AS_MAIN=1", "GORACE=atexit_sleep_ms=0", "PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "SHELL=/bin/bash",
		"OPENAI_BASE_URL=" + c.model.URL, "OPENAI_API_KEY=" + modeltest.Key, "BOTTEGA_MODEL=" + modeltest.Name,
	}
	return c
}

func (c *cli) command(args ...string) *exec.Cmd {
	self, _ := os.Executable()
	command := exec.Command(self, args...)
	command.Dir, command.Env, command.Stdin = c.dir, c.env, strings.NewReader("From stdin.")
	return command
}

func (c *cli) run(code int, args ...string) (stdout, stderr string) {
	c.t.Helper()
	var out, errs bytes.Buffer
	command := c.command(args...)
	command.Stdout, command.Stderr = &out, &errs
	if err := command.Run(); command.ProcessState.ExitCode() != code {
		c.t.Fatalf("%q: %v, not exit code %d: %s", args, err, code, &errs)
	}
	return out.String(), errs.String()
}

func (c *cli) content() string {
	data, _ := os.ReadFile(filepath.Join(c.dir, "f.txt"))
	return string(data)
}

func (c *cli) write(text string) {
	if err := os.WriteFile(filepath.Join(c.dir, "f.txt"), []byte(text), 0o644); err != nil {
		c.t.Fatal(err)
	}
}

func (c *cli) expect(got, want string) {
	c.t.Helper()
	testkit.Contains(c.t, got, want)
}

func TestRunThenReviewAndRestore(t *testing.T) {
	c := newCLI(t, modeltest.Say("Looking.").And(modeltest.Read("f.txt")),
		modeltest.Patch("*** Update File: f.txt", "@@", "-a", "+A", "@@", "-c", "+C"), modeltest.Say("Both \x1b[2Jdone."))
	c.write("a\nb\nc\n")
	stdout, stderr := c.run(0, "run", "-")
	if stdout != "Both [2Jdone.\n" || !strings.Contains(stderr, "Looking.\n  Read f.txt") {
		t.Errorf("stdout %q, stderr %q", stdout, stderr)
	}
	c.expect(c.model.Last().From("user"), "From stdin.")

	stdout, _ = c.run(0, "-C", c.dir, "review", "list", "--json")
	c.expect(stdout, `[{"path":"f.txt","status":"modified","hunks":2}]`)
	stdout, _ = c.run(0, "review", "diff", "./f.txt")
	c.expect(stdout, "@@ hunk 2: line 3\n A\n b\n-c\n+C\n")
	c.run(0, "review", "reject", "f.txt", "--hunk", "2")
	c.expect(c.content(), "A\nb\nc\n")
	c.run(0, "review", "undo")
	c.write("A mine\nb\nC\n")
	_, stderr = c.run(1, "review", "reject")
	c.expect(stderr+c.content(), "discard any of your own edits there\nA mine\nb\nC\n")

	c.write("A\nb\nC\n")
	c.run(0, "review", "accept", ".")
	stdout, _ = c.run(0, "review", "list", "--json")
	c.run(0, "restore")
	c.expect(stdout+c.content(), "[]\na\nb\nc\n")
	c.run(0, "restore", "--undo")
	c.expect(c.content(), "A\nb\nC\n")
}

func TestAPromptInUTF16IsRead(t *testing.T) {
	c := newCLI(t)
	command := c.command("run", "-")
	command.Stdin = strings.NewReader("\xff\xfep\x00i\x00\xf9\x00")
	testkit.Must(t, command.Run())
	c.expect(c.model.Last().From("user"), "più")
}

func TestAChatThatContinuesIsToldThatItsShellIsNew(t *testing.T) {
	const news = "was restarted"
	c := newCLI(t, modeltest.Say("Hello."), modeltest.Shell("cd /"))
	c.run(0, "run", "Say hello.")
	c.run(0, "run", "--continue", "--approve", "all", "Move.")
	c.run(0, "run", "--continue", "Go on.")
	if told := strings.Count(c.model.Last().From("user"), news); told != 1 {
		t.Errorf("it was told %d times", told)
	}
}

func TestJSONEventsNameTheChatToContinue(t *testing.T) {
	c := newCLI(t, modeltest.Say("The word is heron."))
	stdout, _ := c.run(0, "run", "--json", "Pick a word.")
	var ending struct{ Type, Chat, Text string }
	for line := range strings.Lines(stdout) {
		next := ending
		if err := json.Unmarshal([]byte(line), &next); err != nil {
			t.Fatal(err, line)
		} else if next.Type == "turn_ended" {
			ending = next
		}
	}
	c.expect(ending.Text, "heron")
	c.run(0, "run", "Another chat.")
	c.run(0, "run", "--chat", ending.Chat, "Which was it?")
	c.expect(c.model.Last().From("assistant"), "heron")
}

func TestWrongUseSaysWhatToDo(t *testing.T) {
	c := newCLI(t)
	for _, wrong := range []struct {
		code       int
		args, says string
	}{
		{2, "run", "prompt is empty"},
		{2, "run --approve maybe x", "ask, auto or all"},
		{2, "review accept --hunk 1", "needs a PATH"},
		{2, "review lsit", "unknown command"},
		{2, "revue", "neither a command nor a folder"},
		{1, "-C nowhere review list", "does not exist"},
		{1, "review accept other.txt", "other.txt"},
		{1, "restore", "no chat yet"},
	} {
		_, stderr := c.run(wrong.code, strings.Fields(wrong.args)...)
		c.expect(stderr, wrong.says)
	}
	if runtime.GOOS == "linux" {
		_, stderr := c.run(1, ".")
		c.expect(stderr, "no display")
	}
	c.env = append(c.env, "BOTTEGA_MODEL=")
	_, stderr := c.run(2, "run", "x")
	c.expect(stderr, "BOTTEGA_MODEL")
}

func TestAChatSurvivesAnInterruptAndAKill(t *testing.T) {
	for signal, code := range map[os.Signal]int{os.Interrupt: 130, os.Kill: -1} {
		c := newCLI(t, modeltest.Shell("echo begun > f.txt; sleep 600").And(modeltest.Read("f.txt")))
		command := c.command("run", "--approve", "all", "First ask.")
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); c.content() == "" && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
		}
		_ = command.Process.Signal(signal)
		if err := command.Wait(); command.ProcessState.ExitCode() != code {
			t.Errorf("after %v: %v", signal, err)
		}
		c.run(0, "run", "--continue", "Go on.")
		if last := c.model.Last(); len(last.Results()) != 2 || !strings.Contains(last.From("user"), "First ask.") {
			t.Errorf("after %v: %s", signal, last.Body)
		}
		stdout, _ := c.run(0, "review", "list")
		c.expect(stdout, "f.txt")
	}
}
