//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	endKey      = "\ue010"
	pageDownKey = "\ue00f"
	cartSource  = `export function total(items) {
  let sum = 0;
  for (const item of items) {
    sum += item.price;
  }
  return sum;
}

export const currency = "EUR";
export const limit = 10;
`
)

// editFile opens a file by its name, and waits until its text has the focus.
func (w *window) editFile(path string) {
	w.t.Helper()
	w.press("Control+p")
	w.until(`document.activeElement.closest("[role=dialog]")`)
	w.typeText(path)
	w.until(fmt.Sprintf(`document.querySelector("[cmdk-item][aria-selected=true]")?.textContent.includes(%q)`, filepath.Base(path)))
	w.press("Enter")
	w.editing(path)
}

func (w *window) editing(label string) {
	w.t.Helper()
	w.until(fmt.Sprintf(`document.activeElement.getAttribute("aria-label") === %q`, label))
}

// typeAtEndOf adds text to a line of the file on screen.
func (w *window) typeAtEndOf(line int, text string) {
	w.t.Helper()
	w.goToEndOf(line)
	w.typeText(text)
}

func (w *window) goToEndOf(line int) {
	w.t.Helper()
	w.clickOn(".cm-line")
	w.press("Control+g")
	w.editing("Go to line")
	w.typeText(fmt.Sprintf("%d:999\n", line))
	w.see(".status-bar", fmt.Sprintf("Ln %d,", line))
}

func (w *window) unsavedTabs(count int) {
	w.t.Helper()
	w.until(fmt.Sprintf(`document.querySelectorAll("[aria-label=Unsaved]").length === %d`, count))
}

// bothThemes takes a screenshot in each theme.
func (w *window) bothThemes(name string) {
	if os.Getenv("BOTTEGA_SCREENSHOTS") == "" {
		return
	}
	for _, theme := range []string{"light", "dark"} {
		must(w.t, w.eval(nil, `document.documentElement.dataset.theme = arguments[0]`, theme))
		w.screenshot(name + "-" + theme)
	}
}

func TestEditAndSave(t *testing.T) {
	p := newProject(t, files{
		"cart.js": cartSource, "menu.txt": "caf\xe9\r\ntea\nmilk\r\n", "blob.bin": "\x00\x01\x02PK",
		".editorconfig": "[*.js]\ntrim_trailing_whitespace = true\n",
		"docs/guide.md": "# Guide\n\nSee **[the cart](../cart.js)**.\n\n![Logo](logo.svg) ![Far](https://example.com/far.png)\n",
		"docs/logo.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle cx="20" cy="20" r="18" fill="orange"/></svg>`,
	})
	p.commitAll("main")
	w := p.open()

	w.editFile("menu.txt")
	w.see(".status-bar", "windows-1252", "Mixed line endings")
	w.typeAtEndOf(2, "s")
	w.unsavedTabs(1)
	w.press("Control+s")
	p.waitForFile("menu.txt", "caf\xe9\r\nteas\nmilk\r\n")
	w.unsavedTabs(0)
	must(t, w.eval(nil, `document.execCommand("insertText", false, " 茶")`))
	w.unsavedTabs(1)
	w.press("Control+s")
	w.see("[role=dialog]", "windows-1252", "茶")
	w.click("Save as UTF-8")
	p.waitForFile("menu.txt", "café\r\nteas 茶\nmilk\r\n")

	// Either choice in a conflict keeps the rest of both sides.
	w.editing("menu.txt")
	w.typeText("!")
	w.unsavedTabs(1)
	p.replace("menu.txt", "café\nteas?\nmilk\nsugar\n")
	w.click("Use disk version")
	w.see(".cm-content", "teas?")
	w.unsavedTabs(0)
	w.press("Control+z")
	w.see(".cm-content", "茶!")
	p.replace("menu.txt", "café\nteas??\nmilk\nhoney\n")
	w.click("Keep mine")
	w.see(".cm-content", "honey", "茶!")
	must(t, os.Remove(filepath.Join(p.dir, "menu.txt")))
	w.click("Save to restore")
	p.waitForFile("menu.txt", "café\nteas 茶!\nmilk\nhoney\n")

	w.editFile("cart.js")
	w.see(".status-bar", "Spaces: 2")
	w.typeAtEndOf(2, "\nlet n = 0;  ")
	w.until(`document.querySelector(".git-added")`)
	w.press("Control+h")
	w.editing("Find")
	w.typeText("sum")
	w.see(".match-count", "2 of 3")
	w.fill("Replace with", "cents")
	w.bothThemes("editor-find")
	w.click("Replace all matches")
	w.click("Close find")
	w.press("Control+s")
	edited := strings.Replace(strings.ReplaceAll(cartSource, "sum", "cents"), "0;\n", "0;\n  let n = 0;\n", 1)
	p.waitForFile("cart.js", edited)

	// Undo outlives a visit to another tab.
	w.typeAtEndOf(1, ";")
	w.unsavedTabs(1)
	w.press("Control+" + pageDownKey)
	w.editing("menu.txt")
	w.press("Control+" + pageDownKey)
	w.editing("cart.js")
	w.press("Control+z")
	w.unsavedTabs(0)

	w.typeAtEndOf(1, " // gone")
	w.press("Control+w")
	w.bothThemes("editor-close")
	w.click("Don't save")
	w.seeNo(".tabs", "cart.js")
	w.press("Control+Shift+t")
	w.editing("cart.js")
	w.seeNo(".cm-content", "gone")

	w.editFile("blob.bin")
	w.see(".cm-content", "00 01 02 50 4b")
	w.editFile("docs/guide.md")
	w.click("Preview")
	w.until(`document.querySelector(".markdown-page img[alt=Logo]")?.naturalWidth === 40 && document.querySelectorAll(".markdown-page img").length === 1`)
	w.bothThemes("editor-preview")
	w.click("the cart")
	w.editing("cart.js")

	// Unsaved text outlives a crash, and meets what happened to the file meanwhile.
	w.typeAtEndOf(1, " // kept")
	w.waitUntilStored("cart.js", "// kept")
	w.typeAtEndOf(3, " // too")
	w.waitUntilStored("cart.js", "// too")
	w.kill()
	p.write(files{"cart.js": edited + "// outside\n"})
	w = p.open()
	w.click("cart.js")
	w.see(".cm-content", "// kept", "// too", "// outside")
	w.press("Control+w")
	w.click("Save")
	w.seeNo(".tabs", "cart.js")
	p.waitForFile("cart.js", strings.NewReplacer("(items) {", "(items) { // kept", "n = 0;", "n = 0; // too").Replace(edited)+"// outside\n")
}

// waitUntilStored waits until the engine holds unsaved text for a file.
func (w *window) waitUntilStored(path, part string) {
	w.t.Helper()
	eventually(w.t, func() error {
		var stored string
		err := w.eval(&stored, `return window.go.app.Bridge.Call("Unsaved", JSON.stringify([arguments[0]])).then(atob)`, path)
		return errors.Join(err, contains("the stored text", stored, part))
	})
}

// replace changes a file in one step, so that the window never sees it half written.
func (p *project) replace(name, text string) {
	writeFiles(p.t, p.home, files{"next": text})
	must(p.t, os.Rename(filepath.Join(p.home, "next"), filepath.Join(p.dir, name)))
}
