//go:build live

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

// releases are the commits whose exported API must go on working.
var releases = []string{"420354a", "861d12e", "0db7ca2"}

var (
	movedType = regexp.MustCompile(`(?m)^- (\w+): changed from \w+ to (bottega/[\w/]+)\.\w+$`)
	qualifier = regexp.MustCompile(`bottega/[\w/]+\.`)
)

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
			report := run(".", apidiff, "-incompatible", exported, name)
			// apidiff takes a type that has moved behind an alias for another, so each is compared with its new self.
			moved := map[string][]string{}
			for _, match := range movedType.FindAllStringSubmatch(report, -1) {
				moved[match[2]] = append(moved[match[2]], match[1])
			}
			for owner, names := range moved {
				about := regexp.MustCompile(`(?m)^- \(?\*?(` + strings.Join(names, "|") + `)\b.*\n`)
				report += strings.Join(about.FindAllString(run(".", apidiff, "-allow-internal", "-incompatible", exported, owner), -1), "")
			}
			for line := range strings.Lines(qualifier.ReplaceAllString(report, "")) {
				_, change, _ := strings.Cut(strings.TrimSpace(line), ": changed from ")
				if from, to, changed := strings.Cut(change, " to "); !changed || from != to {
					t.Errorf("%s has changed since %s: %s", name, release, line)
				}
			}
		}
	}
}
