package engine

import (
	"slices"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func useSymbol(action string, line int, name, newName string) modeltest.Reply {
	return modeltest.Use("Symbol", modeltest.Args{"action": action, "path": "main.go", "line": line, "symbol": name, "new_name": newName})
}

func TestTheAgentFindsAndRenamesSymbolsWithGopls(t *testing.T) {
	testkit.Program(t, "gopls")
	const cart = "\ufeffpackage main\r\n\r\n// total adds the tax.\r\nfunc total(net int) int { return net }\r\n\r\nfunc fee() int { return 1 }\r\n"
	r := newRig(t, event.ApproveAuto, modeltest.Say("Hello."), modeltest.Say("Still here."))
	r.write("go.mod", "module shop\n\ngo 1.22\n")
	r.write("main.go", "package main\n\nfunc main() {\n\tprintln(total(1), fee(), tip())\n}\n")
	r.write("cart.go", cart)
	r.write("secret.go", "package main\n\nvar secret = fee()\n")
	r.write("locked.go", "package main\n\nfunc tip() int { return 2 }\n")
	r.write(".cursorignore", "secret.go\n")
	testkit.WriteFiles(t, r.dir, map[string]string{".claude/settings.json": `{"permissions": {"deny": ["Edit(locked.go)"]}}`})
	r.turn("Hello")
	r.must(r.TrustLanguages(true))
	r.turn("Again")
	if names := r.model.Last().ToolNames(); strings.Contains(names, "Symbol") {
		t.Errorf("a chat that began with no server has %s", names)
	}

	r.chat = NewChatID()
	r.in.LanguageServers().SetBuffer("cart.go", 1, "package main\n")
	r.model.Add(
		useSymbol("definition", 4, "total", ""), useSymbol("references", 4, "fee", ""), useSymbol("references", 2, "fee", ""),
		useSymbol("rename", 4, "fee", "charge"), useSymbol("rename", 4, "tip", "gift"), useSymbol("rename", 4, "total", "gross"), modeltest.Say("Done."),
	)
	r.turn("Rename it")
	r.in.LanguageServers().CloseBuffer("cart.go")
	r.expect(r.model.Last().ToolNames(), "Symbol")
	results := r.model.Last().Results()
	for n, wanted := range []string{
		"1 definition:\ncart.go:4: func total(", "2 references:\ncart.go:6", "The nearest line that has it is 4", "hidden from you", "denied this call",
		"Updated cart.go (+2 -2)\nUpdated main.go (+1 -1)",
	} {
		r.expect(results[n], wanted)
	}
	if heard := r.model.Last().From("tool"); strings.Contains(heard, "secret") || r.content("cart.go") != strings.ReplaceAll(cart, "total", "gross") {
		t.Errorf("cart.go is %q, and the model heard:\n%s", r.content("cart.go"), heard)
	}
	r.expect(r.content("main.go"), "gross(1), fee(), tip()")

	testkit.Eventually(t, "the symbol is suggested", func() bool {
		found, err := r.Suggest(t.Context(), "@gros")
		return err == nil && slices.ContainsFunc(found, func(m event.Mention) bool { return m.Text == "@cart.go#gross" })
	})
	r.model.Add(modeltest.Say("It adds the tax."))
	r.turn("Explain @cart.go#gross, and @cart.go#gone.")
	r.expect(r.model.Last().From("user"), "cart.go:3-4\">\n// gross adds the tax.\nfunc gross(net int) int { return net }\n<", "func fee()")

	pending, err := r.Pending(t.Context())
	if r.must(err); len(pending.Files) != 2 {
		t.Errorf("review has %+v", pending.Files)
	}
}
