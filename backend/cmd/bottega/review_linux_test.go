package main

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func TestOneChatsHunksAreListedAndDecidedAlone(t *testing.T) {
	c := newCLI(t, modeltest.Shell("sed -i s/a/first/ f.txt; mkdir out; cd out; seq 20 | xargs touch"), modeltest.Say("Done."),
		modeltest.Shell("sed -i s/b/second/ f.txt"))
	c.write("a\nb\n")
	_, nextStepHint := c.run(0, "run", "--approve", "all", "One.")
	first := regexp.MustCompile(`Chat (\w+)`).FindStringSubmatch(nextStepHint)[1]
	c.run(0, "run", "--approve", "all", "Two.")
	list, _ := c.run(0, "review", "list", "--chat", first)
	if c.expect(list, "20 files in out/"); strings.Count(list, "\n") != 2 {
		t.Errorf("the output is not folded: %s", list)
	}
	diff, _ := c.run(0, "review", "diff", "f.txt", "--chat", first)
	c.expect(diff, "-a\n+first\n second\n")
	c.run(1, "review", "reject", "--chat", "missing")
	for range 2 { // the second finds nothing, which must not mean everything
		c.run(0, "review", "reject", "--chat", first)
		c.expect(c.content(), "a\nsecond\n")
	}
}

func TestALossIsReportedWhereItHappens(t *testing.T) {
	c := newCLI(t, modeltest.Shell("rm data/huge; touch made"))
	testkit.Sh(t, c.dir, "echo data > .gitignore; mkdir data; truncate -s 5G data/huge")
	const warning = "cannot be restored: data/huge"
	_, stderr := c.run(0, "run", "--approve", "all", "Go.")
	c.expect(stderr, "    "+warning)
	c.expect(c.model.Last().Results()[0], warning)
	for _, args := range [][]string{{"review", "reject"}, {"restore"}, {"review", "list"}} {
		_, stderr = c.run(0, args...)
		c.expect(stderr, warning)
	}
}

func TestAFullDiskCanBeReviewedAndFreed(t *testing.T) {
	testkit.SkipLoudly(t, testkit.Refused(t, "unshare", "--map-root-user", "--mount", "true"))
	c := newCLI(t, modeltest.Shell("echo more >> f.txt; head -c 40000000 /dev/urandom > big.log"))
	// A namespace of its own lets any user mount a small disk.
	const script = `mount -t tmpfs -o size=12m tmpfs "$PWD"; cd "$PWD"; mkdir project; cd project; echo one > f.txt
		"$0" run --approve all Go. > /dev/null 2>&1 || true; "$0" review list; "$0" review reject; ls; cat f.txt`
	self := c.command()
	shell := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-ec", script, self.Path)
	shell.Dir, shell.Env = c.dir, append(c.env, "BOTTEGA_HOME="+filepath.Join(c.dir, "data"), "BOTTEGA_EMBEDDING_MODEL=none")
	output, err := shell.CombinedOutput()
	if !strings.HasSuffix(string(output), "\nf.txt\none\n") || err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	testkit.Contains(t, string(output), "added     big.log", "Rejected big.log", "Undo cannot restore")
}
