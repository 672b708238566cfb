//go:build e2e && linux

package e2e

import (
	"fmt"
	"testing"

	"bottega/internal/modeltest"
)

// clickAgain is the second click of a double click, on whatever is at the point a moment later.
// The page makes it, because on a busy machine the driver's would come too late to count as one.
func (w *window) clickAgain(x, y int) {
	w.t.Helper()
	must(w.t, w.eval(nil, `const [clientX, clientY] = arguments;
		return new Promise((later) => setTimeout(later, 150)).then(() => {
			const target = document.elementFromPoint(clientX, clientY);
			const how = {clientX, clientY, detail: 2, bubbles: true, cancelable: true, view: window};
			for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick"])
				target.dispatchEvent(new (type.startsWith("pointer") ? PointerEvent : MouseEvent)(type, how));
		})`, x, y))
}

func (w *window) doubleClick(name string) {
	w.t.Helper()
	var at []int
	eventually(w.t, func() error {
		return w.eval(&at, `const box = (function () {`+findControl+`})(arguments[0]).getBoundingClientRect();
			return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)]`, name)
	})
	w.click(name)
	w.clickAgain(at[0], at[1])
}

// showsKeyOn waits until these are the buttons that show a key.
func (w *window) showsKeyOn(key, buttons string) {
	w.t.Helper()
	w.until(fmt.Sprintf(`[...document.querySelectorAll("kbd[data-keys='%s']")].filter((e) => e.getClientRects().length)
		.map((e) => e.parentElement.innerText.trim()).join() === %q`, key, buttons))
}

func TestAQuestionLeavesTheKeysAloneAndKeepsItsAnswer(t *testing.T) {
	hold := make(chan struct{})
	options := []modeltest.Args{{"id": "y", "label": "Yes, drop it"}, {"id": "n", "label": "No"}}
	p := newProject(t, files{"a.txt": "a\n"}, modeltest.Reply{Text: "Thinking.", Hold: hold}.And(
		modeltest.Use("AskQuestion", modeltest.Args{"questions": []modeltest.Args{{"id": "q", "prompt": "Drop it?", "options": options}}})))
	w := p.open()
	w.fill("Message", "Tidy up.")
	w.doubleClick("Send")
	w.see("[role=log]", "Thinking.")
	close(hold)
	w.see(".question.waiting", "Drop it?")
	w.typeText("no please keep it\n")
	w.see(".queue", "no please keep it")
	w.showsKeyOn("↵", "")

	w.fill("Your own answer to: Drop it?", "Only the index")
	w.showsKeyOn("↵", "Answer")
	w.doubleClick("New chat")
	w.seeNo(".chat-side", "Drop it?")
	w.doubleClick("History")
	w.clickOn("[cmdk-item]")
	w.see(".question .input", "Only the index")

	w.editFile("a.txt")
	w.press("Control+.")
	w.click("Message")
	w.press("Control+.")
	w.see(".mode-menu", "Plan")
}
