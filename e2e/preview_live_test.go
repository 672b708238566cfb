//go:build e2e && live && linux

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func TestLivePickedElementsOfVueAndSvelteHaveTheirSource(t *testing.T) {
	const box = `style="display: block; width: 200px; height: 60px; border: 0; background: %s"`
	p, w := previewVite(t, files{
		".gitignore": "node_modules\n",
		"vite.config.mjs": `import vue from "@vitejs/plugin-vue"; import inspector from "vite-plugin-vue-inspector"; import { svelte } from "@sveltejs/vite-plugin-svelte";
			export default { plugins: [vue(), inspector({ toggleButtonVisibility: "never" }), svelte({ configFile: false })] };`,
		"index.html": `<!doctype html><body style="margin: 0"><div id="a"></div><div id="b"></div><script type="module" src="/src/main.js"></script>`,
		"src/main.js": `import { createApp } from "vue"; import { mount } from "svelte"; import Basket from "./Basket.vue"; import Total from "./Total.svelte";
			createApp(Basket).mount("#a"); mount(Total, { target: document.getElementById("b") });`,
		"src/Basket.vue":   "<script setup>\nconst label = 'Add'\n</script>\n\n<template>\n  <div>\n    <button " + fmt.Sprintf(box, "red") + ">{{ label }}</button>\n  </div>\n</template>\n",
		"src/Total.svelte": "<script>\n  let total = $state(3);\n</script>\n\n<output " + fmt.Sprintf(box, "blue") + ">{total}</output>\n",
	}, "../build/peers/frameworks/node_modules", "vite", "vue", "@vitejs/plugin-vue", "vite-plugin-vue-inspector", "svelte", "@sveltejs/vite-plugin-svelte")
	w.seeColour(180, 10, 0)
	w.seeColour(180, 100, 2)
	for _, y := range []int{10, 100} {
		w.click("Pick an element")
		w.onPage(180, y, pointerDown, pointerUp)
	}
	w.see(".composer .attachments", "button in Basket.vue:7", "output in Total.svelte:5")
	w.click("Pick an element")
	w.onPage(20, 20, pointerDown)
	w.onPage(120, 100, pointerUp)
	w.see(".composer .attachments", "region.png")
	p.model.Add(modeltest.Say("I see them."))
	w.ask("Look.")
	w.see("[role=log]", "I see them.")
	must(t, contains("the message", p.model.Last().From("user"),
		"Component: Basket", "Source: src/Basket.vue:7", "Component: Total", "Source: src/Total.svelte:5", "a region of 100 by 80"))
}

// form turns green once it has all that the test gives it. Each control has a row of 40 pixels.
const form = `<!doctype html><meta name="viewport" content="width=device-width"><style>body { margin: 0; background: red } body > * { display: block; box-sizing: border-box; width: 200px; height: 40px }
@media (width: 390px) { body { background: blue !important } }</style>
<input id=who aria-label=Name><input id=secret type=password aria-label=Secret><select id=size><option>Small<option>Large</select>
<button onclick="if (confirm('Sign in?') && who.value === 'AdaAda' && size.value === 'Large') { document.body.style.background = 'lime'; said.textContent = 'Hello'; location.hash = secret.value }">Go</button>
<p id=said></p><img src="http://localhost:1/logo.png" alt="">`

func serveForm(t *testing.T) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The picture is on a port that the test holds, under a name that has not been allowed.
		fmt.Fprint(w, strings.Replace(form, ":1/", r.Host[strings.LastIndex(r.Host, ":"):]+"/", 1))
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func (w *window) fillInTheForm() {
	w.t.Helper()
	w.onPage(20, 20, pointerDown, pointerUp)
	w.typeText("Ada")
	w.press("Control+a", "Control+c", "End")
	w.until(`window.go.app.Bridge.Call("Paste", "[]").then((text) => (window.pasted = atob(text))) && window.pasted === '"Ada"'`)
	w.press("Control+v", "Tab")
	w.typeText("hunter2!")
	w.onPage(20, 100, pointerDown, pointerUp)
	w.see(".menu", "Small", "Large")
	w.audit("preview-list")
	w.click("Large")
	w.until(`!document.querySelector(".menu") && document.activeElement.matches(".preview-keys")`)
	w.onPage(20, 140, pointerDown, pointerUp)
	w.see(".preview-dialog", "Sign in?")
	w.audit("preview-dialog")
	w.press("Enter")
	w.seeColour(300, 20, 1)
}

func TestLiveThePreviewTakesKeysListsDialogsAndWidths(t *testing.T) {
	address := serveForm(t)
	w := newGuardedProject(t, "dark", nil).open()
	w.command("show-preview")
	w.see(".app-preview", "Preview your app")
	w.audit("preview-empty")
	w.fill("Address", address+"\n")
	w.seeColour(300, 20, 0)
	w.fillInTheForm()
	w.click("Width")
	w.click("Phone, 390 wide")
	w.seeColour(300, 20, 2)
	w.audit("preview-phone")
	w.click("1 site blocked")
	w.clickOn("[role=menuitem]")
	w.seeNo(".preview-footer", "blocked")
	w.click("Review")
	w.click("Preview")
	w.seeColour(300, 20, 2)
	w.click("Close the preview")
	w.until(`!document.querySelector(".app-preview")`)
}

func TestLiveTheUserSignsInForTheSubagent(t *testing.T) {
	held := make(chan struct{})
	waits := modeltest.Use("BrowserPress", modeltest.Args{"key": "Tab"})
	waits.Text, waits.Hold = "It wants a password.", held
	p := newProject(t, nil, modeltest.Task("browser-use", "Open the account"), modeltest.Say("You are signed in."))
	p.model.Branch("Open the account", modeltest.Use("BrowserNavigate", modeltest.Args{"url": serveForm(t)}), waits,
		modeltest.Use("BrowserScreenshot", modeltest.Args{}), modeltest.Say("It says hello."))
	w := p.open()
	w.ask("Check my account.")
	w.click("Watch")
	w.seeColour(300, 20, 0)
	w.audit("preview-watching")
	w.click("Take over")
	w.see(".preview-agent", "You are controlling the browser")
	close(held)
	w.fillInTheForm()
	w.click("Hand back")
	w.see("[role=log]", "You are signed in.")
	var all string
	for _, request := range p.model.Requests() {
		all += request.Body
	}
	must(t, contains("the requests", all, "#[password]", "has handed it back", "Hello"))
	if strings.Contains(all, "hunter2") || !strings.Contains(p.model.Last().Body, "data:image/jpeg") {
		t.Error("the password reached the model, or the screenshot did not reach the parent")
	}
}

func TestLiveWithNoBrowserThePreviewSaysWhatToDo(t *testing.T) {
	p := newProject(t, nil)
	p.setSettings(`{"web": {"browser_path": "no-such-browser"}}`)
	w := p.open()
	w.command("show-preview")
	w.see(".app-preview", "The preview needs a browser", "no-such-browser")
}
