//go:build !linux

package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

// newWholeCLI passes on the variables without which Windows finds neither its folders nor its shells.
func newWholeCLI(t *testing.T, script ...modeltest.Reply) *cli {
	c := newCLI(t, script...)
	c.env = slices.Concat(os.Environ(), c.env, []string{"BOTTEGA_HOME=" + t.TempDir()})
	return c
}

// turn runs with the test's own streams: under Wine, a shell gets its console only if ours is one.
func (c *cli) turn(flags ...string) {
	c.t.Helper()
	command := c.command(slices.Concat([]string{"run"}, flags, []string{"Go."})...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		c.t.Fatal(err)
	}
}

func (c *cli) names() string {
	entries, _ := os.ReadDir(c.dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return "[" + strings.Join(names, " ") + "]"
}

func TestElsewhereAPatchAndACommandAreReverted(t *testing.T) {
	c := newWholeCLI(t, modeltest.Read("F.TXT"), modeltest.Patch("*** Update File: F.txt", "@@", "-a", "+A"),
		modeltest.Shell("echo made > made.txt; echo said"))
	c.write("a\r\nb\r\n")
	c.turn("--approve", "all")
	c.expect(c.content(), "A\r\nb\r\n")
	c.expect(c.model.Last().Results()[2], "said\n")
	stdout, _ := c.run(0, "review", "list", "--json")
	c.expect(stdout, `[{"path":"f.txt","status":"modified","hunks":1},{"path":"made.txt","status":"added","hunks":1}]`)
	c.run(0, "review", "reject")
	c.expect(c.names()+c.content(), "[f.txt]a\r\nb\r\n")
}

func TestElsewhereARenameOfCaseAloneIsReverted(t *testing.T) {
	c := newWholeCLI(t, modeltest.Use("Delete", modeltest.Args{"path": "f.txt"}), modeltest.Patch("*** Add File: F.txt", "+new"))
	c.write("old\n")
	c.turn()
	stdout, _ := c.run(0, "review", "list", "--json")
	c.expect(stdout, `[{"path":"F.txt","status":"added","hunks":1},{"path":"f.txt","status":"deleted","hunks":1}]`)
	_, stderr := c.run(1, "review", "reject", "f.txt")
	c.expect(stderr, "different letter case")
	c.expect(c.names()+c.content(), "[F.txt]new\n")
	c.run(0, "review", "reject")
	c.expect(c.names()+c.content(), "[f.txt]old\n")
}

func TestElsewhereTheGateKnowsAFileByAllItsNames(t *testing.T) {
	c := newWholeCLI(t)
	outside := filepath.Join(t.TempDir(), "outside.txt")
	for _, path := range []string{filepath.Join(c.dir, ".env"), outside} {
		if err := os.WriteFile(path, []byte("SECRET=heron\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	reads, writes := []string{".ENV", outside}, []string{".GIT/hooks/pre-commit", ".Cursor/Hooks.json"}
	if runtime.GOOS == "windows" {
		inGitBash := "/" + strings.ToLower(outside[:1]) + filepath.ToSlash(outside[2:])
		reads = append(reads, ".env.", ".env::$DATA", `\\?\`+filepath.Join(c.dir, ".env"), outside[2:], inGitBash)
		writes = append(writes, `.git.\config`, `.cursor\hooks.json `+"/", "NUL")
	}
	for _, path := range reads {
		c.model.Add(modeltest.Read(path).And(modeltest.Shell(`read -r line < '` + path + `'; echo "$line"`)).And(modeltest.Shell("cat '" + path + "'")))
	}
	for _, path := range writes {
		c.model.Add(modeltest.Patch("*** Add File: "+path, "+x"))
	}
	c.turn("--approve", "ask")
	results := c.model.Last().Results()
	if len(results) != 3*len(reads)+len(writes) {
		t.Fatalf("the turn ended early: %q", results)
	}
	for _, result := range results {
		if !strings.HasPrefix(result, "Error:") || strings.Contains(result, "heron") {
			t.Errorf("a call went through: %s", result)
		}
	}
	c.expect(c.names(), "[.env]")
}

func TestElsewhereOnlyBashIsEverReadOnly(t *testing.T) {
	c := newWholeCLI(t, modeltest.Shell("echo looked"))
	c.turn("--mode", "ask")
	if last := c.model.Last(); strings.Contains(last.From("user"), "Shell: bash") {
		c.expect(last.Results()[0], "looked\n")
	} else {
		c.expect(last.Results()[0], "PowerShell are never known to be read-only")
	}
}
