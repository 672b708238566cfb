//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	keyF2     = "\ue032"
	keyDelete = "\ue017"
)

// toRow is a move of the pointer to a row of the file tree, once that is there.
func (w *window) toRow(path string) object {
	w.t.Helper()
	row := fmt.Sprintf(`document.querySelector('[data-path=%q]')`, path)
	w.until(row)
	var box struct{ X, Y float64 }
	must(w.t, w.eval(&box, "const {x, y} = "+row+".getBoundingClientRect(); return {x, y}"))
	return object{"type": "pointerMove", "x": int(box.X) + 80, "y": int(box.Y) + 12}
}

func (w *window) cursorIsOn(path string) {
	w.t.Helper()
	w.until(fmt.Sprintf(`document.querySelector(".tree:focus .at-cursor")?.dataset.path === %q`, path))
}

func (w *window) typeName(name string) {
	w.t.Helper()
	w.until(`document.activeElement.matches(".entry-name")`)
	w.typeText(name + "\n")
}

func TestSearchReplaceAndTheFileTree(t *testing.T) {
	const client, server = "\ufeffconst price = getPrice(item);\r\nlet total = 2 * getPrice(other); // twice\r\n", "// Caf\xe9\nreturn getPrice(cup)\n"
	p := newProject(t, files{
		"src/client.ts": client, "src/server.ts": server, "docs/notes.md": "Call getPrice(x) to learn the cost.\n",
		".gitignore": "out/\n", "out/bundle.js": "getPrice(y)\n",
	})
	p.commitAll("main")
	w := p.open()
	searchAndReplace(p, w, client, server)
	arrangeFiles(p, w, client)
}

func searchAndReplace(p *project, w *window, client, server string) {
	settled := func(summary string) {
		w.t.Helper()
		w.see(".search-pane[aria-busy=false]", summary)
	}
	w.press("Control+Shift+h")
	w.until(`document.activeElement.ariaLabel === "Search the workspace"`)
	w.screenshot("search-empty")
	w.typeText("getprice(")
	settled("4 matches in 3 files")
	w.press("Alt+r")
	w.see(".search-notes", "missing closing )")
	w.fill("Search the workspace", `getPrice\((\w+)\)`)
	w.fill("Replace with", "$1.price")
	w.click("Choose files")
	w.fill("Files to exclude", "*.md")
	settled("3 matches in 2 files")
	w.see(".search-results ins", "item.price", "cup.price")
	w.press("Down", "Down", " ")
	w.see(".cm-content", "const price")
	w.screenshot("search-replace")

	w.press("Control+Enter")
	p.waitForFile("src/client.ts", strings.Replace(client, "getPrice(item)", "item.price", 1))
	settled("2 matches in 2 files")
	w.click("Replace all matches")
	w.click("Replace")
	p.waitForFile("src/server.ts", "// Caf\xe9\nreturn cup.price\n")
	settled("No results")
	w.press("Control+Shift+p")
	w.typeText("undo replacement\n")
	p.waitForFile("src/server.ts", server)
	settled("2 matches in 2 files")
	w.press("Control+Shift+p")
	w.typeText("undolastrep\n")
	p.waitForFile("src/client.ts", client)

	w.click("Search by meaning")
	w.fill("Search the workspace", "learn the cost")
	w.see(".search-results", "notes.md")
	w.screenshot("search-meaning")
}

func arrangeFiles(p *project, w *window, client string) {
	w.click("Files")
	w.click("Reveal the open file")
	w.cursorIsOn("src/client.ts")
	w.press(keyF2)
	w.typeName("server")
	w.see(".toasts", "src/server.ts already exists")
	w.click("Name")
	w.press("Control+a")
	w.typeName("shop.ts")
	p.waitForFile("src/shop.ts", client)
	w.see(".tabs", "shop.ts")
	w.cursorIsOn("src/shop.ts")
	w.see(`[data-path="src/shop.ts"] .entry-mark`, "U")

	w.press("Control+x", "\ue011", "Control+v") // Home
	p.waitForFile("docs/shop.ts", client)
	w.cursorIsOn("docs/shop.ts")
	down, up := object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}
	must(p.t, w.act("pointer", w.toRow("docs/shop.ts"), down, w.toRow("out"), w.toRow("src"), up))
	p.waitForFile("src/shop.ts", client)
	w.cursorIsOn("src/shop.ts")

	w.click("out")
	w.press(keyDelete)
	w.see(".toasts", "Deleted out.")
	w.click("Undo")
	p.waitForFile("out/bundle.js", "getPrice(y)\n")
	w.cursorIsOn("out")

	w.press("Control+Shift+p")
	w.typeText("theme light\n")
	w.until(`document.documentElement.dataset.theme === "light"`)
	must(p.t, w.act("pointer", w.toRow("docs"), rightDown, rightUp))
	w.see("[role=menu]", "Copy relative path")
	w.screenshot("files-menu")
	w.click("New file")
	w.typeName("guide/start.md")
	p.waitForFile("docs/guide/start.md", "")
	w.see(".tabs", "start.md")
	w.click("docs")
	w.press(keyDelete)
	w.seeNo(".tabs", "start.md")
	if _, err := os.Stat(filepath.Join(p.dir, "docs")); err == nil {
		p.t.Error("docs is still there")
	}
	w.click("Recently deleted")
	w.see("[role=dialog]", "docs")
	w.screenshot("files-deleted")
	w.click("Restore docs")
	p.waitForFile("docs/notes.md", "Call getPrice(x) to learn the cost.\n")
	w.see("[role=dialog]", "No deleted files")
	w.press("Escape", "Control+p")
	w.see(".tab.selected", "start.md")
	w.see("[role=option][aria-selected=true]", "shop.ts", "recent")
	w.typeText("srse")
	w.see("[role=option][aria-selected=true] mark", "se", "sr")
	w.screenshot("quick-open")
	w.press("Enter")
	w.see(".cm-content", "Café")
}

// BenchmarkQuickOpen times each key of a name, until its answer is in the page, among 100,000 files.
// The folder is new, so review's first copy and the index are at work meanwhile.
func BenchmarkQuickOpen(b *testing.B) {
	content := files{}
	for n := range 100_000 {
		content[fmt.Sprintf("packages/part%d/internal/module%d/session_parser%d.go", n/5000, n/50, n)] = ""
	}
	w := newProject(b, content).open()
	var times []float64
	for b.Loop() {
		w.press("Control+p")
		w.see("[role=option]", "session_parser")
		must(b, w.eval(nil, `const input = document.activeElement;
			input.onkeydown = () => {
				const began = performance.now(), letters = input.value.length + 1;
				window.answered = new Promise((done) => new MutationObserver((_, observer) => {
					const marks = [...document.querySelector("[role=option]").querySelectorAll("mark")];
					if (marks.map((mark) => mark.textContent).join("").length < letters) return;
					observer.disconnect();
					document.body.offsetHeight;
					done(performance.now() - began);
				}).observe(document.querySelector("[role=listbox]"), {subtree: true, childList: true, characterData: true}));
			}`))
		for _, key := range "sessionparser99997" {
			w.typeText(string(key))
			var elapsed float64
			must(b, w.eval(&elapsed, "return answered"))
			times = append(times, elapsed)
		}
		w.see("[role=option][aria-selected=true]", "session_parser99997.go")
		w.press("Escape")
	}
	b.ReportMetric(median(times), "ms/key")
	b.ReportMetric(slices.Max(times), "ms/slowest-key")
}
