//go:build e2e && linux

package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"net/http"
	"net/http/httptest"
	"testing"

	"bottega/internal/modeltest"
)

func tideSite(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/search" {
		fmt.Fprint(w, `{"results": [
			{"title": "Tide tables <b>2030</b>", "url": "https://example.com/tides", "content": "High water at six."},
			{"title": "How the moon moves the sea, and why there are two tides a day", "url": "https://www.example.org/moon", "content": "Two bulges."}]}`)
		return
	}
	fmt.Fprint(w, `<!doctype html><title>Harbour</title><body style="font: 40px sans-serif; background: #e8f1f8; padding: 40px">
		<h1>Harbour</h1><p>High water at six.</p><script>chart.draw()</script>`)
}

func dawn(t *testing.T) string {
	sky := image.NewRGBA(image.Rect(0, 0, 240, 120))
	for at := range 240 * 120 {
		sky.Set(at%240, at/240, color.RGBA{uint8(100 + at/240), 130, uint8(220 - at/240), 255})
	}
	var data bytes.Buffer
	must(t, png.Encode(&data, sky))
	return base64.StdEncoding.EncodeToString(data.Bytes())
}

func TestSearchFetchImageAndBrowserCards(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(tideSite))
	defer site.Close()
	p := newProject(t, nil,
		modeltest.Use("WebSearch", modeltest.Args{"search_term": "tide tables"}),
		modeltest.Use("WebFetch", modeltest.Args{"url": site.URL + "/harbour"}),
		modeltest.Use("GenerateImage", modeltest.Args{"description": "The sky at dawn", "filename": "dawn.png"}),
		modeltest.Task("browser-use", "Look at the harbour page"), modeltest.Say("The chart is missing."))
	p.model.Branch("Look at the harbour page", modeltest.Use("BrowserNavigate", modeltest.Args{"url": site.URL + "/harbour"}),
		modeltest.Use("BrowserScreenshot", modeltest.Args{}), modeltest.Say("chart is not defined."))
	p.model.SetPage("/v1/images/generations", fmt.Sprintf(`{"data": [{"b64_json": %q}]}`, dawn(t)))
	p.setSettings(`{"theme": "dark", "approve": "auto"}`)
	w := p.open()
	w.see(".composer")
	w.press("Control+,")
	w.click("Web")
	w.fill("SearXNG address", site.URL)
	// What is typed and not saved outlasts a stray Escape, and a click on another page.
	w.press("Escape")
	w.see("body", "Discard your changes?")
	w.shots("settings-unsaved")
	w.click("Cancel")
	w.click("Rules")
	w.click("Web")
	w.click("Save and test the search")
	w.see(".web-page", "A test search returned 2 results", "Currently: SearXNG")
	w.shots("web-settings")
	w.press("Escape")

	w.ask("When is high water?")
	w.see(".approval", "searches the web through 127.0.0.1", "tide tables")
	w.click("Always allow 127.0.0.1")
	w.see(".web-links", "Tide tables <b>2030</b>", "example.org")
	w.see(".approval", "fetches a page from", "on this machine")
	w.shots("web-approval")
	w.click("Always allow " + site.Listener.Addr().String())
	w.see("[role=log]", "/harbour", "dawn.png", "The chart is missing.")
	w.until(`document.querySelector('a[href="https://example.com/tides"]') && document.querySelector('img[alt="dawn.png"]').naturalWidth === 240`)
	w.until(`document.querySelector(".subagent img").naturalWidth === 800`)
	w.idle()
	w.shots("web-cards")
	w.clickOn(".subagent img")
	w.until(`document.querySelector("[role=dialog] img")`)
	w.shots("web-enlarged")
	w.press("Escape")
	w.until(`!document.querySelector("[role=dialog]")`)
	w.clickOn(".subagent > button")
	w.see("[role=log]", "Navigate", "chart is not defined", "Screenshot")
	w.shots("web-browser")
}
