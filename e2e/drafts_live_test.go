//go:build e2e && linux && live

package e2e

import (
	"testing"

	"bottega/internal/modeltest"
)

func TestLiveSettingsDraftsOutliveAFoldAPageAndAFolder(t *testing.T) {
	p := newProject(t, files{"a.txt": ""})
	office := `"providers": [{"name": "office", "base_url": "` + modeltest.Start(t).URL + `", "team": "core"}]`
	p.setSettings(`{` + office + `}`)
	w := p.open()
	w.see(".composer")
	w.press("Control+,")
	w.click("Chains, providers and profiles")
	w.fill("Spending cap", "3")
	w.clickOn(".model-row:nth-child(2) > button")
	w.fill("Headers", "X-Team: blue")
	w.screenshot("provider-headers")
	w.click("Chains, providers and profiles")
	w.click("Web")
	w.fill("Image model", "painter")
	w.screenshot("settings-drafts")
	w.command("close-folder")
	w.see(".welcome textarea", "X-Team: blue")
	w.see(".welcome", "No model server is running") // which moves the forms below it

	// With no folder, nothing tells the page of this edit.
	p.setSettings("{\n// by hand\n\"side_model\": \"small\", " + office + "}")
	w.click("Save chains")
	p.waitForOwnFile("settings.json", "// by hand", `"side_model": "small"`, `"spending_cap": 3`)
	w.see(".welcome", "The chains are saved.") // which moves the button too
	w.click("Remove provider")
	w.see("[role=dialog]", "Remove office?")
	w.click("Cancel")
	w.click("Save provider")
	p.waitForOwnFile("settings.json", `"team": "core"`, `"X-Team": "blue"`)
	w.see(".welcome", "The provider is saved.")
	w.command("quit")
	w.see("[role=dialog]", "Discard your changes?", "web:")
	w.seeNo("[role=dialog]", "models:")
}

func TestLiveChatHabits(t *testing.T) {
	p := newProject(t, nil, modeltest.Patch("*** Add File: src/a.txt", "+one", "+two"), modeltest.Say("See src/a.txt:2, not `gone.txt:1`."))
	w := p.open()
	w.see(".composer")
	p.setSettings("{,}")
	w.see(".settings-problems")
	w.ask("Add it.")
	w.see(".composer", "Your message is kept")
	p.setSettings(`{"theme": "dark"}`)
	w.seeNo(".composer", "Your message is kept")
	w.click("Send")
	w.idle()

	w.click("Diff of src/a.txt")
	w.see(".edit-diff", "+one", "+two")
	w.clickOn(".place-link")
	w.see(".cm-activeLine", "two")
	w.until(`document.querySelectorAll(".place-link").length === 1`)
	w.audit("chat-habits")
	w.ask("/help ")
	w.see(".help", "/compact", "Chat: New chat")
	w.audit("help")
}
