package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"bottega/backend/event"
)

func TestReplaceSkipsWhatItCannotWriteAndUndoes(t *testing.T) {
	r, ctx, query := newRig(t, event.ApproveAll), t.Context(), event.TextQuery{Text: "old", Replacement: "new"}
	var targets []event.ReplaceTarget
	for _, name := range []string{"a", "edited", "locked", "stale"} {
		r.write(name, "old\r\n")
	}
	found, err := r.SearchText(ctx, 1, query)
	r.must(err)
	for _, file := range found.Files {
		targets = append(targets, event.ReplaceTarget{Path: file.Path, Hash: file.Hash, Matches: []int{0}})
	}
	r.write("stale", "x old")
	r.must(os.Chmod(filepath.Join(r.dir, "locked"), 0o444))
	done, err := r.ReplaceText(ctx, query, targets)
	r.must(err)
	r.expect(fmt.Sprint(done), "[a edited]", "stale: it has changed", "locked: it is read-only")
	r.expect(r.content("a")+r.content("stale")+"|"+r.pendingPaths()+"|", "new\r\nx old||")

	r.write("edited", "mine")
	done, err = r.UndoReplace(ctx)
	r.must(err)
	r.expect(fmt.Sprint(done)+r.content("a")+r.content("edited"), "[a]", "cannot write edited", "old\r\nmine")
}
