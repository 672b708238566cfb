package textsearch

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/workspace/workspacetest"
)

func find(t *testing.T, folder *workspacetest.Folder, query searchapi.TextQuery) (*Search, searchapi.TextResults) {
	t.Helper()
	search, err := New(folder.Workspace, query)
	if err != nil {
		t.Fatal(err)
	}
	found, err := search.Find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return search, found
}

func TestWhatIsFound(t *testing.T) {
	folder := workspacetest.New(t)
	folder.Run(`mkdir -p src/gen; echo '😀 Cat cats a.b' > a.go; printf '\n\tcat écat' > src/b.ts; echo cat | tee src/gen/c.ts .env; printf 'cat\0' > blob`)
	for query, want := range map[searchapi.TextQuery]string{
		{Text: "cat"}: "a.go:1:4 a.go:1:8 src/b.ts:2:2 src/b.ts:2:7 src/gen/c.ts:1:1",
		{Text: "cat", MatchCase: true, WholeWord: true}:     "src/b.ts:2:2 src/gen/c.ts:1:1",
		{Text: "cat", Include: "*.{ts,js}", Exclude: "gen"}: "src/b.ts:2:2 src/b.ts:2:7",
		{Text: "cat", Include: "./gen, /src/gen/"}:          "src/gen/c.ts:1:1",
		{Text: ".", WholeWord: true}:                        "a.go:1:14",
		{Text: `^\n\tc`, Regex: true}:                       "src/b.ts:1:1",
	} {
		var got []string
		_, found := find(t, folder, query)
		for _, file := range found.Files {
			for _, match := range file.Matches {
				got = append(got, fmt.Sprintf("%s:%d:%d", file.Path, match.Line, match.Column))
			}
		}
		if strings.Join(got, " ") != want || found.Skipped != nil {
			t.Errorf("%+v: got %q, skipped %q", query, got, found.Skipped)
		}
	}
}

func TestTheLimitIsStatedOnlyWhenPassed(t *testing.T) {
	folder := workspacetest.New(t)
	folder.Run("yes x | head -10000 > a")
	if _, found := find(t, folder, searchapi.TextQuery{Text: "x"}); found.Cut || len(found.Files[0].Matches) != maxMatches {
		t.Errorf("cut: %v", found.Cut)
	}
	folder.Run("echo x | tee b c")
	if _, found := find(t, folder, searchapi.TextQuery{Text: "x"}); !found.Cut || len(found.Files) != 1 {
		t.Errorf("cut: %v, with %d files", found.Cut, len(found.Files))
	}
}

func TestAReplacementKeepsEveryOtherByte(t *testing.T) {
	folder := workspacetest.New(t)
	for _, c := range []struct {
		pattern, replacement, before, after string
		matches                             []int
	}{
		{"a", "b", "a a\r\nx\na", "a b\r\nx\nb", []int{2, 1}},
		{"café", "thé", "un caf\xe9\n", "un th\xe9\n", []int{0}},
		{"a", "é", "\xff\xfea\x00\r\x00\n\x00", "\xff\xfe\xe9\x00\r\x00\n\x00", []int{0}},
		{`(\w)=(?<v>\d)(x)?`, `${v}:$1x$3 $& $$1 $7 \\n $`, "\ufeffk=1\n", "\ufeff1:kx k=1 $1 $7 \\n $\n", []int{0}},
		{", ", `,\n`, "a, b\r\n", "a,\r\nb\r\n", []int{0}},
		{`x\n`, "", "x\nx\na\nx\n", "a\n", []int{0, 1, 2}},
		{`a\nb`, "c", "1a\r\nb2a\r\nb\r\nz\n", "1c2c\r\nz\n", []int{0, 1}},
		{"^", "> ", "a\n\nb\n", "> a\n> \n> b\n", []int{0, 1, 2}},
	} {
		if err := os.WriteFile(folder.Abs("f"), []byte(c.before), 0o600); err != nil {
			t.Fatal(err)
		}
		search, found := find(t, folder, searchapi.TextQuery{Text: c.pattern, Regex: true, Replacement: c.replacement})
		target := searchapi.ReplaceTarget{Path: "f", Hash: found.Files[0].Hash, Matches: c.matches}
		if _, after, err := search.Replace(target); string(after) != c.after {
			t.Errorf("%s: got %q, %v", c.pattern, after, err)
		}
		folder.Run("echo >> f")
		if _, _, err := search.Replace(target); !errors.Is(err, errStale) {
			t.Errorf("%s: got %v", c.pattern, err)
		}
	}
}
