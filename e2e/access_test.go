//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func TestTheMainViewsAreAccessible(t *testing.T) {
	p := newPayments(t, "git status --short")
	w := p.open()
	// An audit is slow, and TestLiveTour makes one of every view.
	showMainViews(w, func(view string) {
		if view == "window" || view == "editor" {
			w.audit("access-" + view)
		}
	})
	moveAboutByKeyboard(w)
	composeEverywhere(w)
	followTheStream(p, w)
}

func (w *window) focusIsOn(selector string) {
	w.t.Helper()
	eventually(w.t, func() error {
		var other string
		if err := w.eval(&other, `const e = document.activeElement; return e.matches(arguments[0]) ? "" : e.outerHTML.slice(0, 200)`, selector); err != nil || other == "" {
			return err
		}
		return fmt.Errorf("the focus is not on %s but on %s", selector, other)
	})
}

const (
	inComposer = "[aria-label=Message]"
	inEditor   = ".cm-content"
	inTerminal = ".xterm textarea"
)

func moveAboutByKeyboard(w *window) {
	w.click("Files")
	w.click("Terminals")
	w.editFile("pay/client.go")
	w.press("Down", "Down")
	for _, next := range []string{inTerminal, inComposer, ".status-bar button", ".tree", inEditor} {
		w.press("F6")
		w.focusIsOn(next)
	}
	w.press("Shift+F6", "Shift+F6")
	w.until(`document.activeElement.closest(".status-bar") && getComputedStyle(document.activeElement).outlineStyle === "solid"`)
	w.press("F6")
	w.focusIsOn(".tree")

	// The focus comes back from a menu, from a pane that closes, and from a dialog that the palette opened.
	w.press("Shift+F10")
	w.focusIsOn("[role=menu] *")
	w.press("Escape")
	w.focusIsOn(".tree")
	w.press("Control+b")
	w.focusIsOn(inEditor)
	w.fromPalette("Settings: Appearance")
	w.focusIsOn(".dialog:has(.settings-pages) *")
	w.press("Escape")
	w.focusIsOn(inEditor)
	w.see(".status-bar", "Ln 3,")
	w.fromPalette("Terminal: Find")
	w.editing("Find in the terminal")
}

// pressWhileComposing sends the keys with which an input method is left, as WebKit reports them.
const pressWhileComposing = `for (const key of ["Enter", "Escape"]) for (const how of [{isComposing: true}, {keyCode: 229}])
	document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true, cancelable: true, ...how}))`

func composeEverywhere(w *window) {
	// Each field would close or empty itself at either key.
	stays := func(selector string) {
		w.t.Helper()
		w.focusIsOn(selector)
		w.typeText("ni")
		must(w.t, w.eval(nil, pressWhileComposing))
		w.typeText("hao")
		w.see(":is("+selector+"):focus", "nihao")
	}
	stays("[aria-label='Find in the terminal']")
	w.press("Escape")
	w.focusIsOn(inTerminal)
	w.command("rename-chat")
	stays("[aria-label=Name]")
	w.press("Escape")
	w.focusIsOn(inTerminal)
	w.press("F6")
	stays(inComposer)
}

func followTheStream(p *project, w *window) {
	hold := make(chan struct{})
	p.model.Add(modeltest.Reply{Text: strings.Repeat("A line.\n\n", 60) + "So far.", Hold: hold}.And(modeltest.Read("go.mod")),
		modeltest.Say(strings.Repeat("Another.\n\n", 30)+"The end."))
	w.press("Enter")
	w.see("[role=log]", "So far.")
	w.until(atEnd)
	var top float64
	must(w.t, w.eval(&top, `const e = document.querySelector(".transcript");
		e.dispatchEvent(new WheelEvent("wheel", {deltaY: -300})); e.scrollTop -= 300; return e.scrollTop`))
	w.until(`document.querySelector(".to-end")`)
	close(hold)
	w.idle()
	w.until(fmt.Sprintf(`Math.abs(document.querySelector(".transcript").scrollTop - %f) < 2`, top))
	w.click("Go to the latest message")
	w.see("[role=log]", "The end.")
	w.until(atEnd)
	w.focusIsOn(inComposer)

	// The end stays in view above a message that grows.
	for range 6 {
		w.press("a", "Shift+Enter", "b")
	}
	w.until(atEnd)
}
