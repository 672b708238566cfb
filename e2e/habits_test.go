//go:build e2e && linux

package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"testing"
)

var rightDown, rightUp = object{"type": "pointerDown", "button": 2}, object{"type": "pointerUp", "button": 2}

// clickHolding clicks at a place while a key such as "Shift" is down. After Shift, the driver types ":" as ";".
func (w *window) clickHolding(key string, move object) {
	w.t.Helper()
	must(w.t, w.act("key", object{"type": "keyDown", "value": keyCodes[key]}))
	must(w.t, w.act("pointer", move, buttonDown, buttonUp))
	must(w.t, w.call(http.MethodDelete, "/actions", nil, nil))
}

// drop tells the page of a dropped file or folder, as Wails does.
func (w *window) drop(path string) {
	w.t.Helper()
	must(w.t, w.eval(nil, `window.runtime.EventsEmit("wails:file-drop", 400, 300, [arguments[0]])`, path))
}

func (w *window) clipboardHolds(text string) {
	w.t.Helper()
	eventually(w.t, func() error {
		var held string
		if err := w.eval(&held, `return go.app.Bridge.Call("Paste", "[]").then((reply) => JSON.parse(atob(reply)))`); err != nil || held == text {
			return err
		}
		return fmt.Errorf("the clipboard holds %q, not %q", held, text)
	})
}

func TestHabitsFromOtherEditors(t *testing.T) {
	p := newProject(t, files{"a.txt": "one\ntwo pears\n", "b.txt": "a pear\n", "c.txt": "", "d.txt": "", "sub/e.txt": ""})
	p.commitAll("main")
	w := p.open()
	jumpAbout(p, w)
	pickSeveralFiles(p, w)
	steerMenus(w)

	w.openTerminal()
	w.command("spoken-terminals")
	w.typeText("echo spo''ken\n")
	w.see(".xterm-accessibility", "spoken")
	w.command("show-git")
	w.click("Start")
	w.see("[aria-label='Git diff']", "two pears")
	w.quit("")

	w = p.open()
	w.see(".tab.selected", "Commit ")
	w.see("[aria-label='Git diff']", "5 files", "two pears")
	w.see(".xterm-accessibility", "shop $")
	w.focusIsOn(inComposer)
}

func pickSeveralFiles(p *project, w *window) {
	w.click("Files")
	w.click("a.txt")
	w.see(".cm-content", "two pears")
	w.clickHolding("Shift", w.toRow("c.txt"))
	w.clickHolding("Control", w.toRow("b.txt"))
	w.press("Control+Alt+c")
	w.clipboardHolds(filepath.Join(p.dir, "a.txt") + "\n" + filepath.Join(p.dir, "c.txt"))

	// Neither the row that was left out nor one in a closed folder goes with the rest.
	w.click("sub")
	w.click("sub/e.txt")
	w.clickHolding("Control", w.toRow("c.txt"))
	w.clickHolding("Control", w.toRow("d.txt"))
	w.click("Collapse all folders")
	must(p.t, w.act("pointer", w.toRow("d.txt"), rightDown, rightUp))
	w.click("Copy relative path")
	w.clipboardHolds("c.txt\nd.txt")
	w.focusIsOn(".tree")
	w.press(keyDelete)
	w.see(".toasts", "Deleted 2 items.")
	if p.exists("c.txt") || p.exists("d.txt") || !p.exists("sub/e.txt") {
		p.t.Error("other files were deleted than those picked")
	}
}

func jumpAbout(p *project, w *window) {
	w.press("Control+p")
	w.see("[role=option]", "a.txt")
	w.typeText("a.txt:2\n")
	w.editing("a.txt")
	w.see(".status-bar", "Ln 2, Col 1\n")

	w.press("Control+Shift+f")
	w.editing("Search the workspace")
	w.typeText("pear")
	w.see(".search-pane[aria-busy=false]", "2 matches")
	w.press("F4")
	w.see(".status-bar", "Ln 2, Col 9 (4 selected)")
	w.editing("a.txt")
	w.press("F4")
	w.editing("b.txt")
	w.press("Shift+F4")
	w.editing("a.txt")

	w.drop(filepath.Join(p.dir, "sub/e.txt"))
	w.editing("sub/e.txt")
}

func steerMenus(w *window) {
	w.clickOn(".mode-menu")
	w.click("Plan mode")
	w.focusIsOn(inComposer)
	w.press("Tab", "Down")
	w.focusIsOn("[title='Plan mode']")
	w.press("Escape")
	w.focusIsOn(".mode-menu")

	w.command("approvals-settings")
	w.see("[role=dialog]", "No rules yet.")
	w.command("keep-mine")
	w.see(".toasts", "no conflict")
	w.clickOn(".toast:last-child [aria-label=Dismiss]")
	w.seeNo(".toasts", "no conflict")
	w.clickOn(".rule-kind")
	w.click("Read in")
	w.focusIsOn(".rule-kind")
	w.press("Enter")
	w.focusIsOn("[role=menuitemradio][aria-checked=true]")
	w.press("Escape")
	w.focusIsOn(".rule-kind")
	w.fill("New rule", "/srv/docs\n")
	w.fill("Rule /srv/docs", "/srv")
	w.click("Remove /srv/docs")
	w.see("[role=dialog]", "No rules yet.")
	w.press("Escape")
	w.until(`!document.querySelector("[role=dialog]")`)
}
