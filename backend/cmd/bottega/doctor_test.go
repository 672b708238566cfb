package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/engine"
	"bottega/internal/modeltest"
)

func (c *cli) withHome() (home string) {
	home = c.t.TempDir()
	c.env = append(c.env, "BOTTEGA_HOME="+home)
	return home
}

func (c *cli) corrupt(pattern, text string) (path string) {
	c.t.Helper()
	if found, _ := filepath.Glob(pattern); len(found) == 1 {
		pattern = found[0]
	}
	if err := os.WriteFile(pattern, []byte(text), 0o700); err != nil {
		c.t.Fatal(err)
	}
	return pattern
}

func TestDoctorAsksTheModelAndStartsNoServer(t *testing.T) {
	c := newCLI(t)
	home, ran := c.withHome(), filepath.Join(c.dir, "ran")
	server := c.corrupt(filepath.Join(home, "server"), "#!/bin/sh\necho > "+ran)
	c.corrupt(filepath.Join(home, "settings.json"), `{"mcp_servers": {"mine": {"command": "`+server+`"}, "gone": {"command": "no-such-program"}}}`)
	stdout, _ := c.run(0, "doctor")
	for _, want := range []string{"ok       model            scripted", "sandbox", "git", "ripgrep", "browser", "gopls", "mine: " + server,
		"no-such-program was not found", "has not been downloaded", filepath.Join(home, "logs", "bottega.log")} {
		c.expect(stdout, want)
	}
	if _, err := os.Stat(ran); err == nil || len(c.model.Requests()) != 1 {
		t.Errorf("a server ran, or the model had %d calls", len(c.model.Requests()))
	}
}

func TestDoctorSaysHowToFixEachProblem(t *testing.T) {
	c := newCLI(t)
	home := c.withHome()
	c.run(0, "review", "list")
	c.corrupt(filepath.Join(home, "workspaces", "*", "chats.db"), "garbage")
	c.corrupt(filepath.Join(home, "recent.json"), "\x00\x00")
	// As in a terminal, so that the login shell is not asked for a longer PATH.
	c.env = append(c.env, "PATH="+t.TempDir(), "TERM=xterm", "SHLVL=1", "OPENAI_API_KEY=sk-wrong-0123456789")
	stdout, _ := c.run(1, "doctor", "--json")
	var findings []engine.Finding
	if err := json.Unmarshal([]byte(stdout), &findings); err != nil || strings.Contains(stdout, "sk-wrong-0123456789") {
		t.Fatalf("%v: %s", err, stdout)
	}
	var statuses string
	for _, finding := range findings {
		if statuses += finding.Check + " " + string(finding.Status) + "\n"; finding.Status != engine.Sound && finding.Mend == "" {
			t.Errorf("%+v has no mend", finding)
		}
	}
	for _, want := range []string{"model failed", "git warning", "ripgrep warning", "database failed\ndatabase ok", "stored answers warning"} {
		c.expect(statuses, want)
	}

	c.env = append(c.env, "BOTTEGA_MODEL=")
	c.corrupt(filepath.Join(home, "settings.json"), "{\n oops")
	stdout, _ = c.run(1, "doctor")
	c.expect(stdout, "set BOTTEGA_MODEL")
	c.expect(stdout, "settings.json, line 2")
}

func TestWorkContinuesAfterDamageAndOldCheckpointsMeanNothing(t *testing.T) {
	c := newCLI(t, modeltest.Patch("*** Add File: old.txt", "+old"), modeltest.Say("One."), modeltest.Patch("*** Add File: f.txt", "+new"))
	data := filepath.Join(c.withHome(), "workspaces", "*")
	c.run(0, "run", "First")
	c.corrupt(filepath.Join(data, "review.db"), "garbage")
	_, stderr := c.run(0, "run", "--continue", "Second")
	c.expect(stderr, "review database was damaged")
	kept, _ := filepath.Glob(filepath.Join(data, "review.damaged-*.db"))
	if len(kept) != 1 || !strings.Contains(stderr, filepath.Base(kept[0])) {
		t.Fatalf("%q were set aside: %s", kept, stderr)
	}
	// Were its id given out again, the first turn's checkpoint would stand for the second's.
	if _, stderr = c.run(1, "restore", "--turn", "1"); c.content() != "new\n" || strings.Contains(stderr, "database was damaged") {
		t.Errorf("f.txt holds %q: %s", c.content(), stderr)
	}

	c.corrupt(filepath.Join(data, "chats.db"), "")
	stdout, stderr := c.run(0, "review", "list")
	c.expect(stdout, "f.txt")
	c.expect(stderr, "chat database was damaged")
	c.run(0, "run", "Third")
}
