//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"bottega/internal/testkit"
)

const renameKey = "\ue032"

const (
	shopMain = "package main\n\nfunc main() {\n\tprintln(total(100), pay.Fee)\n}\n"
	shopCart = "\ufeffpackage main\r\n\r\n// total adds the tax.\r\nfunc total(net int) int { return net + net/5 }\r\n"
)

// openShop opens main.go with gopls running, once that has found the missing import.
func openShop(t *testing.T, more files) (*project, *window) {
	testkit.Program(t, "gopls")
	p := newProject(t, files{"go.mod": "module shop\n\ngo 1.22\n", "main.go": shopMain, "cart.go": shopCart, "pay/pay.go": "package pay\n\nconst Fee = 2\n"})
	p.write(more)
	w := p.open()
	w.editFile("main.go")
	w.click("Turn on gopls?")
	w.click("Trust and turn on")
	w.see(".cm-lintRange-error", "pay")
	w.press("Control+1")
	w.editing("main.go")
	return p, w
}

func (w *window) goTo(place string) {
	w.t.Helper()
	w.press("Control+g")
	w.focusIsOn(`[aria-label="Go to line"]`)
	w.typeText(place)
	w.press("Enter")
	w.focusIsOn(".cm-content")
}

func TestAQuickFixAndARenameWithGopls(t *testing.T) {
	p, w := openShop(t, nil)
	w.press(nextProblemKey, "Control+.")
	w.see(`[role=menu][aria-label="Code actions"]`, "Add import", "shop/pay")
	w.focusIsOn(".menu-item")
	w.screenshot("quick-fix")
	w.press("Enter")
	w.see(".cm-content", `import "shop/pay"`)

	w.goTo("6:11")
	w.press(renameKey)
	w.focusIsOn(`[aria-label="New name"]`)
	w.typeText("gross")
	w.press("Control+Enter")
	w.see(".rename-symbol", "3 lines in 2 files", "cart.go", "totalgross(net int)")
	w.screenshot("rename-preview")
	w.press("Enter")
	w.see(".cm-content", "gross(100)", `import "shop/pay"`)
	p.waitForFile("cart.go", strings.ReplaceAll(shopCart, "total", "gross"))
	p.waitForFile("main.go", shopMain) // the import is still unsaved

	w.editing("main.go")
	w.press("Control+z")
	w.see(".cm-content", "total(100)", `import "shop/pay"`)
	p.waitForFile("cart.go", shopCart)
}
