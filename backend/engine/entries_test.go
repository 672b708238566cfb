package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/review"
)

func (r *rig) pendingPaths() (paths string) {
	pending, err := r.Pending(r.t.Context())
	r.must(err)
	for _, file := range pending.Files {
		paths += file.Path + " "
	}
	return strings.TrimSpace(paths)
}

func TestTheFileTreesChangesAreTheUsers(t *testing.T) {
	r, ctx := newRig(t, event.ApproveAll), t.Context()
	r.must(r.CreateEntry(ctx, "src/a.txt", false))
	r.write("src/a.txt", "one\n")
	r.write("src/b.txt", "b\n")
	r.write("gone.txt", "gone\n")
	r.must(r.core.Main.Review().Writer(r.chat).Write(ctx, []review.Edit{{Path: r.core.Main.Files().Abs("src/a.txt"), Before: []byte("one\n"), After: []byte("two\n")}}))

	command, err := r.core.Main.Review().BeginCommand(ctx, r.chat, "build", false)
	r.must(err)
	r.write("built.txt", "built\n")
	r.must(r.MoveEntry(ctx, "src", "lib/core"))
	r.must(r.CreateEntry(ctx, "new/deep/c.txt", false))
	copied, err := r.CopyEntry(ctx, "gone.txt", ".")
	r.must(err)
	deleted, err := r.DeleteEntry(ctx, "gone.txt")
	r.must(err)
	_, err = command.End()
	r.must(err)
	if got := r.pendingPaths(); got != "built.txt lib/core/a.txt" {
		t.Fatalf("pending: %s", got)
	}
	_, err = r.Reject(ctx, nil, false)
	r.must(err)
	r.expect(r.content("lib/core/a.txt")+r.content("lib/core/b.txt")+r.content("src/a.txt")+r.content("gone.txt")+copied, "one\nb\nabsentabsentgone copy.txt")

	r.write("gone.txt", "newer\n")
	r.expect(fmt.Sprint(r.RestoreEntry(ctx, deleted.ID)), "gone.txt already exists")
	r.must(r.MoveEntry(ctx, "gone.txt", "newer.txt"))
	r.must(r.RestoreEntry(ctx, deleted.ID))
	r.expect(r.content("gone.txt")+r.content("newer.txt"), "gone\nnewer\n")
	r.expect(fmt.Sprint(r.RestoreEntry(ctx, deleted.ID)), "restored already")
}

func TestTheFileTreeRefusesWithAReason(t *testing.T) {
	r, ctx := newRig(t, event.ApproveAll), t.Context()
	r.must(r.CreateEntry(ctx, "d/a", false))
	r.must(os.Symlink(t.TempDir(), filepath.Join(r.dir, "door")))
	_, deleteRoot := r.DeleteEntry(ctx, "")
	_, copyInto := r.CopyEntry(ctx, "d", "d")
	for want, errs := range map[string][]error{
		"inside the workspace": {r.CreateEntry(ctx, "../a", false), r.MoveEntry(ctx, "d/a", "door/a"), deleteRoot},
		"into itself":          {r.MoveEntry(ctx, "d", "d/e"), copyInto},
		"reserved for git":     {r.CreateEntry(ctx, ".git/hooks/x", false)},
		"is a file":            {r.CreateEntry(ctx, "d/a/b", true)},
		"no longer exists":     {r.MoveEntry(ctx, "b", "c")},
		"too long":             {r.CreateEntry(ctx, strings.Repeat("x", 300), false)},
	} {
		for _, err := range errs {
			r.expect(fmt.Sprint(err), want)
		}
	}
}

func TestRevealFallsBackToOpeningTheFolder(t *testing.T) {
	r, bin := newSerialRig(t, event.ApproveAll), t.TempDir()
	r.write("a,b.txt", "")
	for name, status := range map[string]int{"dbus-send": 1, "xdg-open": 0} {
		r.must(os.WriteFile(filepath.Join(bin, name), fmt.Appendf(nil, "#!/bin/sh\necho \"$@\" >> %q/asked; exit %d", r.dir, status), 0o700))
	}
	t.Setenv("PATH", bin)
	r.must(r.RevealEntry(t.Context(), "a,b.txt"))
	r.expect(r.content("asked"), "/a%2Cb.txt string:\n"+r.core.Main.Files().Root()+"\n")
}
