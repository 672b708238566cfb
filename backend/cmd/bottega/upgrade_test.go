package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// storedBy replaces the workspace's databases with those that a release left. In its chat, the first turn's
// edit was accepted, the second's are pending, and the third was killed in a command that removed old.txt.
func (c *cli) storedBy(release, review string) {
	testkit.WriteFiles(c.t, c.dir, map[string]string{"cart.txt": "one\r\nTWO\r\nthree\r\n", "new.txt": "new\n", "notes.txt": "notes\nmore\n"})
	home := c.t.TempDir()
	c.env = append(c.env, "BOTTEGA_HOME="+home)
	c.run(0, "review", "list") // makes the workspace's data folder
	folders, _ := filepath.Glob(filepath.Join(home, "workspaces", "*"))
	testkit.Must(c.t, os.RemoveAll(folders[0]))
	testkit.Must(c.t, os.Mkdir(folders[0], 0o700))
	// Checkpoints expire, so they are brought up to date.
	for name, then := range map[string]string{"chats": "", "review": "UPDATE journal SET time = unixepoch()"} {
		dump, err := os.ReadFile(filepath.Join("testdata", release, strings.Replace(name, "review", review, 1)+".sql"))
		testkit.Must(c.t, err)
		db, err := sql.Open("sqlite", filepath.Join(folders[0], name+".db"))
		testkit.Must(c.t, err)
		_, err = db.Exec(string(dump) + then)
		testkit.Must(c.t, err)
		testkit.Must(c.t, db.Close())
	}
}

func TestWhatAnEarlierReleaseStoredOpensWhole(t *testing.T) {
	for _, review := range []string{"review", "review-2"} { // versions 1 and 2 of review.db
		t.Run(review, func(t *testing.T) { opensWhole(t, review) })
	}
}

func opensWhole(t *testing.T, review string) {
	c := newCLI(t, modeltest.Say("Still here."))
	c.storedBy("0.1.0", review)

	pending, _ := c.run(0, "review", "diff")
	testkit.Contains(t, pending, "+new\n", " notes\n+more\n", "-old\n")
	trace, _ := c.run(0, "trace", "--json")
	testkit.Contains(t, trace, "Updated cart.txt (+1 -1)", "Third, remove the old one.")
	c.run(0, "run", "--continue", "Fourth.")
	testkit.Contains(t, c.model.Last().From("user"), "First, shout two.", "Second, add a file.", "Third, remove the old one.", "Fourth.")

	c.run(0, "restore", "--turn", "1")
	restored := testkit.Sh(t, c.dir, "ls; cat cart.txt notes.txt old.txt")
	if want := "cart.txt\nnotes.txt\nold.txt\none\r\ntwo\r\nthree\r\nnotes\nold\n"; restored != want {
		t.Errorf("the restore left %q, not %q", restored, want)
	}
}
