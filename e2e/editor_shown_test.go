//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func (w *window) rightClick(selector string) {
	w.t.Helper()
	var box struct{ X, Y float64 }
	must(w.t, w.eval(&box, `return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()`, selector))
	must(w.t, w.act("pointer", object{"type": "pointerMove", "x": int(box.X) + 14, "y": int(box.Y) + 10}, rightDown, rightUp))
	w.until(`document.activeElement.closest("[role=menu]")`)
}

func TestDecisionsAfterKeepMineAndContextMenus(t *testing.T) {
	change := func(from, to string) modeltest.Reply {
		return modeltest.Patch("*** Update File: cart.js", "@@", "-"+from, "+"+to)
	}
	p := newProject(t, files{"cart.js": cartSource},
		modeltest.Read("cart.js"), change("export const limit = 10;", "export const limit = 99;"), modeltest.Say("Raised."),
		modeltest.Read("cart.js"), change("  let sum = 0;", "  let sum = 1;"), modeltest.Say("Started."),
	)
	w := p.open()
	w.editFile("cart.js")
	keepMine := func(line int, reply string) {
		w.typeAtEndOf(line, " // mine")
		w.ask("Change it.")
		w.see("[role=log]", reply)
		w.idle()
		w.click("Keep mine")
		w.see(".cm-line.cm-added", "// mine")
	}
	keepMine(10, "Raised.")
	w.click("Accept change 1")
	w.click("Save and accept")
	w.until(`!document.querySelector(".cm-added, .pending-bar")`)
	accepted := strings.Replace(cartSource, "= 10;", "= 10; // mine", 1)
	p.waitForFile("cart.js", accepted)

	keepMine(2, "Started.")
	w.click("Reject change 1")
	w.click("Save and reject")
	w.click("Discard my edits")
	p.waitForFile("cart.js", accepted)
	w.until(`!document.querySelector(".cm-added, .pending-bar, .file-notice, .unsaved-mark")`)

	// A move is known by the file's bytes, so the editor must have the last of them.
	w.seeNo(".cm-content", "let sum = 0; // mine")
	p.run("mv", "cart.js", "basket.js")
	w.see(".tab.selected", "basket.js")
	w.see("[role=log] .card", "basket.js")

	w.rightClick(".cm-line")
	w.click("Select all")
	w.editing("basket.js")
	w.rightClick(".cm-line")
	w.click("Copy")
	w.rightClick("[aria-label=Message]")
	w.click("Paste")
	w.see("[aria-label=Message]", "export const limit")
	w.see(".status-bar", "selected")
	w.press("Control+a", "Backspace")
	w.rightClick(".cm-line")
	w.screenshot("context-menu")
	w.click("Cut")
	w.seeNo(".cm-content", "limit")
	w.rightClick("[aria-label=Message]")
	w.click("Paste")
	w.see("[aria-label=Message]", "export const limit")
}
