//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

// window is the running app, used as a person would use it. Every step waits until it can be done.
type window struct {
	*driver
	t       testing.TB
	display display
}

// open starts the app on the project's folder.
func (p *project) open() *window {
	w := p.launch(p.dir)
	w.see(".top-bar", filepath.Base(p.dir))
	return w
}

func (p *project) launch(args ...string) *window {
	w := &window{startDriver(p.t, p.env, args), p.t, p.display}
	p.t.Cleanup(func() {
		// A window that has quit would replace the picture with an empty screen.
		if p.t.Failed() && w.process.ProcessState == nil {
			w.screenshot("failed-" + strings.ReplaceAll(p.t.Name(), "/", "-"))
			var shown string
			_ = w.eval(&shown, `return document.activeElement.cloneNode().outerHTML.slice(0, 300) + "\n" + document.body.innerText.replace(/\s+/g, " ").slice(0, 3000)`)
			p.t.Logf("the focus, and the window's text:\n%s", shown)
		}
	})
	return w
}

// findControl prefers what lies on top: the last match in the document, where dialogs are.
const findControl = `
	const [name] = arguments;
	const text = (e) => [...e.childNodes].filter((n) => n.nodeName !== "KBD").map((n) => n.textContent).join("").trim();
	const controls = [...document.querySelectorAll("button, .icon-button, input, textarea, select, a, [role=option], [role^=menuitem], [role=treeitem], [role=tab]")]
		.filter((e) => !e.disabled && e.getClientRects().length);
	return controls.findLast((e) => (e.getAttribute("aria-label") ?? text(e)) === name) ?? controls.findLast((e) => e.title.split("\n")[0] === name) ?? null;`

// click presses the control with this label or text, or else with this tooltip.
func (w *window) click(name string) {
	w.t.Helper()
	w.clickFound(findControl, name)
}

// clickOn presses the first element that matches a CSS selector.
func (w *window) clickOn(selector string) {
	w.t.Helper()
	w.clickFound(`return document.querySelector(arguments[0])`, selector)
}

// aimAt watches a click, since the page may change under it. A press outside the element is swallowed.
// A click is also lost if the element is disabled before the press, or moves or is replaced before the release.
const aimAt = `
	window.aim?.abort();
	const find = () => (function () { %s })(...arguments), element = find();
	const aim = (window.aim = new AbortController()), place = () => JSON.stringify(element.getBoundingClientRect());
	let outside, pressedAt, clicked;
	for (const type of element ? ["pointerdown", "mousedown", "pointerup", "mouseup", "click"] : [])
		window.addEventListener(type, (event) => {
			const inside = element.contains(event.target);
			if (type === "pointerdown") [outside, pressedAt] = [!inside, place()];
			if (!outside) return void (clicked ||= type === "click" && inside);
			event.preventDefault();
			event.stopImmediatePropagation();
		}, { capture: true, signal: aim.signal });
	aim.missed = () => {
		if (outside || !pressedAt) return outside || element.disabled === true;
		// Menus open on the press.
		if (clicked || element.ariaExpanded === "true") return false;
		return element.isConnected ? place() !== pressedAt : find() !== null;
	};
	return element;`

// uncover names what lies at an element's centre, and scrolls the element to the middle of its list.
// The driver does not scroll an element that is partly in view, even when its centre is cut off or covered.
const uncover = `
	const [element] = arguments, {left, top, width, height} = element.getBoundingClientRect();
	const cover = document.elementFromPoint(left + width / 2, top + height / 2);
	element.scrollIntoView({block: "center"});
	return cover?.outerHTML.slice(0, 200) ?? "the edge of the window";`

func (w *window) clickFound(script, wanted string) {
	w.t.Helper()
	eventually(w.t, func() error {
		var element map[string]string
		if err := w.eval(&element, fmt.Sprintf(aimAt, script), wanted); err != nil {
			return err
		}
		for _, id := range element {
			err, missed := w.post("/element/"+id+"/click", object{}, nil), false
			if _ = w.eval(&missed, "window.aim?.abort(); return window.aim?.missed() === true"); missed { // the click may have closed the window
				return fmt.Errorf("%q moved away from the click", wanted)
			}
			if err != nil {
				var cover string
				_ = w.eval(&cover, uncover, element) // the element may have gone
				return fmt.Errorf("clicking %q, where %s is: %w", wanted, cover, err)
			}
			return nil
		}
		return fmt.Errorf("nothing to click for %q", wanted)
	})
}

// fill replaces the text of the field with this label.
func (w *window) fill(name, text string) {
	w.t.Helper()
	w.click(name)
	w.press("Control+a")
	w.typeText(text)
}

var keyCodes = map[string]string{
	"Enter": "\ue006", "Escape": "\ue00c", "Tab": "\ue004", "Backspace": "\ue003", "Control": "\ue009", "Shift": "\ue008",
	"Alt": "\ue00a", "Left": "\ue012", "Up": "\ue013", "Right": "\ue014", "Down": "\ue015", "\n": "\ue006",
	"End": "\ue010", "F4": "\ue034", "F6": "\ue036", "F10": "\ue03a",
}

// typeText types into whatever has the focus, as fast as the driver can.
func (w *window) typeText(text string) {
	w.t.Helper()
	var actions []object
	for _, key := range text {
		actions = append(actions, chord(string(key))...)
	}
	must(w.t, w.act("key", actions...))
}

// press presses keys such as "y", "Enter" or "Control+Shift+p", one after another.
func (w *window) press(shortcuts ...string) {
	w.t.Helper()
	for _, shortcut := range shortcuts {
		if strings.HasPrefix(shortcut, "Control+") {
			w.awaitPopups()
		}
		must(w.t, w.act("key", chord(strings.Split(shortcut, "+")...)...))
		// The driver can leave a modifier down.
		must(w.t, w.call(http.MethodDelete, "/actions", nil, nil))
	}
}

// awaitPopups waits for the dialogs' code, which follows the first frame sooner than a person can type, but not a test.
func (w *window) awaitPopups() {
	w.t.Helper()
	w.until(`performance.getEntriesByName("popups-loaded").length`)
}

func chord(keys ...string) []object {
	if len(keys) == 0 {
		return nil
	}
	value, named := keyCodes[keys[0]]
	if !named {
		value = keys[0]
	}
	held := append([]object{{"type": "keyDown", "value": value}}, chord(keys[1:]...)...)
	return append(held, object{"type": "keyUp", "value": value})
}

// ask sends a message to the agent.
func (w *window) ask(message string) {
	w.t.Helper()
	w.fill("Message", message)
	w.click("Send")
}

// text is what the elements that match a selector show.
func (w *window) text(selector string) (text string, err error) {
	const script = `return [...document.querySelectorAll(arguments[0])].map((e) => e.value || e.innerText).join("\n")`
	err = w.eval(&text, script, selector)
	return strings.ReplaceAll(text, "\u00a0", " "), err
}

// see waits until the elements that match a selector show all these parts.
func (w *window) see(selector string, parts ...string) {
	w.t.Helper()
	eventually(w.t, func() error {
		text, err := w.text(selector)
		return errors.Join(err, contains(selector, text, parts...))
	})
}

// seeNo waits until they do not show this part.
func (w *window) seeNo(selector, part string) {
	w.t.Helper()
	eventually(w.t, func() error {
		text, err := w.text(selector)
		if err == nil && strings.Contains(text, part) {
			err = fmt.Errorf("%s still shows %q", selector, part)
		}
		return err
	})
}

// until waits until a JavaScript expression is true in the page.
func (w *window) until(expression string) {
	w.t.Helper()
	eventually(w.t, func() error {
		var holds bool
		if err := w.eval(&holds, "return Boolean("+expression+")"); err != nil || holds {
			return err
		}
		return fmt.Errorf("never true: %s", expression)
	})
}

// idle waits until the turn has ended.
func (w *window) idle() {
	w.t.Helper()
	w.until(`document.querySelector("[role=log][aria-busy=false]")`)
}

// quit leaves by the keyboard. Answer the question with confirm, if one is expected.
func (w *window) quit(confirm string) {
	w.t.Helper()
	// The window may close before the driver has answered.
	_ = w.act("key", chord("Control", "q")...)
	if confirm != "" {
		w.see("[role=dialog]", confirm)
		_ = w.eval(nil, "(function () {"+findControl+"})(arguments[0]).click()", confirm)
	}
	eventually(w.t, func() error {
		if w.isRunning() {
			return errors.New("the window is still open")
		}
		return nil
	})
	w.kill()
}

// isRunning looks for the app among the driver's children.
func (w *window) isRunning() bool {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		fields := statFields(path)
		if len(fields) > 1 && fields[1] == fmt.Sprint(w.process.Process.Pid) && fields[0] != "Z" {
			return true
		}
	}
	return false
}

// timeUntil gives the milliseconds from an event that act causes until an element shows some text.
// The page keeps the time, because each call of the driver takes longer than what is measured.
func (w *window) timeUntil(eventType, condition, selector, text string, act func()) (elapsed float64) {
	must(w.t, w.eval(nil, `const [type, selector, text] = arguments;
		window.elapsed = 0;
		const start = (event) => {
			if (!(`+condition+`)) return;
			removeEventListener(type, start, true);
			const began = performance.now();
			const look = () => document.querySelector(selector)?.textContent.includes(text)
				? (window.elapsed = performance.now() - began) : requestAnimationFrame(look);
			look();
		};
		addEventListener(type, start, true)`, eventType, selector, text))
	act()
	w.until("window.elapsed")
	must(w.t, w.eval(&elapsed, "return window.elapsed"))
	return elapsed
}
