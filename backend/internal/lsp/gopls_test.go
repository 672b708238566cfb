package lsp

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

const (
	goMod  = "module shop\n\ngo 1.22\n"
	goMain = "package main\n\nfunc main() {\n\tprintln(total(1))\n}\n"
	goCart = "package main\n\n// total adds the tax.\nfunc total(net int) int { return net }\n"
)

func goRig(t testing.TB, more files) *rig {
	need(t, "gopls")
	r := newRig(t, files{"go.mod": goMod, "main.go": goMain, "cart.go": goCart}, nil)
	r.write(more)
	return r
}

func TestGoplsReportsOnTheDiskAsItIsNow(t *testing.T) {
	t.Parallel()
	r := goRig(t, files{"tools/go.mod": "module tools\n\ngo 1.22\n", "tools/gen.go": "package tools\n\nvar n int = \"one\"\n"})
	r.expect(r.errorsIn("main.go"))
	r.expect(r.errorsIn("tools/gen.go"), "tools/gen.go:3:13: error: cannot use")

	// The emoji is two UTF-16 units and four bytes.
	r.write(files{"main.go": "\ufeffpackage main\r\n\r\nfunc main() {\r\n\tprintln(\"😀\", gone)\r\n}\r\n"})
	r.expect(r.errorsIn("main.go"), "main.go:4:16: error: undefined: gone")
	r.write(files{"gone.go": "package main\n\nconst gone = 1\n"})
	r.expect(r.errorsIn("main.go"))
	must(t, os.Remove(r.ws.Abs("gone.go")))
	r.expect(r.errorsIn("main.go"), "undefined: gone")

	r.write(files{"main.go": goMain})
	r.SetBuffer("cart.go", 1, strings.ReplaceAll(goCart, "total", "sum"))
	r.eventually("the unsaved text breaks main.go", func() bool { return strings.Contains(described(r.Problems().List), "undefined: total") })
	r.expect(r.errorsIn("main.go"))
	if result := r.result("cart.go"); !result.Unsaved || result.Err != nil {
		t.Errorf("cart.go is unsaved: %+v", result)
	}
	if strings.Contains(described(r.Errors()), "total") {
		t.Errorf("the unsaved text has counted: %s", described(r.Errors()))
	}
	r.CloseBuffer("cart.go")
	r.eventually("the problem goes with the tab", func() bool { return !strings.Contains(described(r.Problems().List), "total") })

	r.write(files{"go.mod": goMod + "\nrequire\n"})
	r.expect(r.errorsIn("go.mod"), "go.mod:5:1: error")
}

func TestAnEditIsToldOnlyOfTheErrorsThatItBrought(t *testing.T) {
	t.Parallel()
	old := "\nvar old = ancient\n"
	r := goRig(t, files{"cart.go": goCart + old})
	f := r.Follow()
	r.expect(r.errorsIn("main.go"))

	moved := "// Package main sells.\n" + goCart + old
	r.expect(described(r.edit(f, files{"cart.go": moved}).Errors))
	newErrors := r.edit(f, files{"cart.go": strings.Replace(moved, "net int", "net, tax int", 1) + "var fresh = novel\n"})
	r.expect(described(newErrors.Errors), "undefined: novel", "main.go:4:17: error: not enough arguments")
	if len(newErrors.Errors) != 2 || newErrors.Unsure {
		t.Errorf("two errors are new, and surely so: %+v", newErrors)
	}
	r.expect(described(f.NewErrors().Errors))
}

func TestGoplsServesTheEditor(t *testing.T) {
	t.Parallel()
	r := goRig(t, files{"pay/pay.go": "package pay\n\nfunc Charge(cents int) {}\n"})
	ctx := t.Context()
	r.SetBuffer("main.go", 1, goMain)
	insert := func(line, column int, text string) []lspapi.TextChange {
		return []lspapi.TextChange{{Range: lspapi.TextRange{Start: at(line, column), End: at(line, column)}, Text: text}}
	}
	must(t, r.ChangeBuffer("main.go", 2, insert(4, 10, `"😀",   `)))
	if r.ChangeBuffer("main.go", 4, nil) == nil {
		t.Error("a change was taken out of its turn")
	}

	hover, err := r.Hover(ctx, "main.go", at(4, 18))
	must(t, err)
	r.expect(hover, "func total(net int) int", "adds the tax")
	definition, err := r.Definition(ctx, "main.go", at(4, 18))
	must(t, err)
	r.expect(fmt.Sprint(definition.List), "cart.go {{4 6} {4 11}} func total")
	references, err := r.References(ctx, "main.go", at(4, 18))
	must(t, err)
	r.expect(fmt.Sprint(references.List), "cart.go {{4 6}", `main.go {{4 18} {4 23}} println("😀",`)
	changes, err := r.Format(ctx, "main.go", 4, false)
	must(t, err)
	r.expect(protocol.Apply(r.shownText(r.ws.Abs("main.go")), changes), `println("😀", total(1))`)

	must(t, r.ChangeBuffer("main.go", 3, insert(5, 1, "\tpay.Ch\n")))
	var charge lspapi.Completion
	r.eventually("a package that is not imported is completed", func() bool {
		completions, err := r.Complete(ctx, "main.go", at(5, 8), false)
		must(t, err)
		n := slices.IndexFunc(completions.Items, func(c lspapi.Completion) bool { return c.Label == "Charge" })
		if n >= 0 {
			charge = completions.Items[n]
		}
		return n >= 0
	})
	r.expect(fmt.Sprint(charge.Snippet, charge.Text, charge.Also), "trueCharge(", `import "shop/pay"`)
	r.eventually("the buffer has its problems", func() bool {
		found := r.BufferProblems("main.go")
		return found.Revision == 3 && strings.Contains(described(found.List), "main.go:5:2: error: undefined: pay")
	})
}

// BenchmarkEdit is the wait that an edit adds while gopls is running.
func BenchmarkEdit(b *testing.B) {
	r := goRig(b, nil)
	f := r.Follow()
	r.expect(r.errorsIn("main.go"))
	for n := 0; b.Loop(); n++ {
		r.expect(described(r.edit(f, files{"cart.go": fmt.Sprintf("%s\nvar x = gone%d\n", goCart, n)}).Errors), "undefined")
	}
}

// BenchmarkKeystroke is the engine's part of a change to a buffer of 20,000 lines.
func BenchmarkKeystroke(b *testing.B) {
	text := goMain + strings.Repeat("// A line of an ordinary length, much like the others.\n", 20_000)
	r := goRig(b, files{"main.go": text})
	r.SetBuffer("main.go", 1, text)
	r.expect(r.errorsIn("main.go"))
	for n := 2; b.Loop(); n++ {
		must(b, r.ChangeBuffer("main.go", n, []lspapi.TextChange{{Range: lspapi.TextRange{Start: at(10_000, 4), End: at(10_000, 5)}, Text: fmt.Sprint(n % 10)}}))
	}
}
