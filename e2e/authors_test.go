//go:build e2e && linux

package e2e

import (
	"testing"

	"bottega/internal/modeltest"
)

func serve(command string) modeltest.Reply {
	return modeltest.Use("Shell", modeltest.Args{"command": command, "block_until_ms": 1})
}

func TestASaveFromOutsideWhileAServerRunsSurvivesRejectAll(t *testing.T) {
	p := newProject(t, files{"f.txt": numbered()}, serve("echo up > server.log; sleep 600"))
	w := p.open()
	w.ask("Start the server.")
	w.see("[role=log]", "Done.")
	p.write(files{"f.txt": numbered("line 5", "MINE"), "notes.md": "mine\n"})
	p.model.Add(modeltest.Shell("sed -i 's/line 35/AGENT/' f.txt; mkdir out; cd out; seq 25 | xargs touch"))
	w.idle()
	w.ask("Change a line.")
	w.see(".review", "27 files", "AGENT", "25 files added by")
	w.idle()
	w.click("Changes")
	w.click("Group changes")
	w.click("By turn")
	w.see(".change-list", "Turn 2 of", "25 files from", "Turn 1 of")
	w.audit("review-groups")
	w.click("Reject all")
	w.see(".review", "Nothing to review")
	p.waitForFile("f.txt", numbered("line 5", "MINE"))
	p.waitForFile("notes.md", "mine\n")

	// Without the trace, the same save is of unknown author, and rejecting it asks.
	w.press("Control+,")
	w.click("Approvals")
	w.click("Trace what commands write")
	w.until(`!document.querySelector("[aria-label='Trace what commands write']").checked`)
	w.screenshot("tracing-setting")
	w.click("Close")
	p.model.Add(serve("sh -c 'sleep 600'"))
	w.ask("Start another.")
	w.see("[role=log]", "sleep 600'")
	w.idle()
	p.write(files{"notes.md": "mine, later\n"})
	w.see(".review", "notes.md", "author unknown")
	w.click("Reject all")
	w.see("[role=dialog]", "unknown author", "notes.md")
	w.click("Cancel")
	w.seeNo("[role=dialog]", "unknown author")
	p.waitForFile("notes.md", "mine, later\n")
}

func TestTheLastTurnIsDecidedAloneAndARestoreMindsTheBranch(t *testing.T) {
	p := newProject(t, files{"f.txt": numbered()}, modeltest.Shell("sed -i 's/line 5/FIRST/' f.txt"), modeltest.Say("One."),
		modeltest.Shell("sed -i 's/line 35/SECOND/' f.txt"), modeltest.Say("Two."))
	p.commitAll("main")
	w := p.open()
	for _, answer := range []string{"One.", "Two."} {
		w.ask("Change a line.")
		w.see("[role=log]", answer)
		w.idle()
	}
	w.click("Last turn only")
	w.see(".review", "1 file, 1 hunk left", "SECOND")
	w.seeNo(".review", "FIRST")
	w.click("Reject all")
	p.waitForFile("f.txt", numbered("line 5", "FIRST"))

	p.run("git", "checkout", "-qb", "other")
	w.clickOn(".user-message .message-actions button")
	w.see("[role=dialog]", "sent on the branch main")
	w.click("Switch to main first")
	p.waitForGit("main", "branch", "--show-current")
	w.seeNo("[role=dialog]", "sent on the branch")
	w.click("Restore 1 file")
	p.waitForFile("f.txt", numbered())
}
