//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"strings"
)

// command runs one of the page's commands, as the native menus do.
func (w *window) command(id string) {
	w.t.Helper()
	w.awaitPopups()
	must(w.t, w.eval(nil, `window.runtime.EventsEmit("command", arguments[0])`, id))
}

func (w *window) setTheme(theme string) {
	w.t.Helper()
	w.command("theme-" + theme)
	w.until(fmt.Sprintf(`document.documentElement.dataset.theme === %q`, theme))
}

// findFaults gives what axe-core rates serious or critical. Behind a dialog, nothing can be reached.
const findFaults = `
	const [options] = arguments;
	const scope = [...document.querySelectorAll(".dialog, .menu")].at(-1) ?? document;
	return axe.run(scope, {...options, resultTypes: ["violations"]}).then(({violations}) => violations
		.flatMap(({id, nodes}) => nodes.filter(({impact}) => impact === "serious" || impact === "critical").slice(0, 3)
			.map(({html, failureSummary}) => id + ": " + html.slice(0, 160) + " " + failureSummary.replace(/\s+/g, " ").slice(0, 260))));`

// findOverflow names the boxes whose content is cut off or spills out, and what leaves the window.
// Code, tabs and text that ends in an ellipsis may be wider than their box.
const findOverflow = `
	const name = (e) => e.localName + "." + [...e.classList].join(".") + " (" + e.innerText.replace(/\s+/g, " ").slice(0, 50) + ")";
	const all = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.clientWidth > 1);
	const tooWide = all(".app, .columns, .pane, .bar, .status-bar, .segments, .dialog, .menu, .card, .card-row, .composer, .row, .list-row," +
			".button, .pill, .transcript, .settings-page, .call-page, .tree, .toast, .empty, .notice, .welcome, .user-message")
		.filter((e) => e.scrollWidth > e.clientWidth + 1 && getComputedStyle(e).textOverflow !== "ellipsis");
	const tooTall = all(".app, .pane, .bar, .status-bar, .dialog, .menu, .card, .empty, .list-row")
		.filter((e) => e.scrollHeight > e.clientHeight + 2 && !/auto|scroll/.test(getComputedStyle(e).overflowY));
	const outside = all(".dialog, .menu, .toast, .suggestions, .cm-tooltip").filter((e) => {
		const {left, top, right, bottom} = e.getBoundingClientRect();
		return left < 0 || top < 0 || right > innerWidth + 1 || bottom > innerHeight + 1;
	});
	return Object.entries({"too wide": tooWide, "too tall": tooTall, "outside the window": outside})
		.flatMap(([fault, boxes]) => boxes.filter((e) => !boxes.some((inner) => inner !== e && e.contains(inner))).slice(0, 4).map((e) => fault + ": " + name(e)));`

// audit checks the view on screen for overflow and with axe-core, in both themes, and takes its picture in each.
// It leaves the other theme on.
func (w *window) audit(view string) {
	w.t.Helper()
	var hasAxe bool
	must(w.t, w.eval(&hasAxe, `return "axe" in window`))
	if !hasAxe {
		source, err := os.ReadFile("../frontend/node_modules/axe-core/axe.min.js")
		must(w.t, err)
		must(w.t, w.eval(nil, string(source)))
	}
	report := func(what, script string, args ...any) {
		w.t.Helper()
		var faults []string
		must(w.t, w.eval(&faults, script, args...))
		if len(faults) > 0 {
			w.t.Errorf("%s:\n%s", what, strings.Join(faults, "\n"))
		}
	}
	// Changing the theme is the slow part, so the one that is on goes first.
	var first string
	must(w.t, w.eval(&first, `return document.documentElement.dataset.theme`))
	second := map[string]string{"dark": "light", "light": "dark"}[first]
	w.screenshot(view + "-" + first)
	report(view, findOverflow)
	report(view+", "+first, findFaults, object{})
	w.setTheme(second)
	w.screenshot(view + "-" + second)
	report(view+", "+second, findFaults, object{"runOnly": []string{"color-contrast", "link-in-text-block"}})
}
