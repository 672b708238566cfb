//go:build e2e && linux

package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

// numbered is forty lines, with some replaced: "line 5", "FIVE".
func numbered(replacements ...string) string {
	var text strings.Builder
	for n := 1; n <= 40; n++ {
		fmt.Fprintf(&text, "line %d\n", n)
	}
	for n := range replacements {
		replacements[n] += "\n"
	}
	return strings.NewReplacer(replacements...).Replace(text.String())
}

// withThreeHunks opens a window in which the agent has changed lines 5, 20 and 35.
func withThreeHunks(t *testing.T) (*project, *window) {
	p := newProject(t, files{"f.txt": numbered()}, modeltest.Read("f.txt"),
		modeltest.Patch("*** Update File: f.txt", "@@", "-line 5", "+FIVE", "@@", "-line 20", "+TWENTY", "@@", "-line 35", "+THIRTY-FIVE"))
	w := p.open()
	w.ask("Shout three lines.")
	w.see("[role=log]", "Done.")
	w.idle()
	w.see(".review", "3 hunks left", "TWENTY")
	return p, w
}

func TestHunksByKeyboard(t *testing.T) {
	p, w := withThreeHunks(t)
	w.press("Control+Shift+r", "j")
	w.see(".diff-row.current", "TWENTY")
	w.press("k", "k")
	w.see(".diff-row.current", "THIRTY-FIVE")
	w.typeText("jyn")
	p.waitForFile("f.txt", numbered("line 5", "FIVE", "line 35", "THIRTY-FIVE"))
	w.see(".review", "1 hunk left")
	w.see(".diff-row.current", "THIRTY-FIVE")

	w.typeText("uu")
	w.see(".review", "3 hunks left")
	p.waitForFile("f.txt", numbered("line 5", "FIVE", "line 20", "TWENTY", "line 35", "THIRTY-FIVE"))
	w.press("Control+Enter")
	w.see(".review", "Nothing to review")
}

func TestACommentAndARejectReachTheModel(t *testing.T) {
	p, w := withThreeHunks(t)
	w.press("Control+Shift+r", "n")
	w.see(".review", "2 hunks left")
	w.press("c")
	w.until(`document.activeElement.ariaLabel === "Comment"`)
	w.typeText("Too loud, yes?\n")
	w.click("Edit the comment")
	w.editing("Comment")
	w.press("Escape")
	w.see(".diff-comment", "Too loud, yes?")
	w.click("Comment on line 34")
	w.fill("Comment", "And ")

	// The line changes under the open comment. Letters must neither decide hunks, nor be drawn away from the message.
	shouted := numbered("line 20", "TWENTY", "line 35", "THIRTY-FIVE")
	p.write(files{"f.txt": strings.Replace(shouted, "line 34", "other", 1)})
	w.see(".stray-comment", "line 34")
	w.screenshot("comment-astray")
	w.typeText("this one")
	w.click("Message")
	p.write(files{"f.txt": shouted})
	w.see(".diff-list textarea", "And this one")
	w.focusIsOn(inComposer)
	w.click("Add")
	w.see(".composer", "f.txt:20", "Too loud, yes?", "f.txt:34")
	w.screenshot("comments")
	p.model.Add(modeltest.Say("Noted."))
	w.ask("See my notes.")
	w.see("[role=log]", "Too loud, yes?", "Noted.")
	w.seeNo(".composer", "Too loud")
	must(t, contains("the request", p.model.Last().From("user"), "f.txt, line 20:\n> TWENTY\nToo loud, yes?", "> line 34\nAnd this one", "rejected", "FIVE"))
}

func TestRestoreKeepsTheUsersEditAndCanBeUndone(t *testing.T) {
	p, w := withThreeHunks(t)
	w.click("Accept all")
	w.see(".review", "Nothing to review")
	latest := numbered("line 5", "FIVE", "line 12", "mine", "line 20", "TWENTY", "line 35", "THIRTY-FIVE")
	p.write(files{"f.txt": latest})

	w.click("Restore to here")
	w.see("[role=dialog]", "f.txt", "-TWENTY", "+line 20")
	w.screenshot("restore")
	w.click("Restore 1 file")
	p.waitForFile("f.txt", numbered("line 12", "mine"))
	w.see(".toast", "Restored f.txt")
	w.click("Undo")
	p.waitForFile("f.txt", latest)
}

func TestEditingAMessageRunsAgainFromThere(t *testing.T) {
	p, w := withThreeHunks(t)
	p.model.Add(modeltest.Say("Second try."))
	w.click("Edit")
	w.fill("Edit the message", "Whisper")
	w.click("New chat")
	w.see(".chat-side", "Ask for a change")
	w.click("History")
	w.clickOn("[cmdk-item]")
	w.see("[aria-label='Edit the message']", "Whisper")
	w.fill("Edit the message", "Whisper instead.\n")
	w.see("[role=dialog]", "f.txt")
	w.click("Run from here")
	w.see("[role=log]", "Whisper instead.", "Second try.")
	w.seeNo("[role=log]", "Done.")
	p.waitForFile("f.txt", numbered())
	if sent := p.model.Last(); strings.Contains(sent.Body, "Shout") || strings.Contains(sent.From("user"), "restored") {
		t.Errorf("the replaced turn reached the model: %s", sent.From("user"))
	}
}

func TestRejectingTheUsersOwnEditAsksFirst(t *testing.T) {
	p, w := withThreeHunks(t)
	mixed := numbered("line 5", "FIVE and mine", "line 20", "TWENTY", "line 35", "THIRTY-FIVE")
	p.write(files{"f.txt": mixed})
	w.see(".review", "FIVE and mine", "includes your edit")
	w.click("Reject hunk 1")
	w.click("Cancel")
	w.seeNo("[role=dialog]", "Discard")
	p.waitForFile("f.txt", mixed)
	w.click("Reject hunk 1")
	w.click("Discard my edits")
	p.waitForFile("f.txt", numbered("line 20", "TWENTY", "line 35", "THIRTY-FIVE"))
}

func TestTheWindowFollowsTheCommandLine(t *testing.T) {
	p, w := withThreeHunks(t)
	p.run(cliBinary, "review", "accept", "f.txt", "--hunk", "1")
	w.see(".review", "2 hunks left")
	p.model.Add(modeltest.Shell("echo made > made.txt"))
	p.run(cliBinary, "run", "--approve", "all", "Make a file.")
	w.see(".review", "2 files")
	w.click("Changes")
	w.fill("Filter changes by path", "made")
	w.see(".review", "1 file, 1 hunk left", "made.txt", "changed by")
}

func square(t *testing.T, shade color.Color) string {
	picture := image.NewPaletted(image.Rect(0, 0, 48, 48), color.Palette{shade})
	var encoded bytes.Buffer
	must(t, png.Encode(&encoded, picture))
	return encoded.String()
}

const notebook = `{
 "cells": [
  {"cell_type": "code", "execution_count": 1, "id": "a", "metadata": {}, "outputs": [], "source": ["rate = 0.2\n", "print(rate)"]}
 ],
 "metadata": {},
 "nbformat": 4,
 "nbformat_minor": 5
}
`

func TestEveryKindOfChangeIsDrawnAndCanBeRejected(t *testing.T) {
	before := files{
		"a.png": square(t, color.RGBA{200, 80, 60, 255}), "b.png": square(t, color.RGBA{60, 140, 200, 255}), "data.bin": "\x00\x01\x02",
		"gone.txt": "bye\n", "n.ipynb": notebook, "old.txt": "moving house\n", "run.sh": "true\n", "z.txt": numbered(),
	}
	p := newProject(t, before, modeltest.Read("n.ipynb"),
		modeltest.Use("EditNotebook", modeltest.Args{
			"target_notebook": "n.ipynb", "cell_idx": 0, "is_new_cell": false, "cell_language": "python", "old_string": "0.2", "new_string": "0.25",
		}),
		modeltest.Shell(`cp b.png a.png; printf '\0' >> data.bin; rm gone.txt; mv old.txt new.txt; chmod +x run.sh; sed -i 's/^line 9$/line nine/' z.txt`))
	p.setSettings(`{"theme": "light", "approve": "all"}`)
	w := p.open()
	w.ask("Tidy up.")
	w.see("[role=log]", "Done.")
	w.click("Terminal")
	w.click("Side by side")
	w.see(".review", "7 files", "Not text", "deleted", "Cell 0, code", "rate = 0.25", "moved from", "Permissions change")
	w.until(`[...document.querySelectorAll(".diff-preview img")].filter((img) => img.naturalWidth === 48).length === 2`)
	w.screenshot("kinds")

	w.press("Control+Shift+r", "k")
	w.until(`[...document.querySelectorAll(".current .diff-pair")].some((pair) => /line 9[^]*line nine/.test(pair.innerText))`)
	w.click("28 unchanged lines")
	w.see(".review", "line 14")
	w.screenshot("kinds-end")
	w.click("Reject all")
	for name, content := range before {
		p.waitForFile(name, content)
	}
	w.see(".review", "Nothing to review")
	if p.exists("new.txt") {
		t.Error("the moved file is still at its new place")
	}
}

// BenchmarkOpenReview times from choosing a folder with 1,000 pending files to their first lines on screen.
func BenchmarkOpenReview(b *testing.B) {
	content := files{}
	for n := range 1000 {
		content[fmt.Sprintf("pkg%d/file%d.js", n/50, n)] = numbered("line 1", fmt.Sprint("// ", n))
	}
	p := newProject(b, content, modeltest.Shell("sed -i 's/^line 20$/twenty/' pkg*/*.js"))
	p.run(cliBinary, "run", "--approve", "all", "Change everything.")
	var total float64
	for b.Loop() {
		writeFiles(b, p.home, files{"bottega/recent.json": fmt.Sprintf(`{"folders": [%q]}`, p.dir)})
		w := p.launch()
		total += w.timeUntil("click", "true", ".review", "twenty", func() { w.clickOn(".recent button") })
		w.see(".review", "1,000 files")
		w.quit("")
	}
	b.ReportMetric(total/float64(b.N), "ms/open")
}
