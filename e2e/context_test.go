//go:build e2e && linux

package e2e

import (
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func TestMentionCommandAndCitation(t *testing.T) {
	p := newProject(t, files{
		"src/cart/total.ts":          "const first = 1;\nconst second = 2;\nconst third = 3;\n",
		"src/cart/total.test.ts":     "TEST-BODY",
		".cursor/commands/audit.md":  "# Look for mistakes\nCOMMAND-BODY",
		".agents/skills/go/SKILL.md": "---\nname: release\ndescription: Cut a release\n---\nSKILL-BODY",
	}, modeltest.Say("Here:\n\n```2:2:src/cart/total.ts\nconst second = 2;\n```"), modeltest.Say("That one."))
	w := p.open()
	w.fill("Message", "/")
	w.see(".suggestions", "audit", "Look for mistakes", "release", "Cut a release")
	w.press("Down", "Up", "Enter")
	w.see(".composer textarea", "/audit ")
	w.typeText("@tot")
	w.see(".suggestions", "total.ts", "total.test.ts")
	w.screenshot("mention")
	w.press("Escape")
	w.seeNo(".composer", "total.test.ts")
	w.typeText("al.ts")
	w.see(".suggestions", "total.ts")
	w.press("Tab")
	w.see(".composer textarea", "/audit @src/cart/total.ts ")
	w.typeText("please\n")
	w.see(".user-message .attachments", "audit", "src/cart/total.ts")
	w.see(".code-block", "const second")
	w.idle()
	told := p.model.Last().From("user")
	must(t, contains("the request", told, "COMMAND-BODY", "const third = 3;", "total.ts please"))
	if strings.Contains(told, "TEST-BODY") || strings.Contains(told, "SKILL-BODY") {
		t.Error("the request holds what was not named")
	}

	w.clickOn(".code-block .file-link")
	w.see(".text-view", "const third")
	w.ask("And this?")
	w.see("[role=log]", "That one.")
	w.screenshot("citation")
	must(t, contains("the request", p.model.Last().From("user"), "src/cart/total.ts, lines 2-2, selected:\nconst second = 2;"))
}

// copyImage puts a picture on the clipboard at the next click, since only the user's own act may write there.
const copyImage = `
	const canvas = Object.assign(document.createElement("canvas"), {width: 64, height: 48});
	Object.assign(canvas.getContext("2d"), {fillStyle: "teal"}).fillRect(0, 0, 64, 48);
	const png = new Promise((resolve) => canvas.toBlob(resolve));
	addEventListener("click", () => navigator.clipboard.write([new ClipboardItem({"image/png": png})]).then(() => window.copied = true), {once: true});`

// dropFile hands over a file as WebKitGTK does when one is dragged in from another program.
const dropFile = `
	const dataTransfer = new DataTransfer();
	dataTransfer.setData("text/uri-list", "");
	dataTransfer.setData("text/html", "<a>file://" + encodeURI(arguments[0]) + "</a>");
	document.querySelector(".composer").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));`

func TestPastedAndDroppedFilesLast(t *testing.T) {
	p := newProject(t, nil, modeltest.Say("A teal box."), modeltest.Say("Still teal."))
	w := p.open()
	must(t, w.eval(nil, copyImage))
	w.click("Message")
	w.until("window.copied")
	w.press("Control+v")
	w.until(`document.querySelector(".composer .upload img")?.naturalWidth === 64`)
	writeFiles(t, p.home, files{"my logs/run.log": "LOG-BODY", "a.out": "\x00\x01\x00\x00\x00\x02\x03"})
	must(t, w.eval(nil, dropFile, p.home+"/my logs/run.log"))
	must(t, w.eval(nil, dropFile, p.home+"/a.out"))
	w.see(".toasts", "a.out is neither text")
	w.see(".composer", "run.log")
	w.quit("")

	w = p.open()
	w.see(".composer", "run.log")
	w.fill("Message", "What is this?")
	w.screenshot("uploads")
	w.press("Enter")
	w.see("[role=log]", "A teal box.")
	w.idle()
	must(t, contains("the request", p.model.Last().Body, "data:image/png;base64,", "LOG-BODY"))
	w.seeNo(".composer", "run.log")

	w.click("Edit")
	w.click("Remove run.log")
	w.click("Run from here")
	w.see("[role=dialog]", "Run again")
	w.click("Run from here")
	w.see("[role=log]", "Still teal.")
	if body := p.model.Last().Body; !strings.Contains(body, "data:image/png") || strings.Contains(body, "LOG-BODY") {
		t.Error("the edited message should keep the image and lose the log")
	}
}
