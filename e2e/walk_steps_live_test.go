//go:build live && e2e && linux

package e2e

import (
	"maps"
	"slices"
	"strings"
)

type step struct {
	name string
	take func()
}

// steps lists each as often as it should be taken.
func (k *walk) steps() []step {
	return slices.Concat(
		slices.Repeat([]step{{"click anywhere", k.clickAnywhere}}, 10),
		slices.Repeat([]step{{"type a message", k.typeMessage}, {"send", k.send}, {"comment", k.comment}, {"switch chats", k.switchChat}, {"decide", k.decide}}, 2),
		[]step{{"reject all and undo", k.rejectAllAndUndo}, {"type in a file", k.typeNotes}, {"save", k.saveNotes}, {"restart", k.restart}},
	)
}

// findHarmless gives the name and the middle of each control in view that asks for no change to a file or a draft, and opens no native dialog.
const findHarmless = `
	const asks = /^(Accept|Reject|Undo|Send|Remove|Discard|Stage|Commit$|Draft|Amend|Attach|Export|Cancel|Save|Run from|Open folder|Open another|New file|New folder|Replace all|Fix|Add to|Fork)/i;
	return [...document.querySelectorAll("button:enabled, [role=treeitem], [role=tab]")].flatMap((e) => {
		const name = (e.ariaLabel ?? (e.innerText || e.title)).trim();
		const box = e.getBoundingClientRect();
		const [x, y] = [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
		const inView = document.elementFromPoint(x, y)?.closest("button, [role=treeitem], [role=tab]") === e;
		return inView && !asks.test(name) && !e.closest(".toast") ? [{name, x, y}] : [];
	})`

func (k *walk) clickAnywhere() {
	var controls []struct {
		Name string
		X, Y int
	}
	must(k.t, k.eval(&controls, findHarmless))
	control, times := controls[k.random.IntN(len(controls))], 1+k.random.IntN(2)
	k.t.Logf("  %q, %d times", control.Name, times)
	must(k.t, k.act("pointer", object{"type": "pointerMove", "x": control.X, "y": control.Y},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}))
	if times == 2 {
		k.clickAgain(control.X, control.Y)
	}
}

// hit clicks a control once or twice, which must come to the same.
func (k *walk) hit(name string) {
	k.settle()
	// The driver takes a file's header for visible while it lies under the pinned one.
	must(k.t, k.eval(nil, `(function () {`+findControl+`})(arguments[0])?.closest(".diff-list .file-header")?.scrollIntoView({block: "center"})`, name))
	if k.settle(); k.random.IntN(2) == 0 {
		k.click(name)
	} else {
		k.doubleClick(name)
	}
	k.settle()
}

func (k *walk) typeMessage() {
	_, draft := k.chat()
	word := k.word() + " "
	k.click("Message")
	k.press("Control+End")
	k.typeText(word)
	draft.text += word
}

// send goes on typing while the agent works.
func (k *walk) send() {
	k.typeMessage()
	_, draft := k.chat()
	sent := append(strings.Fields(draft.text), draft.comments...)
	hold := make(chan struct{})
	k.agentEdit(hold)
	k.hit("Send")
	k.until(`document.querySelector("[role=log][aria-busy=true]") && !document.querySelector("[aria-label=Message]").value`)
	draft.text, draft.comments = "", nil
	k.see(".user-message", sent...)
	k.typeMessage()
	close(hold)
	k.idle()
	must(k.t, contains("the request", k.p.model.Last().From("user"), sent...))
}

func (k *walk) switchChat() {
	chats := slices.Sorted(maps.Keys(k.drafts))
	k.goToChat(append(chats, "")[k.random.IntN(len(chats)+1)])
}

func (k *walk) goToChat(name string) {
	if name == "" {
		k.hit("New chat")
		return
	}
	k.hit("History")
	k.clickFound(`return [...document.querySelectorAll("[cmdk-item]")].find((e) => e.innerText.includes(arguments[0]))`, name)
	k.see(".chat-bar h2", name)
}

// showChange brings one of the changed files into view in review, if there is one.
func (k *walk) showChange() (name string, found bool) {
	pending := k.pending()
	if len(pending) == 0 {
		return "", false
	}
	name = pending[k.random.IntN(len(pending))]
	k.command("show-changes")
	for _, widen := range []string{"[aria-label='Last turn only'][aria-pressed=true]", ".review-strip button"} {
		if k.settle(); k.has(widen) {
			k.clickOn(widen)
		}
	}
	k.clickOn(".change-list [title='" + name + "']")
	k.settle()
	return name, true
}

// comment adds its comment in one of three ways, or leaves it unfinished.
func (k *walk) comment() {
	name, found := k.showChange()
	if !found {
		return
	}
	_, draft := k.chat()
	k.clickOn(".diff-row.current[data-path='" + name + "'] .line-numbers")
	k.settle()
	k.editing("Comment")
	// A click on the line of an unfinished comment goes on with that one.
	begun, err := k.text("[aria-label=Comment]")
	must(k.t, err)
	word := k.word()
	k.typeText(word)
	draft.comments = append(slices.DeleteFunc(draft.comments, func(text string) bool { return text == begun }), begun+word)
	[]func(){func() { k.hit("Add") }, func() { k.press("Enter") }, func() { k.press("Control+Enter") }, func() {}}[k.random.IntN(4)]()
}

func (k *walk) decide() {
	name, found := k.showChange()
	switch {
	case !found:
	case k.random.IntN(2) == 0:
		k.hit("Accept file " + name)
		k.accepted[name] = k.disk[name]
	default:
		k.hit("Reject file " + name)
		k.disk[name] = k.accepted[name]
	}
}

func (k *walk) rejectAllAndUndo() {
	if _, found := k.showChange(); !found {
		return
	}
	k.hit("Reject all")
	for _, name := range k.pending() {
		k.p.waitForFile(name, k.accepted[name])
	}
	k.hit("Undo")
}

func (k *walk) typeNotes() {
	k.editFile("notes.txt")
	word := k.word()
	k.press("Control+End")
	k.typeText(word + " ")
	k.notes += word + " "
	k.see(".cm-content", k.notes)
}

func (k *walk) saveNotes() {
	k.editFile("notes.txt")
	k.press("Control+s")
	k.disk["notes.txt"] = k.notes
}

func (k *walk) restart() {
	k.quit("")
	k.start()
}
