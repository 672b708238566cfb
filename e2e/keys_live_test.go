//go:build live && e2e && linux

package e2e

import (
	"slices"
	"strings"
	"testing"
)

// The driver's keys go straight to the view, so only the display's own can meet the native menu.
func TestLiveAShortcutWaitsBehindTypedText(t *testing.T) {
	p := newProject(t, files{"a.txt": ""})
	w := p.open()
	w.editFile("a.txt")
	p.run("xdotool", "search", "--onlyvisible", "--name", "Bottega$", "windowfocus", "--sync")
	const text = "thequickbrownfoxjumpsoverthelazydog"
	typeThen := func(keys ...string) {
		p.run("xdotool", slices.Concat([]string{"key", "--delay", "0"}, strings.Split(text, ""), keys)...)
	}
	typeThen("ctrl+alt+s")
	p.waitForFile("a.txt", text)
	typeThen("ctrl+p", "b")
	w.until(`document.querySelector("[role=dialog] input")?.value === "b"`)
	w.see(".cm-content", text+text)

	// The first terminal takes a moment to open. Ctrl+A is meant for its shell too.
	w.press("Escape")
	w.editing("a.txt")
	p.run("xdotool", "key", "--delay", "0", "ctrl+grave", "o", "u", "c", "h", "space", "b", "ctrl+a", "t", "Return")
	p.waitForFile("b", "")
	w.seeNo(".cm-content", "ouch")
}
