package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/runtime"

	"bottega/backend/event"
)

// world is where assistScript runs. A page shares its elements with it, and cannot see its variables or call its binding.
const world, binding = "bottega", "report"

//go:embed scripts/assist.js
var assistScript string

// shareCopies runs among the page's own scripts. The text goes nowhere unless the user has just clicked or typed.
const shareCopies = `if (globalThis.Clipboard) Clipboard.prototype.writeText = async text => {
	dispatchEvent(new CustomEvent("preview-copy", {detail: String(text)}));
};`

// assisted is the state that the user needs from a tab and that its frames do not show.
type assisted struct {
	installed      bool
	back, forward  bool
	cursor, notice string
	list           *event.PreviewList
	// listIn is the frame's context that has the list, and passwordsIn are those in which the user has typed a password.
	listIn      runtime.ExecutionContextID
	passwordsIn []runtime.ExecutionContextID
}

// assist readies a tab for the user's input, once.
func (t *tab) assist(ctx context.Context) {
	t.mu.Lock()
	installed := t.shown.installed
	t.shown.installed = true
	t.mu.Unlock()
	if installed {
		return
	}
	// Do not wait long for these: a page with an open dialog runs them only after it closes, in order.
	call := func(method string, arguments params) {
		ctx, cancel := context.WithTimeout(ctx, tidyTimeout)
		defer cancel()
		_ = send(ctx, t.target.Call, method, arguments, nil)
	}
	call("Runtime.addBinding", params{"name": binding, "executionContextName": world})
	call("Page.addScriptToEvaluateOnNewDocument", params{"source": assistScript, "worldName": world, "runImmediately": true})
	call("Page.addScriptToEvaluateOnNewDocument", params{"source": shareCopies, "runImmediately": true})
}

// handleAssist runs with mu held.
func (t *tab) handleAssist(called *runtime.EventBindingCalled) {
	var said struct {
		Cursor, Copied, Password string
		List                     *event.PreviewList
	}
	if called.Name != binding || !t.browser.controlled() || json.Unmarshal([]byte(called.Payload), &said) != nil {
		return
	}
	switch from := called.ExecutionContextID; {
	case said.Copied != "":
		t.browser.screen.copy(said.Copied)
		return
	case said.Password != "":
		t.browser.passwords.add(said.Password)
		if !slices.Contains(t.shown.passwordsIn, from) {
			t.shown.passwordsIn = append(t.shown.passwordsIn, from)
		}
		return
	case said.List != nil:
		t.shown.list, t.shown.listIn = said.List, from
	default:
		t.shown.cursor = said.Cursor
	}
	t.browser.screen.touch()
}

// choose closes the open list. An index below 0 leaves its choice as it was.
func (s *Step) choose(index int) error {
	t := s.tab()
	var in runtime.ExecutionContextID
	t.edit(func() { in, t.shown.list = t.shown.listIn, nil })
	if index < 0 {
		return nil
	}
	return s.script("Runtime.evaluate", params{"expression": fmt.Sprintf("choose(%d)", index), "contextId": in}, nil)
}

// maskPasswords undoes a "Show password", ahead of a screenshot for a model.
func (t *tab) maskPasswords() {
	t.mu.Lock()
	contexts := slices.Clone(t.shown.passwordsIn)
	t.mu.Unlock()
	ctx, cancel := context.WithTimeout(t.life, tidyTimeout)
	defer cancel()
	for _, in := range contexts {
		_ = send(ctx, t.target.Call, "Runtime.evaluate", params{"expression": "mask()", "contextId": in}, nil) // its frame may have gone
	}
}
