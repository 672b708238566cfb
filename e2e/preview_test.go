//go:build e2e && linux

package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// viteShop tries, as it loads, each way in which Bottega's own page calls Go, and reports that it has found none.
var viteShop = files{
	".gitignore":      "node_modules\n",
	"vite.config.mjs": `import react from "@vitejs/plugin-react"; export default { plugins: [react()] };`,
	"index.html":      `<!doctype html><body style="margin: 0; font: 20px sans-serif"><div id="root"></div><script type="module" src="/src/main.jsx"></script>`,
	"src/main.jsx": `import { createRoot } from "react-dom/client";
import { Cart } from "./Cart.jsx";

createRoot(document.getElementById("root")).render(<Cart />);
const ways = [top.go, top.runtime, top.WailsInvoke, top.webkit?.messageHandlers, top.chrome?.webview, window.report, opener, top !== window];
console.error("Ways to call the host: " + ways.filter(Boolean).length);
`,
	"src/Cart.jsx": `import { useState } from "react";

export function Cart() {
  const [bought, setBought] = useState(false);
  return (
    <main style={{ padding: 40, background: bought ? "lime" : "white" }}>
      <button
        style={{ width: 200, height: 60, border: 0, color: "white", background: "red" }}
        onClick={() => setBought(true)}
      >
        Buy
      </button>
      <p>One pot of tea, 4.50</p>
    </main>
  );
}
`,
}

// install copies npm packages into the project, with what they need, since the sandbox may not show where they are.
func (p *project) install(from string, names ...string) {
	for _, name := range names {
		var manifest struct{ Dependencies, OptionalDependencies map[string]string }
		data, err := os.ReadFile(filepath.Join(from, name, "package.json"))
		if err != nil || p.exists("node_modules/"+name) { // one for another system is not there
			continue
		}
		must(p.t, json.Unmarshal(data, &manifest))
		must(p.t, os.MkdirAll(filepath.Dir(filepath.Join(p.dir, "node_modules", name)), 0o755))
		p.run("cp", "-RL", filepath.Join(from, name), "node_modules/"+name)
		for _, needed := range []map[string]string{manifest.Dependencies, manifest.OptionalDependencies} {
			for other := range needed {
				p.install(from, other)
			}
		}
	}
}

// previewVite has the agent start Vite in the sandbox, and takes the offer of a preview.
func previewVite(t *testing.T, content files, from string, packages ...string) (*project, *window) {
	testkit.NeedsSandbox(t)
	p := newGuardedProject(t, "dark", content,
		modeltest.Use("Shell", modeltest.Args{"command": "node node_modules/vite/bin/vite.js", "block_until_ms": 0}), modeltest.Say("It is starting."))
	from, err := filepath.Abs(from)
	must(t, err)
	p.install(from, packages...)
	w := p.open()
	w.ask("Start the app.")
	w.see(".command-row", "sandboxed")
	w.click("Preview :5173")
	return p, w
}

// onPage moves the pointer to a point of the previewed page, and then acts.
func (w *window) onPage(x, y int, then ...object) {
	w.t.Helper()
	var at []int
	must(w.t, w.eval(&at, `const canvas = document.querySelector(".preview-page canvas"), {x, y, width} = canvas.getBoundingClientRect();
		return [x + arguments[0] * width / canvas.width, y + arguments[1] * width / canvas.width].map(Math.round)`, x, y))
	must(w.t, w.act("pointer", append([]object{{"type": "pointerMove", "x": at[0], "y": at[1]}}, then...)...))
}

var pointerDown, pointerUp = object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}

// seeColour waits until a point of the preview is red (0), green (1) or blue (2).
func (w *window) seeColour(x, y, channel int) {
	w.t.Helper()
	w.until(showsColour(x, y, channel))
}

func showsColour(x, y, channel int) string {
	return fmt.Sprintf(`!document.querySelector(".preview-cover") && [...document.querySelector(".preview-page canvas").getContext("2d").getImageData(%d, %d, 1, 1).data]
		.slice(0, 3).every((value, n) => n === %d ? value > 200 : value < 60)`, x, y, channel)
}

func (w *window) pickBuyButton() {
	w.t.Helper()
	w.click("Pick an element")
	w.onPage(70, 70)
	w.see(".preview-outline", "button 200 × 60")
	w.onPage(70, 70, pointerDown, pointerUp)
	w.see(".composer .attachments", "button.png", "button in Cart.jsx:7")
}

func TestAPickedButtonReachesTheModelAndItsPatchShowsInThePreview(t *testing.T) {
	p, w := previewVite(t, viteShop, "../frontend/node_modules", "vite", "@vitejs/plugin-react", "react", "react-dom")
	w.seeColour(60, 60, 0)
	eventually(t, func() error { // Vite may still load the page again, once it has bundled React
		var bought bool
		w.onPage(60, 60, pointerDown, pointerUp)
		if err := w.eval(&bought, "return "+showsColour(10, 10, 1)); err != nil || bought {
			return err
		}
		return errors.New("the click has changed nothing")
	})

	w.pickBuyButton()
	w.see(".preview-footer", "1 error")
	w.click("Fix in chat")
	w.see(".composer .attachments", "Errors in the preview")

	const style = `        style={{ width: 200, height: 60, border: 0, color: "white", background: "%s" }}`
	p.model.Add(modeltest.Read("src/Cart.jsx"),
		modeltest.Patch("*** Update File: src/Cart.jsx", "-"+fmt.Sprintf(style, "red"), "+"+fmt.Sprintf(style, "blue")), modeltest.Say("It is blue."))
	w.ask("Make this blue.")
	w.see("[role=log]", "It is blue.")
	w.seeColour(60, 60, 2)
	w.seeColour(10, 10, 1) // the page has kept its state, so it was not loaded again
	w.until(`!document.querySelector("iframe, webview, object, embed")`)
	w.shots("preview")

	request := p.model.Last()
	must(t, contains("the message", request.From("user"), "Source: src/Cart.jsx:7", "Component: Cart", "background-color: rgb(255, 0, 0)",
		"<web_content", "Ways to call the host: 0"))
	sent := regexp.MustCompile(`data:image/png;base64,([^"]+)`).FindStringSubmatch(request.Body)
	if sent == nil {
		t.Fatal("the model got no picture")
	}
	data, _ := base64.StdEncoding.DecodeString(sent[1])
	picture, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	if r, g, _, _ := picture.At(20, 20).RGBA(); picture.Bounds().Dx() != 224 || r != 0xffff || g != 0 {
		t.Errorf("the picture is %v, and %v inside", picture.Bounds(), picture.At(20, 20))
	}
}
