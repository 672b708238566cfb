package index

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOddFilesAreFoundAtTheRightLines(t *testing.T) {
	lines := strings.Repeat("call(other)\n\n", 300) + "func zebra() {}\n"
	wide := "\xff\xfe" + strings.Join(strings.Split(strings.ReplaceAll(lines, "\n", "\r\n"), ""), "\x00") + "\x00"
	found := map[string]string{
		"scroll-lock.ts": lines, "math.min.go": lines, "crlf.go": strings.ReplaceAll(lines, "\n", "\r\n"), "cr.go": strings.ReplaceAll(lines, "\n", "\r"),
		"wide.go": wide, "latin.go": "caf\xe9" + lines, "marked.go": "\ufeff" + lines, "blob.go": strings.Repeat("QUJD", 20_000) + lines,
		"stray.go": "a\rb\f\u2028" + lines, "unended.go": strings.TrimSpace(lines),
	}
	root, data := t.TempDir(), t.TempDir()
	write(t, root, found)
	write(t, root, map[string]string{"a.min.js": lines, "package-lock.json": lines, "packed.js": strings.Repeat("zebra();", 5000), "binary.go": "\x00\x01" + lines})
	check := func() {
		t.Helper()
		result, err := openOn(t, root, data, nil).Search(t.Context(), Request{Query: "zebra", Limit: MaxResults})
		must(t, err)
		for _, passage := range result.Passages {
			if found[passage.Path] == "" || passage.EndLine != 601 || !strings.HasSuffix(passage.Text, "func zebra() {}") {
				t.Errorf("%s:%d-%d", passage.Path, passage.StartLine, passage.EndLine)
			}
		}
		if paths := pathsOf(result); len(paths) != len(found) {
			t.Errorf("found %q", slices.Sorted(slices.Values(paths)))
		}
	}
	check()
	must(t, os.Rename(filepath.Join(root, "wide.go"), filepath.Join(root, "moved.go")))
	must(t, os.Remove(filepath.Join(root, "cr.go")))
	found["moved.go"] = wide
	delete(found, "wide.go")
	delete(found, "cr.go")
	check()
}
