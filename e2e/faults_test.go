//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"bottega/internal/modeltest"
)

// spoilAnswers puts an object, which React refuses to draw, in the place of a text in what Go answers.
const spoilAnswers = `
	answer = (method, text) => {
		if (method === "TranscriptEnd") return text.replace('"A question"', "{}");
		return method === "SearchChats" ? text.replace(/"excerpt":"[^"]*"/, '"excerpt":{}') : text;
	}`

func (w *window) choose(command string) {
	w.t.Helper()
	w.press("Control+Shift+p")
	w.until(`document.activeElement.matches("[cmdk-input]")`)
	w.typeText(command)
	w.see("[cmdk-item][aria-selected=true]", command)
	w.press("Enter")
}

func TestDamageIsToldAndWhatThrowsCostsOnlyItself(t *testing.T) {
	p := newProject(t, files{"a.txt": ""}, modeltest.Say("The heron stays."))
	p.run(cliBinary, "run", "A question")
	databases, _ := filepath.Glob(filepath.Join(p.home, "bottega", "workspaces", "*", "review.db"))
	must(t, os.WriteFile(databases[0], []byte("garbage"), 0o600))
	writeFiles(t, p.home, files{"bottega/recent.json": `{"folders": [`, "bottega/window.json": "\x00\x00"})
	w := p.open()
	w.see(".toast", "review database was damaged", "review.damaged-")
	w.screenshot("damaged")
	w.click("Dismiss")
	p.waitForOwnFile("recent.json", p.dir)

	w.see("[role=log]", "The heron stays.")
	w.intercept(spoilAnswers)
	w.press("Control+n")
	w.choose("Chat: History")
	w.see("[role=dialog]", "A question")
	w.press("Enter")
	w.see("[role=log]", "This card crashed", "The heron stays.")

	w.choose("Chat: History")
	w.see("[role=dialog]", "A question")
	w.typeText("heron")
	w.see(".toast", "A dialog crashed")

	p.waitForOwnFile("logs/bottega.log", "was damaged, and has been saved as", "the page: Error: Minified React error")
	w.choose("Help: Open the log")
	w.see(".cm-content", "was damaged, and has been saved as")
	w.screenshot("crashed-card")
}
