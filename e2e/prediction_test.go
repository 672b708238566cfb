//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// serveSuggestions plays llama.cpp, and completes one line. It fails in a line that starts with an exclamation mark.
func serveSuggestions(t testing.TB, line string) (settings string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Prefix string `json:"input_prefix"`
		}
		_ = json.NewDecoder(r.Body).Decode(&request)
		typed := request.Prefix[strings.LastIndex(request.Prefix, "\n")+1:]
		rest, fits := strings.CutPrefix(line, typed)
		if strings.HasPrefix(typed, "!") {
			http.Error(w, "out of memory", http.StatusInternalServerError)
			return
		} else if !fits || typed == "" {
			rest = ""
		}
		fmt.Fprintf(w, `{"content": %q, "stop": true}`, rest)
	}))
	t.Cleanup(server.Close)
	return fmt.Sprintf(`{"theme": "dark", "prediction": {"format": "llamacpp", "base_url": %q, "model": "small"}}`, server.URL)
}

func (w *window) ghostIs(text string) {
	w.t.Helper()
	w.until(fmt.Sprintf(`[...document.querySelectorAll(".cm-ghost")].map((e) => e.textContent).join("") === %q`, text))
}

func TestTabSuggestsEdits(t *testing.T) {
	p := newProject(t, files{"a.js": "sendMail(a);\nsendMail(b);\nlog(b);\nsendMail(c);\nsendMail(d);\n", "b.js": "// b\nsendMail(e);\n"})
	w := p.open()
	w.editFile("a.js")
	w.press("End", "Left", "Left")
	w.typeText(", ctx")
	w.press("Down", "End", "Left", "Left")
	w.typeText(", ctx")
	w.see(".cm-tab-hint", "to go to line 4")
	w.bothThemes("tab-next-edit")
	w.press("Tab")
	w.ghostIs(", ctx")
	w.press("Tab")
	w.see(".cm-tab-hint", "to go to line 5")
	w.press("Tab", "Tab")
	w.see(".cm-tab-hint", "to go to b.js")
	w.press("Control+s", "Tab")
	p.waitForFile("a.js", "sendMail(a, ctx);\nsendMail(b, ctx);\nlog(b);\nsendMail(c, ctx);\nsendMail(d, ctx);\n")
	w.editing("b.js")
	w.ghostIs(", ctx")
	w.press("Escape")
	w.ghostIs("")

	p.setSettings(serveSuggestions(t, "const total = sum(items) + tax;"))
	w.press("Down")
	w.typeText("c")
	w.ghostIs("onst total = sum(items) + tax;")
	w.bothThemes("tab-ghost")
	w.typeText("onst total = sum(")
	w.ghostIs("items + tax;")
	w.press("Control+Right")
	w.ghostIs(" + tax;")
	w.press("Tab", "Control+s")
	p.waitForFile("b.js", "// b\nsendMail(e);\nconst total = sum(items) + tax;")
	w.press("Control+z", "Control+s")
	p.waitForFile("b.js", "// b\nsendMail(e);\nconst total = sum(items)")

	w.press("End")
	w.typeText("\n!")
	w.click("Tab: model failing")
	w.see(".menu", "out of memory")
	w.bothThemes("tab-menu")
	w.click("Turn off for .js files")
	w.see(".status-bar", "Tab off")
}

// BenchmarkSuggestion times a key in the middle of a long file until its ghost text is there. The server answers at once.
func BenchmarkSuggestion(b *testing.B) {
	p := newProject(b, files{"long.js": strings.Repeat("net = item.cents * rate; // before tax\n\n", 10_000)})
	p.setSettings(serveSuggestions(b, "const gross = net + tax;"))
	w := p.open()
	w.editFile("long.js")
	w.goToEndOf(10_002)
	must(b, w.eval(nil, `window.times = {suggestion: [], "after-key": []};
		let began, typed;
		// The event comes once the editor has put the letter in its text.
		addEventListener("input", () => (typed = performance.now()));
		addEventListener("keydown", ({key}) => (began = key === "c" ? performance.now() : undefined), true);
		new MutationObserver(() => {
			if (began === undefined || !document.querySelector(".cm-ghost")) return;
			times.suggestion.push(performance.now() - began);
			times["after-key"].push(performance.now() - typed);
			began = undefined;
		}).observe(document.querySelector(".cm-content"), {subtree: true, childList: true})`))
	for b.Loop() {
		for range 10 {
			w.press("c")
			w.ghostIs("onst gross = net + tax;")
			w.press("Backspace")
			w.ghostIs("")
		}
	}
	var times map[string][]float64
	must(b, w.eval(&times, "return times"))
	for unit, values := range times {
		b.ReportMetric(median(values), "ms/"+unit)
	}
}
