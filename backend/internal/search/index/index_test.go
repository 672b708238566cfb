package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/embedtest"
	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/search/segment"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"),
		goleak.IgnoreTopFunction("internal/poll.runtime_pollWait"))
}

func pathsOf(found searchapi.Passages) (paths []string) {
	for _, passage := range found.Passages {
		paths = append(paths, passage.Path)
	}
	return paths
}

func expectPaths(t *testing.T, found searchapi.Passages, want ...string) {
	t.Helper()
	if got := pathsOf(found); !slices.Equal(got, want) {
		t.Errorf("found %q, not %q (%s)", got, want, found.Note)
	}
}

func segmentsIn(t *testing.T, data string) []string {
	paths, err := filepath.Glob(filepath.Join(data, "*", "*"+segment.Extension))
	must(t, err)
	return paths
}

func TestARealModelFindsCodeWithNoWordInCommon(t *testing.T) {
	root := t.TempDir()
	write(t, root, map[string]string{
		"a.py": "def purchase_total(items):\n    return sum(item.price for item in items) + tax\n",
		"b.py": "def resize_photo(picture, width):\n    return picture.thumbnail(width)\n",
		"c.py": "def erase_folder(directory):\n    shutil.rmtree(directory)\n",
	})
	x := openOn(t, root, t.TempDir(), fromFolder(embedtest.FolderOrSkip(t)))
	for query, want := range map[string]string{"cost of buying": "a.py", "shrink an image": "b.py", "delete files": "c.py"} {
		if found := find(t, x, query); found.Passages[0].Path != want || found.Note != "" {
			t.Errorf("%q found %+v", query, found)
		}
	}
}

func TestDefinitionsComeBeforeUsesAndTests(t *testing.T) {
	root := t.TempDir()
	write(t, root, map[string]string{
		"net/pause.go":      "package net\r\n\r\nfunc retryDelay(attempt int) int { return 1 << attempt }\r\n",
		"net/client.go":     "func send() {\n\tsleep(retryDelay(1))\n\tsleep(retryDelay(2))\n}\n",
		"net/retry_test.go": "func TestRetryDelay() {\n\tcheck(retryDelay(1))\n}\n",
		"network/old.py":    "\xff\xfex\x00 \x00r\x00e\x00t\x00r\x00y\x00",
	})
	x := openOn(t, root, t.TempDir(), nil)
	for query, want := range map[string]string{"retryDelay": "net/pause.go", "how are retries delayed?": "net/pause.go", "tests of the retry delay": "net/retry_test.go"} {
		if found := find(t, x, query); found.Passages[0].Path != want || !strings.Contains(found.Note, "keywords only") {
			t.Errorf("%q found %+v", query, found)
		}
	}
	want := searchapi.Passage{Path: "net/pause.go", StartLine: 1, EndLine: 3, Text: "package net\n\nfunc retryDelay(attempt int) int { return 1 << attempt }"}
	got := find(t, x, "attempt", "net").Passages[0]
	if got.Score = 0; got != want {
		t.Errorf("the passage is %+v", got)
	}
	expectPaths(t, find(t, x, "retry", "network"), "network/old.py")
}

func TestWhatIsIgnoredOrHiddenIsNotFound(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	files := map[string]string{".gitignore": "built/\n", ".cursorignore": "private.go\n", ".cursorindexingignore": "bulk/\n", "blob.bin": "walrus\x00", "huge.go": strings.Repeat("walrus\n", 200_000)}
	for _, name := range []string{"built/a.go", "private.go", "bulk/deep/a.go", ".env", "key.pem", "app.min.js", "data/keys.json", "kept.go"} {
		files[name] = "walrus\n"
	}
	write(t, root, files)
	write(t, outside, map[string]string{"far.go": "walrus\n"})
	must(t, os.Symlink(filepath.Join(outside, "far.go"), filepath.Join(root, "link.go")))
	options := optionsFor(t, root, t.TempDir(), nil)
	options.Private, options.Settle = []string{filepath.Join(root, "data")}, func(context.Context) bool { return true }
	x := Open(options)
	defer x.Close()
	expectPaths(t, find(t, x, "walrus"), "kept.go")

	x.Changed([]string{"built", "private.go", "bulk/deep/a.go", ".env", "link.go"})
	if find(t, x, "walrus"); x.Status().Files != 4 {
		t.Errorf("%d files are indexed, not kept.go and the three lists", x.Status().Files)
	}
	write(t, root, map[string]string{".cursorignore": "private.go\nkept.go\n"}) // before any watcher tells of it
	expectPaths(t, find(t, x, "walrus"))
	write(t, root, map[string]string{".cursorindexingignore": "\n"})
	x.Changed([]string{".cursorindexingignore"})
	expectPaths(t, find(t, x, "walrus"), "bulk/deep/a.go")
}

func TestADamagedIndexRebuildsItself(t *testing.T) {
	root, data := t.TempDir(), t.TempDir()
	write(t, root, map[string]string{"a.go": "var walrus = 1\n"})
	for _, damage := range []func([]byte) []byte{
		func(whole []byte) []byte { return whole },
		func(whole []byte) []byte { return whole[:len(whole)/2] },
		func([]byte) []byte { return nil },
		func(whole []byte) []byte { whole[len(whole)/2]++; return whole },
		nil,
	} {
		x := openOn(t, root, data, nil)
		expectPaths(t, find(t, x, "walrus"), "a.go")
		if damage == nil { // under a process that has it open
			must(t, os.Truncate(segmentsIn(t, data)[0], 0))
			expectPaths(t, find(t, x, "walrus"), "a.go")
			return
		}
		x.Close()
		for _, path := range append(segmentsIn(t, data), filepath.Join(data, ledgerFile)) {
			whole, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, damage(whole), 0o600))
		}
	}
}

func TestSearchWorksWhileTheModelIsOnItsWay(t *testing.T) {
	t.Parallel()
	root, e, arrives, news := t.TempDir(), newEndpoint(t), make(chan struct{}), make(chan struct{}, 100)
	write(t, root, map[string]string{"a.go": "var kitten = 1\n"})
	options := optionsFor(t, root, t.TempDir(), func(ctx context.Context, progress func(_, _ int64)) (embed.Model, error) {
		progress(1, 4)
		<-arrives
		return e.open(ctx, nil)
	})
	options.OnStatus = func() { news <- struct{}{} }
	x := Open(options)
	defer x.Close()
	for x.Status().Files == 0 {
		<-news
	}
	found, err := x.Search(t.Context(), Request{Query: "kitten", Limit: 1, Patience: time.Nanosecond})
	status := x.Status()
	x.opened = x.opened.Add(-time.Hour)
	write(t, root, map[string]string{"b.go": "var puppy = 1\n"})
	later, lateErr := x.Search(t.Context(), Request{Query: "puppy", Limit: 1, Patience: time.Hour})
	must(t, errors.Join(lateErr, os.Remove(filepath.Join(root, "b.go"))))
	expectPaths(t, later, "b.go")
	close(arrives)
	if must(t, err); !strings.Contains(found.Note, "has not been downloaded yet") || status.State != searchapi.IndexDownloading || status.Total != 4 {
		t.Errorf("the note is %q, and the status %+v", found.Note, status)
	}
	expectPaths(t, found, "a.go")
	expectPaths(t, find(t, x, "cat"), "a.go")
}

func TestTwoIndexesOfOneFolderFollowAnyEdits(t *testing.T) {
	root, data, e := t.TempDir(), t.TempDir(), newEndpoint(t)
	options := optionsFor(t, root, data, e.open)
	options.Settle = func(context.Context) bool { return true }
	watching, scanning := Open(options), openOn(t, root, data, e.open)
	defer watching.Close()
	cats, edits := map[string]bool{}, 0
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom([]string{"a.go", "b.go", "d/a.go", "d/e/b.go", "d"}).Draw(r, "name")
		if edits++; name == "d" || rapid.IntRange(0, 4).Draw(r, "removal") == 4 {
			must(t, os.RemoveAll(filepath.Join(root, name)))
			for known := range cats {
				cats[known] = cats[known] && !isAtOrBelow(known, map[string]bool{name: true})
			}
		} else {
			cats[name] = rapid.Bool().Draw(r, "cat")
			write(t, root, map[string]string{name: fmt.Sprintln(map[bool]string{true: "kitten", false: "puppie"}[cats[name]], edits)})
		}
		watching.Changed([]string{name})
		for _, x := range []*Index{watching, scanning} {
			found := pathsOf(find(t, x, "cat"))
			for known, isCat := range cats {
				if slices.Contains(found, known) != isCat || len(slices.Compact(found)) != len(found) {
					r.Fatalf("found %q among %v", found, cats)
				}
			}
		}
	})
	if count := len(segmentsIn(t, data)); count > 2*maxSmall {
		t.Errorf("%d segments were never merged", count)
	}
}
