package sourcecontrol

import (
	"os"
	"runtime"
	"slices"
	"testing"

	"bottega/backend/internal/sourcecontrol/gitapi"
)

func TestHunksAreStagedUnstagedAndDiscardedOneByOne(t *testing.T) {
	for name, c := range map[string]struct{ setup, write string }{
		"plain":           {"", "cat"},
		"CRLF kept":       {"", `awk '{printf "%s\r\n", $0}'`},
		"CRLF converted":  {"git config core.autocrlf true", `awk '{printf "%s\r\n", $0}'`},
		"a clean filter":  {"echo 'a filter=x' >.gitattributes; git config filter.x.clean 'tr 0-9 a-j'; git config filter.x.smudge 'tr a-j 0-9'", "cat"},
		"no last newline": {"", `awk '{printf "%s%s", (NR > 1 ? "\n" : ""), $0}'`},
	} {
		t.Run(name, func(t *testing.T) {
			lines := func(edit string) string { return "seq 9 | sed '" + edit + "' | " + c.write }
			b, ctx := newBench(t, c.setup+"\n"+lines("")+" >a; commit Start;"+lines("s/2/22/;s/5/55/;s/9/99/")+" >a"), t.Context()
			indexIs := func(edit string) {
				t.Helper()
				b.prints("git rev-parse :a", b.Run(lines(edit)+" | git hash-object --stdin --path=a"))
			}
			stale := b.hunk(gitapi.GitUnstaged, "a", 1)
			b.must(b.Stage(ctx, b.hunk(gitapi.GitUnstaged, "a", 3)))
			b.fails(b.Stage(ctx, stale), "has changed since")
			b.must(b.Stage(ctx, b.hunk(gitapi.GitUnstaged, "a", 1)))
			indexIs("s/2/22/;s/9/99/")
			b.must(b.Unstage(ctx, b.hunk(gitapi.GitStaged, "a", 1)))
			indexIs("s/9/99/")
			_, err := b.Discard(ctx, b.hunk(gitapi.GitUnstaged, "a", 2))
			b.must(err)
			b.Run(lines("s/2/22/;s/9/99/") + " | cmp - a")
		})
	}
}

func TestOddNamesAreTakenAsTheyAreSpelt(t *testing.T) {
	names := map[string]string{"*": "*", "-f": "-f", ":(top)x": ":(top)x", "a b\n\"é\"": "a b\n\"é\""}
	if runtime.GOOS == "linux" {
		names["caf\xe9"] = `caf\xe9`
	}
	b := newBench(t, "touch bystander")
	for name, shown := range names {
		b.must(os.WriteFile(b.Abs(name), []byte("1\n"), 0o644))
		b.must(b.Stage(t.Context(), only(shown)))
		b.lists("A "+shown, "U bystander")
		b.must(os.WriteFile(b.Abs(name), []byte("22\n"), 0o644))
		if diff := b.diff(gitapi.GitUnstaged, shown); diff.Before != "1\n" || diff.After != "22\n" {
			t.Errorf("%q: %+v", name, diff)
		}
		b.must(b.Unstage(t.Context(), only(shown)))
		_, err := b.Discard(t.Context(), only(shown))
		b.must(err)
		b.lists("", "U bystander")
	}
}

func TestADiscardIsUndoneByteForByteAfterARestart(t *testing.T) {
	b, ctx := newBench(t, `for f in edited gone script became; do echo 1 >$f; done; ln -s edited link; commit Start
		printf '\377\0' >edited; rm gone became; chmod +x script; ln -sf script link; mkdir -p new/deep became; echo 2 >new/deep/file; chmod 600 new/deep/file
		touch became/inside empty; echo 3 >intended; git add -N intended; git init -q nested; touch nested/work`), t.Context()
	const tree = `find . -name .git -prune -o \( -type f -o -type l \) -print | sort | while read -r f; do ls -ld "$f" | cut -c1-10; echo "$f"; cksum <"$f"; done`
	before := b.Run(tree)
	_, err := b.Discard(ctx, only("became"))
	b.fails(err, "became/inside is in the way")
	_, err = b.Discard(ctx, nil)
	b.must(err)
	b.Repository = New(b.Options)
	if !b.lists("", "U nested").CanUndo {
		t.Error("it cannot be undone")
	}
	_, err = b.UndoDiscard(ctx, false)
	b.must(err)
	b.prints(tree, before)
	_, err = b.UndoDiscard(ctx, false)
	b.fails(err, "no discard to undo")
}

func TestAnUndoLosesNoLaterEdit(t *testing.T) {
	b, ctx := newBench(t, "echo 1 >a; commit Start; echo discarded >a"), t.Context()
	_, err := b.Discard(ctx, only("a"))
	b.must(err)
	b.Run("echo later >a")
	if edited, err := b.UndoDiscard(ctx, false); err != nil || !slices.Equal(edited, []string{"a"}) {
		t.Fatalf("%v, %v", edited, err)
	}
	b.prints("cat a", "later")
	for _, want := range []string{"discarded", "later"} {
		_, err = b.UndoDiscard(ctx, true)
		b.must(err)
		b.prints("cat a", want)
	}
}

func TestUntrustedProgramsDoNotRun(t *testing.T) {
	b, ctx := newBench(t, `echo 1 >a; echo 'a filter=x' >.gitattributes; commit Start; echo 2 >a
		printf '#!/bin/sh\ntouch ran\n' >.git/hooks/post-index-change; chmod +x .git/hooks/post-index-change
		git config core.fsmonitor 'touch ran; true'; git config filter.x.clean 'touch ran; cat'`), t.Context()
	b.untrusted = true
	b.diff(gitapi.GitUnstaged, "a")
	b.fails(b.Stage(ctx, nil), "filter.x.clean", "trust the folder")
	b.Run("git config --unset filter.x.clean")
	b.must(b.Stage(ctx, nil))
	b.lists("M a", "")
}
