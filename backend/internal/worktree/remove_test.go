package worktree

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/internal/workspace"
	"bottega/internal/testkit"
)

const gitState = "git rev-parse HEAD; git status --porcelain; git ls-files --stage; git diff --cached"

func TestARemovedWorktreeComesBackWholeWithoutItsGeneratedFolders(t *testing.T) {
	t.Parallel()
	outside := t.TempDir()
	f := newFixture(t, "seq 100000 > large; echo a > hidden; mkdir d; echo same > d/x; echo '*.nb filter=strip' > .gitattributes; git config filter.strip.clean 'head -1'; echo code > n.nb")
	dir := f.create("one")
	lost := f.sh(dir, "echo left > behind; git add behind; git commit -qm Behind; git rev-parse HEAD; git reset -q --hard HEAD~")
	f.sh(dir, `git checkout -qb side; echo side > f.txt; git commit -qam Side; git checkout -q --detach HEAD~; echo own > f.txt; git commit -qam Own; git merge -q side || git branch -qD side
		echo staged > s; git add s; echo unstaged > s; git update-index --assume-unchanged hidden; echo b > hidden; echo output >> n.nb
		echo K=2 > .env; mkdir local; echo db > local/db; git init -q nested; echo n > nested/n; chmod 400 large
		echo same > `+outside+`/x; rm -r d; ln -s `+outside+` d`)
	want, state := contents(t, dir), f.sh(dir, gitState)
	f.sh(dir, "mkdir node_modules; seq 100000 > node_modules/big")
	f.sh(f.Root, "git worktree add -q --detach "+t.TempDir()+"/theirs")

	testkit.Must(t, f.Remove(t.Context(), "one"))
	if size, err := f.DiskUse(t.Context(), "one"); err != nil || size > 100_000 || workspace.Exists(dir) {
		t.Errorf("%d bytes are left (%v)", size, err)
	}
	f.prints(f.Root, "git worktree list | wc -l; cat "+outside+"/x; git worktree add -q --detach "+t.TempDir()+"/one", "2\nsame")
	f.removeAndRestore("one")
	f.holds(dir, want)
	f.prints(dir, gitState, state)
	f.prints(dir, "git log -1 --format=%s "+lost+"; git log -1 --format=%s MERGE_HEAD; git worktree list | wc -l", "Behind\nSide\n4")

	testkit.FailsWith(t, f.Delete(t.Context(), "one"), "remove it first")
	testkit.Must(t, f.Remove(t.Context(), "one"))
	testkit.Must(t, f.Delete(t.Context(), "one"))
	f.prints(f.Root, "git for-each-ref refs/bottega; ls "+f.Folders+"; git worktree list | wc -l", "3")
}

func TestAFolderThatSomebodyElseDeletedIsRebuiltFromGit(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "")
	f.sh(f.Root, "echo mine > mine.txt")
	dir := f.create("one")
	start := contents(t, dir)
	f.sh(dir, "echo new > new.txt; git add new.txt; git commit -qm New")
	committed := contents(t, dir)
	testkit.Must(t, os.RemoveAll(dir))
	testkit.Must(t, f.Restore(t.Context(), "one"))
	f.holds(dir, committed)

	testkit.Must(t, os.RemoveAll(dir))
	f.sh(f.Root, "git worktree prune")
	testkit.Must(t, f.Restore(t.Context(), "one"))
	f.holds(dir, start)
}

func TestNoVersionIsLost(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			shuffle(t, seed, 25)
		})
	}
}

// shuffle edits both checkouts, and applies, removes and restores, often with a kill at some step. Each edit writes
// a word of its own on a line of its own, so the words that must be in each checkout are known.
func shuffle(t *testing.T, seed uint64, steps int) {
	random := rand.New(rand.NewPCG(seed, 0))
	f := newFixture(t, fmt.Sprintf("for n in 0 1 2; do seq %d > $n.txt; done", steps))
	dir := f.create("one")
	inMain, unapplied := []string{}, []string{}
	own, state := contents(t, dir), f.sh(dir, gitState)
	edit := func(in string, step int) string {
		word := fmt.Sprintf("word%d.", step)
		f.sh(in, []string{
			fmt.Sprintf("sed -i '%ds/.*/%s/' %d.txt", step+1, word, random.IntN(3)),
			fmt.Sprintf("mkdir -p new; echo %s > new/%d", word, step),
		}[random.IntN(2)])
		return word
	}
	often := func(work func() error) bool {
		return f.killAt(random.IntN(8), func() { testkit.Must(t, work()) })
	}
	for step := range steps {
		switch random.IntN(5) {
		case 0:
			inMain = append(inMain, edit(f.Root, step))
		case 1, 2:
			unapplied = append(unapplied, edit(dir, step))
			f.sh(dir, []string{"", "git add -A", "git add -A; git commit -qm Work", fmt.Sprintf("echo %d >> .env", step)}[random.IntN(4)])
			own, state = contents(t, dir), f.sh(dir, gitState)
		case 3:
			last := ""
			often(func() error {
				reached := f.reached
				f.reached = func(step string) { last = step; reached(step) }
				applied, err := f.tryApply("one", false)
				if applied.Conflicts != nil {
					t.Fatalf("step %d: %+v", step, applied)
				}
				return err
			})
			if last == "applied" {
				inMain, unapplied = append(inMain, unapplied...), nil
			}
		case 4:
			for range 1 + random.IntN(3) {
				often(func() error { return f.Remove(t.Context(), "one") })
				if random.IntN(2) == 0 {
					f.sh(f.Root, "git gc -q --prune=now")
				}
				often(func() error { return f.Restore(t.Context(), "one") })
			}
			testkit.Must(t, f.Restore(t.Context(), "one"))
			f.prints(dir, gitState, state)
		}
		f.holds(dir, own)
		var all strings.Builder
		for text := range maps.Values(contents(t, f.Root)) {
			all.WriteString(text)
		}
		if testkit.Contains(t, all.String(), inMain...); strings.Count(all.String(), "word") != len(inMain) {
			t.Fatalf("step %d: the main checkout has other words than %q", step, inMain)
		}
	}
}

// BenchmarkCreate reports how long a worktree of 11,000 files takes, with uncommitted work, over a plain `git worktree add`.
func BenchmarkCreate(b *testing.B) {
	f := newFixture(b, "git config gc.auto 0; for d in $(seq 110); do mkdir $d; seq ${d}00000 ${d}99999 | split -l 1000 - $d/; done")
	f.sh(f.Root, "git gc -q; echo mine >> f.txt")
	var ours, plain float64
	for n := 0; b.Loop(); n++ {
		began := b.Elapsed()
		f.create(fmt.Sprint("w", n))
		between := b.Elapsed()
		f.sh(f.Root, "git worktree add -q --detach "+filepath.Join(b.TempDir(), "plain"))
		ours, plain = ours+(between-began).Seconds(), plain+(b.Elapsed()-between).Seconds()
	}
	b.ReportMetric(ours/plain, "×git")
	b.ReportMetric(1000*ours/float64(b.N), "ms/worktree")
}
