//go:build live

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

// releases are the commits whose exported API must go on working.
var releases = []string{"420354a", "861d12e"}

func TestLiveTheReleasedGoAPIIsWhole(t *testing.T) {
	apidiff, err := filepath.Abs(os.Getenv("APIDIFF")) // make test-live sets it
	testkit.Must(t, err)
	run := func(dir, program string, args ...string) string {
		command := exec.Command(program, args...)
		command.Dir, command.Stderr = dir, os.Stderr
		out, err := command.Output()
		if err != nil {
			t.Fatalf("%s %v: %v", program, args, err)
		}
		return string(out)
	}
	for _, release := range releases {
		old := t.TempDir()
		run(".", "sh", "-c", `git archive "$0" | tar -xC "$1"`, release, old)
		for name := range strings.FieldsSeq(run(old, "go", "list", "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./app/...", "./backend/...")) {
			if strings.Contains(name, "/internal/") {
				continue
			}
			exported := filepath.Join(old, "api")
			run(old, apidiff, "-w", exported, name)
			if broken := run(".", apidiff, "-incompatible", exported, name); broken != "" {
				t.Errorf("%s has changed since %s:\n%s", name, release, broken)
			}
		}
	}
}
