package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unicode/utf16"

	"bottega/backend/event"
	"bottega/backend/fault"
)

const maxPaste = 1 << 20

// inputPatience is how long a page may take over one input before it counts as hung.
var inputPatience = 5 * time.Second

var errHung = errors.New("the page is not responding")

// offerPaste sends the page a paste event, and reports whether the page left the default handling to the browser.
const offerPaste = `(text => {
	let field = document.activeElement ?? document.documentElement;
	for (let inner; inner = (field.shadowRoot ?? field.contentDocument)?.activeElement;) field = inner;
	const clipboardData = new DataTransfer();
	clipboardData.setData("text/plain", text);
	return field.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true, composed: true}));
})(%s)`

// Input passes on what the user did, in order. What a page cannot take, as while it loads or hangs, is dropped.
func (v View) Input(ctx context.Context, inputs []event.PreviewInput) error {
	if !v.controlled() {
		return errNotControlled
	}
	s, err := v.onPage(ctx)
	if err != nil {
		return err
	}
	defer s.cancel(nil)
	defer v.screen.publish(func(now *scene) { now.inputAt = now.serial })
	for _, input := range inputs {
		if len(input.Text) > maxPaste {
			return fmt.Errorf("the preview accepts at most %d MB of text at once", maxPaste>>20)
		} else if s.tab().isBroken() {
			return nil
		}
		late := time.AfterFunc(inputPatience, func() { s.cancel(errHung) })
		err := s.pass(input)
		if late.Stop(); errors.Is(err, errHung) {
			s.tab().markHung()
		} else if errors.Is(err, errors.ErrUnsupported) {
			return err
		}
	}
	return nil
}

func (s *Step) pass(in event.PreviewInput) error {
	switch in.Kind {
	case event.PreviewMouseMoved, event.PreviewMousePressed, event.PreviewMouseReleased, event.PreviewMouseWheel:
		return s.call("Input.dispatchMouseEvent", params{
			"type": in.Kind, "x": in.X, "y": in.Y, "deltaX": in.DeltaX, "deltaY": in.DeltaY, "modifiers": in.Modifiers,
			"button": cmp.Or(in.Button, "none"), "buttons": in.Buttons, "clickCount": in.Clicks,
		}, nil)
	case event.PreviewKeyDown, event.PreviewKeyUp:
		key := params{"type": in.Kind, "key": in.Key, "code": in.Code, "windowsVirtualKeyCode": in.KeyCode, "modifiers": in.Modifiers, "text": in.Text}
		if in.Command != "" {
			key["commands"] = []string{in.Command}
		}
		return s.call("Input.dispatchKeyEvent", key, nil)
	case event.PreviewCompose:
		end := len(utf16.Encode([]rune(in.Text)))
		return s.call("Input.imeSetComposition", params{"text": in.Text, "selectionStart": end, "selectionEnd": end}, nil)
	case event.PreviewPaste:
		quoted, _ := json.Marshal(in.Text) // a string always can be
		var unhandled bool
		if err := s.evaluate(fmt.Sprintf(offerPaste, quoted), &unhandled); err != nil || !unhandled {
			return err
		}
		fallthrough
	case event.PreviewInsert:
		return s.call("Input.insertText", params{"text": in.Text}, nil)
	case event.PreviewChoose:
		return s.choose(in.Index)
	case event.PreviewAccept, event.PreviewDismiss:
		return s.Answer(in.Kind == event.PreviewAccept, &in.Text)
	}
	return fmt.Errorf("input of the kind %q: %w", in.Kind, errors.ErrUnsupported)
}

// markHung lasts until the page answers again.
func (t *tab) markHung() {
	t.edit(func() { t.failure = cmp.Or(t.failure, event.PreviewHung) })
	go func() {
		defer fault.Survive("waiting for a hung page")
		_ = send(t.life, t.target.Call, "Runtime.evaluate", params{"expression": "0"}, nil) // any answer will do
		t.edit(func() {
			if t.failure == event.PreviewHung {
				t.failure = ""
			}
		})
	}()
}

func (t *tab) isBroken() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failure == event.PreviewHung || t.failure == event.PreviewCrashed
}
