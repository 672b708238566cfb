//go:build live && e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"bottega/internal/testkit"
)

func TestLiveTwoSidesAreEditedAndBlamed(t *testing.T) {
	p := newProject(t, files{"a.js": "const one = 1;\nconst two = 2;\n", "b.js": "let b;\n"})
	p.commitAll("main")
	testkit.Sh(t, p.dir, "echo 'const three = 3;' >> a.js; git -c user.name=Test -c user.email=test@example.com commit -qam 'Add three'")
	w := p.open()
	const left, right = "[data-side=left] ", "[data-side=right] "
	w.editFile("a.js")
	w.press("Control+\\")
	w.focusIsOn(right + ".cm-content")
	w.press("End")
	w.typeText(" // right")
	w.see(left+".cm-content", "// right")
	w.clickOn(left + ".cm-line:nth-child(2)")
	w.focusIsOn("[data-side=left][data-focused=true] .cm-content")
	w.press("End")
	w.typeText(" // left")
	w.see(right+".cm-content", "2; // left")

	w.press("Control+2")
	w.focusIsOn("[data-side=right][data-focused=true] .cm-content")
	w.typeText("!")
	w.see(left+".cm-content", "// right!")
	w.command("toggle-blame")
	w.see(right+".blame-gutter", "Not committed", "Test: Add three")
	w.bothThemes("split-blame")

	w.editFile("b.js")
	w.see(left+".split-title", "a.js")
	w.clickOn(left + ".cm-line")
	w.press("Control+s")
	w.unsavedTabs(0)
	saved, err := os.ReadFile(filepath.Join(p.dir, "a.js"))
	testkit.Must(t, err)
	testkit.Contains(t, string(saved), "// right!", "// left")
	w.audit("two sides")
	w.quit("")
	w = p.open()
	w.see(right+".cm-content", "let b")
	w.clickOn(left + ".blame-commit[title^='Add three']")
	w.see(left+".stage", "const three")
	w.click("Close the left side")
	w.seeNo(".middle", "const three")
}
