//go:build live && e2e && linux

package e2e

import (
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func TestLiveOneKeyIsOnOneButton(t *testing.T) {
	p, w := withThreeHunks(t)
	w.command("approve-ask")
	p.model.Add(modeltest.Shell("touch made.txt"))
	w.ask("Make a file.")
	w.showsKeyOn("Ctrl ↵", "Run")
	w.showsKeyOn("Y", "")
	w.fill("Reason for denying", "Not yet")
	w.showsKeyOn("Ctrl ↵", "")
	w.click("New chat")
	w.click("1 agent needs attention")
	w.see(".approval input", "Not yet")

	w.press("Control+Shift+r")
	w.showsKeyOn("Ctrl ↵", "Accept all")
	w.press("c")
	w.showsKeyOn("Ctrl ↵", "Add")
	w.typeText("Why?")
	w.until(`getComputedStyle(document.querySelector(".chosen")).backgroundColor === getComputedStyle(document.querySelector(".after:not(.chosen)")).backgroundColor`)
	w.audit("comment-open")
	w.press("Control+Enter")
	w.see(".diff-comment p", "Why?")
	w.see(".review", "3 hunks left")

	w.editFile("f.txt")
	w.showsKeyOn("Ctrl Alt Y", "")
	w.press("Down", "Down", "Down", "Down")
	w.showsKeyOn("Ctrl Alt Y", "Accept")
	if p.exists("made.txt") {
		t.Error("a key in review approved the command")
	}
}

func TestLiveDoubleClicksAndUndoInReview(t *testing.T) {
	long := strings.Repeat("a-very-long-name-", 12) + ".txt"
	p := newProject(t, files{"a.txt": "a\n", "b.txt": "b\n", "c.txt": "c\n"}, modeltest.Shell("sed -i s/$/2/ ?.txt"))
	w := p.open()
	w.ask("Change all three.")
	w.see(".review", "3 files", "c2")
	w.idle()
	w.doubleClick("Reject file a.txt")
	w.see(".review", "2 files")
	w.clickOn(".after .line-numbers")
	w.fill("Comment", "Keep this.")
	w.doubleClick("Add")
	w.see(".diff-comment p", "Keep this.")
	w.see(".review", "2 files")

	// The toast names the reject, and an accept comes after it.
	w.click("Changes")
	w.fill("Filter changes by path", "b.txt")
	w.click("Reject all")
	w.see(".toast", "Rejected b.txt")
	w.until(`document.querySelector(".toast").getBoundingClientRect().top >= document.querySelector(".stage").getBoundingClientRect().bottom`)
	w.click("Show all")
	w.click("Accept file c.txt")
	w.screenshot("toast")
	w.click("Undo")
	p.waitForFile("b.txt", "b2\n")
	w.see(".review", "1 file", "b2")

	p.model.Add(modeltest.Shell("echo x > " + long))
	w.ask("Add one.")
	w.see(".file-header", "new")
	w.until(`[...document.querySelectorAll(".file-header .pill")].filter((e) => e.innerText === "new").every((e) => e.clientWidth > 20 && e.scrollWidth <= e.clientWidth)`)
	w.screenshot("long-name")
}
