//go:build e2e && linux && live

package e2e

import (
	"strings"
	"testing"
)

func TestLiveSymbolsSignaturesSnippetsAndSaving(t *testing.T) {
	p, w := openShop(t, files{
		"item.go":                  "package main\n\ntype Item struct {\n\tName  string\n\tPrice int\n}\n\nfunc (i *Item) GrossPrice() int { return total(i.Price) }\n",
		".vscode/go.code-snippets": `{"Note": {"scope": "go", "prefix": "zznote", "body": "// ${1:who} wrote $TM_FILENAME"}}`,
	})
	w.command("language-servers")
	w.click("Organise imports on save")
	w.click("Format on save")
	w.audit("on-save")
	w.press("Escape", "Control+1")
	w.goToEndOf(4)
	w.press("Enter")
	w.typeText("_   =   total(")
	w.see(".signature-help b", "net int")
	w.screenshot("signature")
	w.typeText("7)")
	w.until(`!document.querySelector(".signature-help")`)
	w.typeText(" zzno")
	w.see(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)", "zznote")
	w.clickOn(".cm-tooltip-autocomplete li")
	w.typeText("Ada")
	w.press("Control+s")
	saved := "package main\n\nimport \"shop/pay\"\n\nfunc main() {\n\tprintln(total(100), pay.Fee)\n\t_ = total(7) // Ada wrote main.go\n}\n"
	p.waitForFile("main.go", saved)

	w.press("Control+t")
	w.typeText("grosspr")
	w.see(".picker", "Item.GrossPrice", "item.go:8")
	w.audit("workspace-symbols")
	w.press("Enter")
	w.editing("item.go")
	w.click("Outline")
	w.see(".outline", "Item", "Price")
	w.see(".outline [aria-selected=true]", "GrossPrice")
	w.press("Control+Shift+o")
	w.typeText("name")
	w.see(".picker", "Item.Name")
	w.press("Enter")
	w.see(".outline [aria-selected=true]", "Name")
	w.audit("outline")

	// Two of the files are open and saved, and one is closed and changes again before the undo.
	w.press("Control+1")
	w.goTo("8:43")
	w.press(renameKey)
	w.typeText("main")
	w.press("Enter")
	w.see(".rename-symbol [role=alert]", "conflicts with")
	w.fill("New name", "sum")
	w.press("Control+Enter")
	w.see(".rename-preview", "item.go")
	w.audit("rename")
	w.click("Rename")
	p.waitForFile("main.go", strings.ReplaceAll(saved, "total", "sum"))
	w.see("body", "changed 3 files")
	const later = "\r\nvar later int\r\n"
	p.waitForFile("cart.go", strings.ReplaceAll(shopCart, "total", "sum"))
	p.write(files{"cart.go": strings.ReplaceAll(shopCart, "total", "sum") + later})
	w.editing("item.go")
	w.press("Control+z")
	p.waitForFile("main.go", saved)
	p.waitForFile("cart.go", shopCart+later)
	w.unsavedTabs(0)
	w.click("Redo")
	p.waitForFile("cart.go", strings.ReplaceAll(shopCart, "total", "sum")+later)
	w.see(".cm-content", "sum(i.Price)")

	w.press("Control+1")
	w.goTo("8:2")
	w.press("Control+.")
	w.click("Extract declarations to new file")
	w.see("[role=tree]", "grossprice.go")
	w.editing("item.go")
	w.press("Control+z")
	w.seeNo("[role=tree]", "grossprice.go")

	w.fill("Message", "@GrossP")
	w.see(".suggestions", "Item.GrossPrice")
	w.screenshot("symbol-mention")

	const rewritten = "package main\n\nfunc sum(net int) int { return 2 * net }\n"
	p.write(files{"cart.go": rewritten})
	w.press("Control+1")
	w.editing("item.go")
	w.press("Control+z")
	w.see("body", "because the same lines have changed: cart.go")
	p.waitForFile("main.go", saved)
	p.waitForFile("cart.go", rewritten)
}
