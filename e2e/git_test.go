//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

// fromPalette runs a command by typing its title.
func (w *window) fromPalette(title string) {
	w.t.Helper()
	w.press("Control+Shift+p")
	w.until(`document.activeElement.matches("[cmdk-input]")`)
	w.typeText(title)
	w.see("[cmdk-item][aria-selected=true]", title)
	w.press("Enter")
}

func (p *project) waitForGit(want string, args ...string) {
	p.t.Helper()
	eventually(p.t, func() error { return contains("git "+args[0], p.run("git", args...), want) })
}

func TestStagingAndCommittingFromTheWindow(t *testing.T) {
	p := newProject(t, files{"src/cart.js": cartBefore, "README.md": "# Shop\n"}, modeltest.Say("Count each item's quantity"))
	p.commitAll("main")
	writeFiles(t, p.home, files{".gitconfig": "[user]\nname = Test\nemail = test@example.com\n"})
	hook := filepath.Join(p.dir, ".git/hooks/pre-commit")
	must(t, os.WriteFile(hook, []byte("#!/bin/sh\necho 'src/cart.js:4: missing semicolon'; exit 1\n"), 0o755))
	w := p.open()

	w.press("Control+Shift+p")
	w.typeText("view git")
	w.see("[cmdk-item][aria-selected=true]", "View: Git", "Ctrl Shift G")
	w.press("Enter")
	w.see(".git-pane", "No changes.", "Start")
	edited := strings.Replace(cartBefore, "item.price;", "item.price * item.quantity;", 1) + "// not yet\n"
	p.write(files{"src/cart.js": edited, "notes.txt": "a thought\n"})
	w.click("src/cart.js, modified")
	w.see("[aria-label='Git diff']", "item.price * item.quantity", "// not yet", "a thought")
	w.clickOn(`[data-path="src/cart.js"] [aria-label="Stage hunk 1"]`)
	w.seeNo(".diff-line.after", "item.quantity;")
	w.see(".git-list", "Staged")

	w.click("Discard file notes.txt")
	w.seeNo(".git-list", "notes.txt")
	if p.exists("notes.txt") {
		t.Error("the discarded file is still there")
	}
	w.click("Undo")
	p.waitForFile("notes.txt", "a thought\n")

	w.click("Draft a message")
	w.see("[aria-label='Commit message']", "Count each item's quantity")
	w.click("Commit")
	w.see(".git-failure, .git-failure textarea", "Git could not commit", "missing semicolon")
	w.see("[aria-label='Commit message']", "Count each item's quantity")
	w.screenshot("git")
	must(t, os.Remove(hook))
	w.click("Commit message")
	w.press("Control+Enter")
	w.see(".git-row.commit", "Count each item's quantity")
	if patch := p.run("git", "show"); !strings.Contains(patch, "item.price * item.quantity") || strings.Contains(patch, "not yet") {
		t.Errorf("the commit is not the staged hunk alone:\n%s", patch)
	}
	w.click("Count each item's quantity")
	w.see("[aria-label='Git diff']", "1 file", "item.price * item.quantity")

	// The keys of the list, whose focus moves on to the next file, and those of the diff.
	w.click("notes.txt, untracked")
	w.press("s")
	p.waitForGit("A  notes.txt", "status", "--short")
	w.until(`document.activeElement.matches(".git-list *")`)
	w.fromPalette("Git: Show staged changes")
	w.see("[aria-label='Git diff']", "Unstage", "a thought")
	w.press("u")
	w.see("[aria-label='Git diff']", "Nothing is staged")

	w.fromPalette("Git: Switch or create a branch")
	w.see("[role=dialog]", "main", "current")
	w.typeText("fix totals")
	w.see("[cmdk-item][aria-selected=true]", "Create branch fix-totals")
	w.press("Enter")
	w.see(".top-bar", "fix-totals")
	p.run("git", "commit", "-qam", "Go on")
	p.write(files{"src/cart.js": edited + "// more\n"})
	w.see(".git-row.commit", "Go on")
	w.click("Go on")
	w.fromPalette("Theme: Light")
	w.click("Branch fix-totals")
	w.click("main")
	w.see("[role=dialog], [role=dialog] textarea", "Git could not switch to main", "would be overwritten")
	w.screenshot("git-light")
}
