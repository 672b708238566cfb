//go:build e2e && live && linux

package e2e

import (
	"testing"

	"bottega/internal/hubtest"
)

func TestLiveTabSettingsAndSnooze(t *testing.T) {
	p := newProject(t, files{"a.js": "let total = 0;\ntotal += 1;\n\tshow(total);\n"})
	p.setSettings(serveSuggestions(t, "show(() => {\n\treturn sum;\n});"))
	w := p.open()
	w.editFile("a.js")
	w.press("Right", "Right", "Right", "Right", "Control+d", "Control+d")
	w.typeText("sum")
	eventually(t, func() error { // the first Escape may only end the wait for completions
		w.press("Escape")
		text, _ := w.text(".status-bar")
		return contains("the status bar", text, "Ln 1,")
	})
	w.see(".cm-superseded", "total")
	w.audit("tab-rename")
	w.command("snooze-tab")
	w.see(".status-bar", "Tab snoozed")
	w.seeNo(".cm-tab-hint", "Tab")

	w.command("resume-tab")
	w.goToEndOf(4)
	w.typeText("s")
	const ghost = "how(() => {\n\treturn sum;\n});"
	w.ghostIs(ghost)
	w.audit("tab-lines")
	w.press("Control+ ")
	w.see(".cm-tooltip-autocomplete", "sum")
	w.ghostIs("")
	w.press("Escape")
	w.ghostIs(ghost)
	w.press("Escape")
	w.ghostIs("")

	w.command("tab-settings")
	w.click("Save")
	w.see(".settings-page", "The model responded")
	w.audit("tab-settings")
	w.click("Model type: llama.cpp")
	w.click("None")
	w.click("Save")
	w.see(".settings-page", "Saved.", "nothing leaves this computer")
}

func TestLiveLocalSetupOffersAModelForTab(t *testing.T) {
	const name = "Sweep Next-Edit 1.5B"
	p := newBareProject(t, files{"a.js": "\n"})
	p.env = append(p.env, "HF_ENDPOINT="+hubtest.Start(t, "sweep-next-edit-1.5b.q8_0.v2.gguf", []byte("weights")).URL)
	p.setSettings(`{"theme": "dark"}`)
	p.installLlama()
	w := p.open()
	w.press("Control+,")
	w.click("Set up Tab")
	w.doInRow(name, "Download")
	w.doInRow(name, "Start")
	w.see(localRow(name), "In use")
	w.see(".choice", "Sweep Next-Edit")
	w.audit("tab-local")
	w.press("Escape")
	w.quit("")
	p.awaitLlama(false)
	p.open()
	p.awaitLlama(true)
}
