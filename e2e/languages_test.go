//go:build e2e && linux

package e2e

import (
	"testing"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// WebDriver's codes for the function keys.
const (
	nextProblemKey = "\ue038"
	definitionKey  = "\ue03c"
)

// toWord is a move of the pointer to the last place where the editor shows a word.
func (w *window) toWord(word string) object {
	w.t.Helper()
	var at struct{ X, Y int }
	must(w.t, w.eval(&at, `const word = [...document.querySelectorAll(".cm-line span")].findLast((e) => e.textContent === arguments[0]);
		const { x, y, width, height } = word.getBoundingClientRect();
		return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) }`, word))
	return object{"type": "pointerMove", "x": at.X, "y": at.Y}
}

func TestGoplsServesTheEditorAndTheProblemsPane(t *testing.T) {
	testkit.NeedsSandbox(t)
	testkit.Program(t, "gopls")
	p := newProject(t, files{
		"go.mod":     "module shop\n\ngo 1.22\n",
		"main.go":    "package main\n\nfunc main() {\n\tprintln(total(100),   shipping)\n}\n",
		"cart.go":    "package main\n\n// total adds <b>the tax</b> to a price.\nfunc total(net int) int { return net + net/5 }\n",
		"pay/pay.go": "package pay\n\n// Charge takes money from the card.\nfunc Charge(cents int) int { return cents }\n",
	}, modeltest.Use("ReadLints", modeltest.Args{"paths": []string{"main.go"}}), modeltest.Say("`shipping` is not defined."))
	p.setSettings(`{"theme": "dark"}`)
	w := p.open()
	w.clickOn(`[role=treeitem][title="main.go"]`)
	w.click("Turn on gopls?")
	w.see("[aria-label=Problems]", "Check this folder with gopls?", "in the sandbox")
	w.screenshot("languages-trust")
	w.click("Trust and turn on")
	w.see(".places", "main.go", "undefined: shipping", "4:24")
	w.see(".cm-lintRange-error", "shipping")

	must(t, w.act("pointer", w.toWord("total")))
	w.see(".language-docs", "func total(net int) int", "<b>the tax</b>")
	w.screenshot("languages-hover")
	w.press("Control+Shift+p")
	w.until(`+getComputedStyle(document.querySelector(".cm-tooltip")).zIndex < +getComputedStyle(document.querySelector(".scrim") ?? document.body).zIndex`)
	w.press("Escape")

	w.press("Control+Shift+m")
	w.until(`document.activeElement.matches(".places")`)
	w.press("Control+Enter")
	w.see("[aria-label=Message]", "Fix this problem:", "main.go:4:24: error: undefined: shipping")
	w.click("Send")
	w.see(".lints-card", "1 error", "undefined: shipping", "main.go:4")
	w.idle()

	w.clickHolding("Control", w.toWord("total"))
	w.editing("cart.go")
	w.press("Control+Alt+-")
	w.editing("main.go")
	w.press(definitionKey)
	w.until(`document.activeElement.matches('.cm-content[aria-label="cart.go"]')`)
	w.see(".cm-activeLine", "func total")
	w.press("Shift+" + definitionKey)
	w.see("[aria-label=References]", "2 references to total", "println(total(100)")
	w.until(`document.activeElement.matches(".places")`)
	w.press("Down", "Down", "Enter")
	w.until(`document.activeElement.matches('.cm-content[aria-label="main.go"]')`)

	w.press(nextProblemKey)
	w.see(".cm-diagnostic", "undefined: shipping")
	w.typeText("pay.Char")
	w.see(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)", "Charge")
	w.screenshot("languages-completion")
	w.clickOn(".cm-tooltip-autocomplete li")
	w.see(".cm-content", `import "shop/pay"`, "pay.Charge(")
	w.typeText("5")
	w.press("Shift+Alt+f")
	w.see(".cm-content", "println(total(100), pay.Charge(5))")
	w.click("Problems 0")
	w.see("[aria-label=Problems]", "No problems found")
	w.until(`!document.querySelector(".cm-lintRange-error")`)

	p.write(files{"pay/pay.go": "package pay\n\nfunc Charge(cents, fee int) int { return cents + tip }\n"})
	w.see(".places", "undefined: tip")
	p.setSettings(`{"theme": "light"}`)
	w.until(`document.documentElement.dataset.theme === "light"`)
	w.screenshot("languages-problems")
	w.click("Language servers")
	w.click("Log of gopls")
	w.see(".languages-page [aria-label=gopls]", "running", "sandboxed", "Starting")
	w.screenshot("languages-settings")
	w.click("Turn off")
	w.see(".status-bar", "gopls off")
}
