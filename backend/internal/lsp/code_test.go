package lsp

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/lsp/lspapi"
)

// results shows what edits would leave.
func (r *rig) results(edits []lspapi.FileEdit, err error) (all string) {
	r.t.Helper()
	must(r.t, err)
	for _, edit := range edits {
		all += "== " + edit.Path + "\n" + After(edit)
	}
	return all
}

// act chooses the code action whose title has some words.
func (r *rig) act(name string, start, end lspapi.Position, words string) string {
	r.t.Helper()
	within := lspapi.TextRange{Start: start, End: end}
	actions, err := r.Code().CodeActions(r.t.Context(), name, within)
	must(r.t, err)
	n := slices.IndexFunc(actions, func(a lspapi.CodeAction) bool { return strings.Contains(a.Title, words) })
	if n < 0 {
		r.t.Fatalf("%q is not among %v", words, actions)
	}
	return r.results(r.Code().CodeActionEdits(r.t.Context(), name, within, actions[n]))
}

func (r *rig) symbols(symbols []lspapi.CodeSymbol, err error) (all string) {
	r.t.Helper()
	must(r.t, err)
	for _, s := range symbols {
		all += fmt.Sprintf("%s %s %s:%d\n", s.Kind, s.Qualified, s.Path, s.At.Line)
	}
	return all
}

// servesCode tries what every server can do, on a call of total(net) that starts at a place in name.
func (r *rig) servesCode(name string, call lspapi.Position, declaring string) {
	r.t.Helper()
	ctx, code := r.t.Context(), r.Code()
	var renamed string
	must(r.t, r.AskSaved(ctx, r.ws.Abs(name), func(saved Saved) error {
		renamed = r.results(saved.Rename(ctx, call, "gross"))
		return nil
	}))
	r.expect(renamed, "== "+name, "gross(")
	r.SetBuffer(name, 1, savedText(r.ws.Abs(name)))
	signature, err := code.Signature(ctx, name, at(call.Line, call.Column+len("total(")))
	if must(r.t, err); signature == nil || !strings.Contains(signature.Parameter, "net") {
		r.t.Errorf("the signature is %+v", signature)
	}
	r.SetBuffer(declaring, 1, savedText(r.ws.Abs(declaring)))
	r.expect(r.symbols(code.Outline(ctx, declaring)), "function total "+declaring)
	r.eventually("the workspace has the symbol", func() bool { return strings.Contains(r.symbols(code.Symbols(ctx, "total")), "total "+declaring) })
	if renamed = r.results(code.Rename(ctx, declaring, r.placeOf(declaring, "total"), "gross")); strings.Count(renamed, "== ") < 2 || strings.Contains(renamed, "total") {
		r.t.Errorf("the rename leaves:\n%s", renamed)
	}
}

func (r *rig) placeOf(name, word string) lspapi.Position {
	saved := Saved{Text: savedText(r.ws.Abs(name))}
	before, _, _ := strings.Cut(saved.Text, word+"(")
	place, err := saved.Find(strings.Count(before, "\n")+1, word)
	must(r.t, err)
	return place
}

func TestGoplsFixesAndRefactors(t *testing.T) {
	t.Parallel()
	r := goRig(t, files{"pay/pay.go": "package pay\n\ntype Card struct{ Number int }\n\nfunc (c *Card) Charge() {}\n"})
	ctx, code := t.Context(), r.Code()
	r.expect(r.symbols(code.Symbols(ctx, "Charge")), "method Card.Charge pay/pay.go:5")
	r.servesCode("main.go", at(4, 10), "cart.go")
	if found, err := r.Declaration(ctx, r.ws.Abs("pay/pay.go"), "Card.Charge"); err != nil || found.Start.Line != 5 {
		t.Errorf("the method is at %v: %v", found, err)
	}

	r.SetBuffer("main.go", 2, "package main\n\nfunc main() {\n\tprintln(total(1+2), pay.Card{})\n}\n")
	r.expect(r.act("main.go", at(4, 23), at(4, 23), `"shop/pay"`), `import "shop/pay"`)
	r.expect(r.results(code.OrganizeImports(ctx, "main.go")), `import "shop/pay"`)
	r.SetBuffer("main.go", 3, strings.Replace(goMain, "(1)", "(total(1))", 1))
	r.expect(r.act("main.go", at(4, 16), at(4, 24), "Extract variable"), ":= total(1)")
	r.expect(r.act("cart.go", at(4, 1), at(4, 5), "new file"), "== cart.go", "== total.go\npackage main")
	actions, err := code.CodeActions(ctx, "main.go", lspapi.TextRange{Start: at(4, 10), End: at(4, 10)})
	if listed := fmt.Sprint(actions); err != nil || strings.Contains(listed, "Browse") {
		t.Errorf("an action that edits nothing is offered: %s, %v", listed, err)
	}
	_, err = code.Rename(ctx, "main.go", at(4, 10), "main")
	r.expect(fmt.Sprint(err), "gopls says", "conflicts with")
}

func TestARenameCountsColumnsAsTheEditorDoes(t *testing.T) {
	t.Parallel()
	need(t, "pyright-langserver")
	r := newRig(t, files{
		"cart.py": "def total(net: int) -> int:\n    return net\n", "main.py": "from cart import total\n\nprint(total(1))\n",
		// In Shift_JIS, so a server that reads it as UTF-8 finds the name at another column.
		"old.py": "from cart import total\r\nprint(\"\x82\xb1\x82\xf1\x82\xc9\x82\xbf\x82\xcd\x81\x41\x90\xa2\x8a\x45\x82\xc5\x82\xb7\", total(2))\r\n",
	}, nil)
	r.servesCode("main.py", at(3, 7), "cart.py")
	r.SetBuffer("main.py", 2, "# unsaved\nfrom cart import total\n")
	r.expect(r.results(r.Code().Rename(t.Context(), "cart.py", at(1, 5), "sum_up")), "# unsaved\nfrom cart import sum_up", `print("こんにちは、世界です", sum_up(2))`)
}
