package browser

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"
)

// maxKeyed is the longest text that is typed key by key. A longer one goes in at once, as a paste does.
const maxKeyed = 200

// These are scripts for element.run.
const (
	focusField = `
	if (!e.isContentEditable && !e.matches("textarea, input:not([type=checkbox], [type=radio], [type=file], [type=button], [type=submit])")) return "it is not a field for text";
	if (e.disabled || e.readOnly) return "it is disabled or read-only";
	let field = e;
	while (field.parentElement?.isContentEditable) field = field.parentElement;
	field.focus();
	if (field.getRootNode().activeElement !== field) return "it is hidden, or behind a dialog";
	if (e.matches("input[type=date], input[type=time], input[type=datetime-local], input[type=month], input[type=week], input[type=color], input[type=range]")) {
		Object.getOwnPropertyDescriptor(e.ownerDocument.defaultView.HTMLInputElement.prototype, "value").set.call(e, argument);
		if (e.value !== argument.toLowerCase() && e.value !== argument) return "a field of type " + e.type + " does not take that; write a date as 2030-01-31, and a time as 14:30";
		changed();
		return "` + filled + `";
	}
	if (e.isContentEditable) e.ownerDocument.getSelection().selectAllChildren(field); else e.select();`
	// filled is what focusField returns for a field that takes no keys, once it has set its value.
	filled = "filled"
)

var errFilled = errors.New(filled)

// Type replaces the text of a field.
func (s *Step) Type(ref, text string) error {
	e, err := s.element(ref)
	if err == nil {
		err = e.run(focusField, text)
	}
	switch {
	case errors.Is(err, errFilled):
		return nil
	case err != nil:
		return err
	case text == "":
		return s.Press("Delete")
	case utf8.RuneCountInString(text) > maxKeyed || strings.ContainsAny(text, "\r\n"): // a line break by itself would submit the form
		return s.call("Input.insertText", params{"text": text}, nil)
	}
	for _, r := range text {
		if key := kb.Keys[r]; key != nil && r < unicode.MaxASCII && unicode.IsPrint(r) {
			err = s.pressKey(key, 0)
		} else {
			err = s.call("Input.insertText", params{"text": string(r)}, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Press presses a key such as "Enter" or "Control+a".
func (s *Step) Press(chord string) error {
	key, held, err := parseChord(chord)
	if err != nil {
		return err
	}
	// A visible browser shares the user's clipboard.
	if key.Code == "KeyV" && held&(kb.ModifierCtrl|kb.ModifierMeta) != 0 || key.Key == "Insert" || key.Key == "Paste" {
		return errors.New("the browser cannot paste, because the clipboard belongs to the user. Use BrowserType")
	}
	return s.pressKey(key, held)
}

func parseChord(chord string) (key *kb.Key, held kb.Modifier, err error) {
	modifiers := map[string]kb.Modifier{
		"alt": kb.ModifierAlt, "control": kb.ModifierCtrl, "ctrl": kb.ModifierCtrl, "meta": kb.ModifierMeta, "cmd": kb.ModifierMeta, "shift": kb.ModifierShift,
	}
	name := chord
	for {
		first, rest, found := strings.Cut(name, "+")
		if !found || modifiers[strings.ToLower(first)] == 0 {
			break
		}
		name, held = rest, held|modifiers[strings.ToLower(first)]
	}
	aliases := map[string]string{"space": " ", "enter": "\r", "return": "\r", "esc": "Escape", "up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight"}
	name = cmp.Or(aliases[strings.ToLower(name)], name)
	if letters := []rune(name); len(letters) == 1 {
		if held == kb.ModifierShift {
			letters[0] = unicode.ToUpper(letters[0])
		} else if held != 0 && held&kb.ModifierShift == 0 {
			letters[0] = unicode.ToLower(letters[0])
		}
		if letters[0] < unicode.MaxASCII && kb.Keys[letters[0]] != nil {
			return kb.Keys[letters[0]], held, nil
		}
		return &kb.Key{Key: name, Text: name, Print: true}, held, nil
	}
	for _, key := range kb.Keys {
		if strings.EqualFold(key.Key, name) {
			return key, held, nil
		}
	}
	return nil, 0, fmt.Errorf("%q is not a key. Use a name such as Enter, Escape, Tab, ArrowDown or a, after any of Control+, Shift+, Alt+ and Meta+", chord)
}

func (s *Step) pressKey(key *kb.Key, held kb.Modifier) error {
	if key.Shift {
		held |= kb.ModifierShift
	}
	event := params{"type": "keyDown", "key": key.Key, "code": key.Code, "windowsVirtualKeyCode": key.Windows, "modifiers": int(held)}
	if key.Print && held&^kb.ModifierShift == 0 {
		event["text"] = key.Text
	}
	if err := s.input("Input.dispatchKeyEvent", event); err != nil {
		return err
	}
	event["type"] = "keyUp"
	delete(event, "text")
	return s.input("Input.dispatchKeyEvent", event)
}
