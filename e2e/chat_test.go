//go:build e2e && linux

package e2e

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func TestStreamingStopAndHistory(t *testing.T) {
	p := newProject(t, nil,
		modeltest.Reply{Text: "Half **a** thought 🫩\n\n```go\nfunc main() {", Hold: make(chan struct{})},
		modeltest.Say("A fresh start."))
	w := p.open()
	w.ask("First chat")
	w.see(".markdown", "Half a thought 🫩", "func main")
	w.until(`document.querySelector(".markdown strong") && document.querySelector(".code-block .tok-keyword")`)
	w.click("Stop")
	w.see("[role=log]", "Half a thought", "Stopped")

	w.click("New chat")
	w.see(".chat-side", "Ask for a change")
	w.ask("Second chat")
	w.see("[role=log]", "A fresh start.")
	if strings.Contains(p.model.Last().Body, "First chat") {
		t.Error("a new chat carried the old one")
	}
	w.click("History")
	w.see("[role=dialog]", "Second chat", "First chat")
	w.screenshot("history")
	w.typeText("first\n")
	w.see("[role=log]", "Half a thought")

	w.click("History")
	w.click("Delete Second chat")
	w.click("Delete")
	w.seeNo("[role=dialog]", "Second chat")
}

func TestEachFaultSaysWhatToDoAndKeepsTheMessage(t *testing.T) {
	p := newBareProject(t, nil, modeltest.Say("Connected at last."))
	closed := httptest.NewServer(nil)
	closed.Close()
	w := p.open()
	connect := func(address, key string) {
		w.click("Settings")
		if address == closed.URL {
			w.click("Other")
		}
		w.fill("Base URL", address)
		w.fill("API key", key)
		w.fill("Model", modeltest.Name)
		w.click("Save")
		w.see("[role=dialog]", "Saved")
		w.click("Close")
	}

	w.ask("Keep these words.")
	w.see(".composer", "No model is set up")
	w.see("[aria-label=Message]", "Keep these words.")
	w.screenshot("no-model")
	connect(closed.URL, "none")
	w.click("Send")
	w.see("[role=log]", "Keep these words.", "Could not connect", "Start the server")
	connect(p.model.URL, "sk-wrong-0123456789")
	w.click("Try again")
	w.see("[role=log]", "did not accept the API key")
	w.seeNo("body", "sk-wrong")
	w.screenshot("faults")
	connect(p.model.URL, modeltest.Key)
	w.click("Try again")
	w.see("[role=log]", "Connected at last.")
	if times := strings.Count(p.model.Last().Body, "Keep these words."); times != 1 {
		t.Errorf("the model got the message %d times", times)
	}
}

func TestAVanishedFolder(t *testing.T) {
	p := newProject(t, files{"a.txt": "a\n"})
	w := p.open()
	w.see(".tree", "a.txt")
	must(t, os.Rename(p.dir, p.dir+"-moved"))
	w.ask("Still there?")
	w.see(".composer", "does not exist")
	w.see(".folder-problem", "put it back or open another")
	w.quit("")

	w = p.launch()
	w.see(".welcome", "does not exist")
	must(t, os.Rename(p.dir+"-moved", p.dir))
	w.clickOn(".recent button")
	w.see("[aria-label=Message]", "Still there?")
}

func TestSwitchingFoldersKeepsEachOnesTextAndThePage(t *testing.T) {
	p := newProject(t, files{"a.txt": "pears\n", "../garden/a.txt": "roses\n", "../garden/b.txt": ""})
	w := p.open()
	must(t, w.eval(nil, "window.isTheSamePage = true"))
	w.openTerminal()
	w.fill("Message", "For the shop.")
	w.editFile("a.txt")
	w.typeText("ripe ")
	w.fromPalette("File: Open folder in this window")
	p.answerFolderDialog(w, filepath.Join(p.dir, "../garden"))
	w.see(".tree", "b.txt")
	w.focusIsOn(inComposer)
	w.seeNo(inComposer, "shop")
	w.editFile("a.txt")
	w.see(inEditor, "roses")
	w.unsavedTabs(0)
	w.click("Terminal")
	w.see(screen, "garden $")

	w.command("close-folder")
	w.see(".recent", "garden", "shop")
	w.clickOn(".recent:last-child button")
	w.see(inComposer, "For the shop.")
	w.see(inEditor, "ripe pears")
	w.see(screen, "shop $")
	w.press("Control+s")
	p.waitForFile("a.txt", "ripe pears\n")
	p.waitForFile("../garden/a.txt", "roses\n")
	w.until("window.isTheSamePage")
}

func TestTheTreeAndTheOpenFileFollowTheDisk(t *testing.T) {
	p := newProject(t, files{".gitignore": "out/\n", "out/old.js": "", "src/main.go": "package main\n", "src/latin.txt": "caf\xe9\r\n"})
	w := p.open()
	w.click("out")
	w.click("src")
	w.click("main.go")
	w.see(".cm-content", "package main")
	w.until(`document.querySelector(".cm-content .tok-keyword")`)

	p.write(files{"src/main.go": "package main\n\nfunc added() {}\n", "src/new.go": "", "out/built.js": ""})
	must(t, os.Remove(filepath.Join(p.dir, "out/old.js")))
	w.see(".cm-content", "func added")
	w.see(".tree", "new.go", "built.js")
	w.seeNo(".tree", "old.js")

	w.press("Control+p")
	w.see("[role=dialog]", "main.go")
	w.typeText("latn")
	w.seeNo("[role=dialog]", "main.go")
	w.screenshot("palette")
	w.press("Enter")
	w.see(".cm-content", "café")
	w.see(".status-bar", "windows-1252", "CRLF")

	w.press("Control+Shift+p")
	w.see("[role=dialog]", "Theme: Light")
	w.typeText("light\n")
	w.until(`document.documentElement.dataset.theme === "light"`)
	w.click("main.go")
	w.screenshot("file")
}
