package editor

import (
	"fmt"
	"testing"

	"bottega/internal/testkit"
)

func TestSnippetsFollowTheirScopeAndABrokenFileIsNamed(t *testing.T) {
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{
		"a.code-snippets": "\ufeff{\r\n// ours\r\n" + `"Check": {"scope": "c, go", "prefix": ["ife", "iferr"], "body": ["if $1 {", "}"]},
			"Note": {"prefix": "todo", "body": "TODO"}, "Title": {"scope": "markdown", "prefix": "h1", "body": "# "},}`,
		"b.code-snippets": "{\n\"x\": [", "settings.json": "[",
	})
	snippets := Snippets{Dirs: []string{dir, dir + "-missing"}, Language: func(string) string { return "" }}
	for path, wanted := range map[string]string{"a.go": "ife=if $1 {\n} iferr=if $1 {\n} todo=TODO ", "a.md": "todo=TODO h1=#  "} {
		found, got := snippets.Snippets(path), ""
		for _, item := range found.Items {
			got += fmt.Sprintf("%s=%s ", item.Label, item.Text)
		}
		if got != wanted || len(found.Problems) != 1 {
			t.Fatalf("%s has %q, and %v", path, got, found.Problems)
		}
		testkit.Contains(t, found.Problems[0], "b.code-snippets, line")
	}
}
