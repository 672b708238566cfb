package worktree

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/review"
	"bottega/internal/testkit"
)

func TestNoApplyRevertsAWordOfTheUsers(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		mergeAndRestore(t, seed, 40)
	}
}

// mergeAndRestore has the user and an agent add words to one short file, with applies, merges and restores between.
// The agent removes nothing but conflict markers.
func mergeAndRestore(t *testing.T, seed uint64, steps int) {
	random, ctx := rand.New(rand.NewPCG(seed, 0)), t.Context()
	f := newFixture(t, "seq 8 > f.txt")
	dir := f.create("one")
	own, markers := Target{openReview(t, dir), "chat"}, regexp.MustCompile(`(?m)^[<=>].*\n`)
	var users, log []string
	var checkpoints []int64
	read := func(dir string) string {
		data, err := os.ReadFile(filepath.Join(dir, "f.txt"))
		testkit.Must(t, err)
		return string(data)
	}
	with := func(text, word string) string {
		lines := strings.Split(strings.TrimSuffix(markers.ReplaceAllString(text, ""), "\n"), "\n")
		if at := random.IntN(len(lines)); random.IntN(2) == 0 {
			lines[at] += " " + word
		} else {
			lines = slices.Insert(lines, at, word)
		}
		return strings.Join(lines, "\n") + "\n"
	}
	for step := range steps {
		action := []string{"user", "agent", "agent", "apply", "apply", "restore"}[random.IntN(6)]
		switch {
		case action == "user":
			users = append(users, fmt.Sprintf("user%d.", step))
			testkit.WriteFile(t, filepath.Join(f.Root, "f.txt"), with(read(f.Root), users[len(users)-1]))
		case action == "agent":
			checkpoint, err := own.Review.Checkpoint(own.Chat)
			testkit.Must(t, err)
			checkpoints = append(checkpoints, checkpoint)
			testkit.Must(t, own.write(ctx, []review.Edit{{Path: "f.txt", Before: []byte(read(dir)), After: []byte(with(read(dir), fmt.Sprintf("agent%d.", step)))}}))
		case action == "apply" && f.apply("one").Conflicts != nil:
			_, err := f.MergeMain(ctx, "one", own)
			testkit.Must(t, err)
		case action == "restore" && checkpoints != nil:
			checkpoint := checkpoints[random.IntN(len(checkpoints))]
			restored, err := own.Review.Restore(ctx, own.Chat, checkpoint, true)
			testkit.Must(t, err)
			testkit.Must(t, f.Reverted(ctx, "one", restored.Paths, checkpoint))
		}
		log = append(log, fmt.Sprintf("%d %s\n  main %q\n  own  %q", step, action, read(f.Root), read(dir)))
		if at := slices.IndexFunc(users, func(word string) bool { return !strings.Contains(read(f.Root), word) }); at >= 0 {
			t.Fatalf("seed %d: %s is gone after\n%s", seed, users[at], strings.Join(log, "\n"))
		}
	}
}
