package index

import (
	"testing"

	"bottega/internal/testkit"
)

func TestTheVersionAndTheRoleThatAQueryMeansComeFirst(t *testing.T) {
	root, same := t.TempDir(), "export function parseSchema(input) {\n  return validate(input)\n}\n"
	testkit.WriteFiles(t, root, map[string]string{
		"src/v3/parse.ts": same, "src/v10/parse.ts": same, "old/v1/render.ts": "function renderPage() {}\n", "old/render.ts": "function renderPage() {}\n",
		"cart/basket.ts": "// The cart is empty.\n", "cart/exceptions.ts": "// The cart is empty.\n",
	})
	x := openOn(t, root, t.TempDir(), nil)
	for query, want := range map[string]string{
		"how is a schema parsed": "src/v10/parse.ts", "schema parsing in version 3": "src/v3/parse.ts", "parse an IPv3 schema, as v7 does": "src/v10/parse.ts",
		"render a page": "old/render.ts", "render a page in v1": "old/v1/render.ts", "cart errors": "cart/exceptions.ts",
	} {
		if got := find(t, x, query).Passages[0].Path; got != want {
			t.Errorf("%q found %s first", query, got)
		}
	}
}
