//go:build e2e && linux && live

package e2e

import (
	"slices"
	"testing"

	"bottega/internal/modeltest"
)

// These tests are what `make screenshots` runs.

func (w *window) picture(name string) {
	must(w.t, w.act("pointer", object{"type": "pointerMove", "x": 420, "y": 4}))
	w.screenshot(name)
}

func TestLivePicturesForTheDocs(t *testing.T) {
	p := newPayments(t, "go test ./...")
	p.shareGoCache()
	w := p.open()
	p.parkPointer()
	showMainViews(w, func(view string) {
		if view == "window" {
			w.see(".xterm-rows", "ok", "shop/pay")
		}
		if view == "settings-mcp" {
			w.click("Details of everything")
			w.see("[aria-label=everything]", "Ready", "echo")
		}
		if slices.Contains([]string{"window", "editor", "search", "git", "settings-mcp"}, view) {
			w.picture(view)
		}
	})
	showProblems(p, w)
	w.picture("problems")
}

func TestLivePicturesForTheDocsOfAgents(t *testing.T) {
	p := newProject(t, payments)
	p.setSettings(`{"theme": "dark"}`)
	const retries, refunds, readme = "Retry failed charges", "Log every refund", "Explain the gateway errors"
	working := modeltest.Reply{Text: "Next I'll add the log line to Refund.", Hold: make(chan struct{})}
	p.model.Branch(retries, modeltest.Read("pay/client.go"), addRetries, modeltest.Say("`Charge` now tries **four times**, with the order's ID as its key."))
	p.model.Branch(refunds, modeltest.Read("pay/client.go"), working)
	p.model.Branch(readme, modeltest.Patch("*** Add File: ERRORS.md", "+# Errors", "+", "+`ErrBusy` is safe to retry."), modeltest.Say("I added `ERRORS.md`."))
	p.commitAll("main")
	w := p.open()
	p.parkPointer()
	for _, task := range []string{readme, refunds, retries} {
		w.askInWorktree(task)
	}
	w.click("Agents")
	w.see("[aria-label=Working]", refunds)
	w.see(`[aria-label="Ready for review"]`, retries, readme)
	w.see(".review", "Key: o.ID")
	w.until(`document.querySelector(".diff-line .tok-keyword")`)
	w.picture("agents")
}

func TestLivePicturesForTheDocsOfThePreview(t *testing.T) {
	p, w := previewVite(t, viteShop, "../frontend/node_modules", "vite", "@vitejs/plugin-react", "react", "react-dom")
	p.parkPointer()
	w.seeColour(60, 60, 0)
	w.see(".preview-footer", "1 error")
	w.pickBuyButton()
	w.fill("Message", "Make this button blue.")
	w.picture("preview")
}
