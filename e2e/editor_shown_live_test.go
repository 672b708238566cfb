//go:build e2e && live && linux

package e2e

import (
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func TestLiveUnsavedAndTypedTextIsWhatCounts(t *testing.T) {
	p := newProject(t, files{"cart.js": cartSource, "old.txt": "caf\xe9\r\n"},
		modeltest.Say("```js\n  let sum = 1;\n```"), modeltest.Say("```js\n  let sum = 1; // mine\n```"))
	p.commitAll("main")
	writeFiles(t, p.home, files{".gitconfig": "[user]\nname = Test\nemail = test@example.com\n"})
	w := p.open()
	w.editFile("cart.js")

	w.goToEndOf(2)
	w.press("Control+k")
	w.editing("What to change")
	w.typeText("Start at one.\n")
	w.see(".inline-prompt", "Accept")
	w.clickOn(".cm-line.cm-removed")
	w.typeAtEndOf(2, " // mine")
	w.see(".inline-prompt", "have changed since you asked")
	w.click("Ask again")
	w.click("Accept the edit")
	must(t, contains("the request", p.model.Last().From("user"), "let sum = 0; // mine\n</lines>", "Start at one."))

	// The menu's commands act where the click was.
	w.rightClick(".cm-line")
	w.see(".status-bar", "Ln 1,")
	w.press("Escape")
	w.editing("cart.js")

	w.press("Control+Shift+g")
	w.fill("Commit message", "Start at one")
	w.click("Commit")
	w.screenshot("save-first")
	w.click("Save")
	w.click("Stage all and commit")
	p.waitForGit("+  let sum = 1; // mine", "show")

	// A field that applies its text on losing the focus, and one in a dialog, outlast their menus.
	w.press("Control+Shift+e")
	w.click("old.txt")
	w.press("\ue032") // F2
	w.rightClick("[aria-label=Name]")
	w.click("Select all")
	w.editing("Name")
	w.typeName("menu.txt")
	w.press("Control+p")
	w.typeText("menu")
	w.rightClick("[cmdk-input]")
	w.click("Select all")
	w.until(`document.activeElement.matches("[cmdk-input]")`)
	// After a right click, WebDriver's own keys lose their Shift.
	p.run("xdotool", "mousemove", "700", "500", "type", "menu.txt:1:5: ")
	w.see("[cmdk-input]", "menu.txt:1:5:")
	w.press("Enter")
	w.editing("menu.txt")

	w.see(".status-bar", "Ln 1, Col 5")
	w.typeText(" noir")
	w.waitUntilStored("menu.txt", "noir")
	p.run("rm", "menu.txt")
	w.quit("")
	w = p.open()
	w.click("Save to restore")
	p.waitForFile("menu.txt", "caf\xe9 noir\r\n")
	w.rightClick(".tab.selected")
	w.click("Close others")
	w.seeNo(".tabs", "cart.js")
	p.waitForFile("cart.js", strings.Replace(cartSource, "sum = 0;", "sum = 1; // mine", 1))
}
