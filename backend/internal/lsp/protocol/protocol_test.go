package protocol

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"bottega/backend/internal/lsp/lspapi"
)

// An editor counts UTF-16 units, so the model here is a list of those.
func TestApplyAgreesWithAnEditor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.StringOfN(rapid.SampledFrom([]rune("a\né😀")), 0, 12, -1)
		text := []rune(texts.Draw(t, "text"))
		cuts := slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(0, len(text)), 0, 8).Draw(t, "cuts")))
		position := func(at int) lspapi.Position {
			p := lspapi.Position{Line: 1, Column: 1}
			for _, unit := range utf16.Encode(text[:at]) {
				if p.Column++; unit == '\n' {
					p = lspapi.Position{Line: p.Line + 1, Column: 1}
				}
			}
			return p
		}
		var changes []lspapi.TextChange
		wanted, copied := "", 0
		for ; len(cuts) >= 2; cuts = cuts[2:] {
			change := lspapi.TextChange{Range: lspapi.TextRange{Start: position(cuts[0]), End: position(cuts[1])}, Text: texts.Draw(t, "insert")}
			changes, wanted, copied = append(changes, change), wanted+string(text[copied:cuts[0]])+change.Text, cuts[1]
		}
		if got, wanted := Apply(string(text), changes), wanted+string(text[copied:]); got != wanted {
			t.Fatalf("got %q, not %q", got, wanted)
		}
	})
}

func TestAPathSurvivesItsURI(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a b", "100% #é?.go")
	if got := Path(URI(path)); got != path {
		t.Errorf("%s became %s", path, got)
	}
	if got := Path("jdt://contents/String.class"); got != "" {
		t.Errorf("what is no file became %s", got)
	}
}

func TestEveryFormOfHoverBecomesMarkdown(t *testing.T) {
	for given, wanted := range map[string]string{
		`null`: `[]`, `"*a*"`: `["*a*"]`, `{"kind": "markdown", "value": "*a*"}`: `["*a*"]`,
		`{"kind": "plaintext", "value": "*a*"}`:     "[\"````\\n*a*\\n````\"]",
		`[{"language": "go", "value": "x"}, "doc"]`: "[\"````go\\nx\\n````\" \"doc\"]",
	} {
		var contents OneOrMany[Markdown]
		if err := json.Unmarshal([]byte(given), &contents); err != nil || fmt.Sprintf("%q", contents) != wanted {
			t.Errorf("%s became %q, %v", given, contents, err)
		}
	}
}

func TestCompletionsThatStartWithTheWordComeFirstAndNonMatchesAreDropped(t *testing.T) {
	var list CompletionList
	given := `[{"label": "setTotal", "sortText": "1"}, {"label": "other"}, {"label": "total", "sortText": "3"}, {"label": "Top", "sortText": "2", "kind": 99}]`
	if err := json.Unmarshal([]byte(given), &list); err != nil {
		t.Fatal(err)
	}
	var labels []string
	for _, item := range list.Own("to", false).Items {
		labels = append(labels, item.Label)
	}
	if !slices.Equal(labels, []string{"Top", "total", "setTotal"}) {
		t.Errorf("got %v", labels)
	}
}
