//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func TestTheEditorAndTheAgent(t *testing.T) {
	change := func(lines ...string) modeltest.Reply {
		return modeltest.Patch(append([]string{"*** Update File: cart.js", "@@"}, lines...)...)
	}
	p := newProject(t, files{"cart.js": cartSource, "AGENTS.md": "Prices are in cents.\n"},
		modeltest.Read("cart.js"),
		change("-    sum += item.price;", "+    sum += item.price * item.count;", "@@", `-export const currency = "EUR";`, `+export const currency = "USD";`),
		modeltest.Say("Counted."),
		change("-export const limit = 10;", "+export const limit = 99;"), modeltest.Say("Raised."),
	)
	w := p.open()
	w.editFile("cart.js")

	// The agent's change to other lines is merged in, and shows as hunks.
	w.typeAtEndOf(10, " // mine")
	w.waitUntilStored("cart.js", "// mine")
	w.ask("Count them.")
	w.see("[role=log]", "Counted.")
	must(t, contains("the result of Read", p.model.Last().Results()[0], "unsaved edits to cart.js"))
	w.see(".cm-line.cm-added", "item.count", "USD")
	w.see(".cm-other.cm-removed", "sum += item.price;", "EUR")
	w.see(".cm-content", "10; // mine")
	w.bothThemes("editor-hunks")
	w.click("Reject change 2")
	w.seeNo(".cm-content", "USD")
	w.see(".cm-line.cm-added", "item.count")
	w.goToEndOf(4)
	w.press("Control+Alt+y")
	w.until(`!document.querySelector(".cm-added, .pending-bar")`)
	counted := strings.Replace(cartSource, "item.price", "item.price * item.count", 1)
	p.waitForFile("cart.js", counted)

	// Its change to the same line is a conflict, which no save gets past.
	w.ask("Raise the limit.")
	w.see(".file-notice", "changed on disk")
	w.idle()
	w.bothThemes("editor-conflict")
	w.press("Control+s")
	w.see(".toasts", "was not saved")
	w.click("Dismiss")
	raised := strings.Replace(counted, "= 10;", "= 99;", 1)
	p.waitForFile("cart.js", raised)
	w.click("Show both")
	w.see(".cm-first-side", "10; // mine")
	w.see(".cm-second-side", "= 99;")
	w.bothThemes("editor-both")
	w.click("Keep incoming in conflict 1")
	w.unsavedTabs(0)
	w.click("Accept file")
	w.until(`!document.querySelector(".cm-added, .pending-bar")`)

	// Inline edit: stopped, asked again, refined, accepted, and undone in one step.
	hold := make(chan struct{})
	defer close(hold)
	p.model.AnswerSideCalls(modeltest.Reply{Text: "```js\n  let half", Hold: hold})
	w.goToEndOf(2)
	w.press("Control+k")
	w.editing("What to change")
	w.typeText("Start at one")
	w.click("Review")
	w.click("cart.js")
	w.click("What to change")
	must(t, w.eval(nil, `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", isComposing: true, bubbles: true}))`))
	w.typeText(".\n")
	w.see(".cm-other.cm-added", "let half")
	w.bothThemes("editor-inline-writing")
	w.press("Escape")
	w.seeNo(".cm-content", "let half")
	p.model.AnswerSideCalls(modeltest.Say("```js\n  let sum = 1;\n```"))
	w.press("Enter")
	w.see(".cm-line.cm-removed", "let sum = 0;")
	p.model.AnswerSideCalls(modeltest.Say("```js\n  // The fee.\n  let sum = 1;\n```"))
	w.typeText("Say why.\n")
	w.see(".inline-prompt", "Say why.", "Accept")
	w.bothThemes("editor-inline")
	asides := p.model.SideCalls()
	must(t, contains("the request", asides[len(asides)-1].From("user"), "Prices are in cents.", "<lines>\n  let sum = 0;\n</lines>", "Start at one.", "Say why."))
	w.unsavedTabs(0)
	w.press("Control+Enter")
	w.editing("cart.js")
	w.press("Control+s")
	p.waitForFile("cart.js", strings.Replace(raised, "  let sum = 0;", "  // The fee.\n  let sum = 1;", 1))
	w.press("Control+z", "Control+s")
	p.waitForFile("cart.js", raised)

	w.goToEndOf(5)
	w.press("Down", "Shift+"+endKey, "Control+l")
	w.editing("Message")
	w.see(".chat-side", "cart.js:6")
	w.typeText("Why this?\n")
	w.see("[role=log]", "Done.")
	must(t, contains("the request", p.model.Last().From("user"), "cart.js:6"))
}
