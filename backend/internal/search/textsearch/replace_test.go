package textsearch

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/workspace/workspacetest"
	"bottega/internal/testkit"
)

func TestAReplacementIsWhatItsMatchesSaid(t *testing.T) {
	folder, random := workspacetest.New(t), rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 500 {
		var text string
		for range random.IntN(7) {
			text += pick("a", "b", "\n", "\n", " ", "é")
		}
		query := searchapi.TextQuery{
			Text:  pick(`a`, `a\n`, `\n`, `\n\n`, `^`, `$`, `^.*\n`, `a*`, `\na`, `b\n?`, `^$`, `\s+$`, `é`, `(a|\n)+`, `^\n`),
			Regex: true, Replacement: pick("", "X", "\n", "X\nY"),
		}
		saved := strings.ReplaceAll(text, "\n", pick("\n", "\r\n"))
		testkit.Must(t, os.WriteFile(folder.Abs("f"), []byte(saved), 0o644))
		search, err := New(folder.Workspace, query)
		testkit.Must(t, err)
		target, want, copied := searchapi.ReplaceTarget{Path: "f", Hash: hash([]byte(saved))}, "", 0
		for n, span := range search.spans([]byte(text), maxMatches) {
			if random.IntN(4) > 0 {
				target.Matches, want, copied = append(target.Matches, n), want+text[copied:span[0]]+query.Replacement, span[1]
			}
		}
		_, after, err := search.Replace(target)
		if want += text[copied:]; err != nil || strings.ReplaceAll(string(after), "\r\n", "\n") != want {
			t.Fatalf("%q, %+v, %v: got %q, want %q; %v", saved, query, target.Matches, after, want, err)
		}
	}
}
