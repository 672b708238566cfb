package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/web"
)

// Each script runs with the element as e, and returns what is wrong, if anything.
const (
	onElement = `function(argument) {
	const e = this.nodeType === Node.TEXT_NODE ? this.parentElement : this;
	if (!e?.isConnected) return "it is no longer on the page";
	const changed = () => { for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true})); };
	const above = node => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
	%s
}`
	chooseOptions = `
	if (e.localName !== "select") return "it is not a <select>, so click it and then its option";
	if (e.disabled) return "it is disabled";
	const options = [...e.options].filter(option => !option.disabled);
	const plain = text => text.replace(/\s+/g, " ").trim();
	const chosen = argument.map(wanted => options.find(option => plain(option.label) === plain(wanted)) ?? options.find(option => option.value === wanted));
	if (chosen.includes(undefined)) return "its options are " + options.map(option => JSON.stringify(option.label)).join(", ");
	if (chosen.length > 1 && !e.multiple) return "it takes one option";
	e.selectedIndex = -1;
	for (const option of chosen) option.selected = true;
	changed();`
	scrollWithin = `
	let box = e;
	const room = box => argument[0] ? box.scrollWidth - box.clientWidth : box.scrollHeight - box.clientHeight;
	// The body's overflow is the window's, unless the root has one of its own.
	const isWindow = box => box === e.ownerDocument.body && getComputedStyle(box.parentElement).overflow === "visible";
	const scrolls = box => room(box) > 0 && !isWindow(box) && /auto|scroll/.test(getComputedStyle(box)[argument[0] ? "overflowX" : "overflowY"]);
	while (box && !scrolls(box)) box = above(box);
	(box ?? e.ownerDocument.scrollingElement).scrollBy({left: argument[0], top: argument[1], behavior: "instant"});`
)

// inTheMiddle is the element in the middle of the window, inside shadow roots too.
const inTheMiddle = `(function inside(root, outer) {
	const found = root?.elementFromPoint(innerWidth / 2, innerHeight / 2);
	return found && found !== outer ? inside(found.shadowRoot, found) : outer;
})(document)`

// element is a node that a ref names.
type element struct {
	step *Step
	ref  string
	node int
}

func (s *Step) element(ref string) (element, error) {
	t := s.tab()
	t.mu.Lock()
	defer t.mu.Unlock()
	node, found := t.nodes[strings.Trim(ref, "[] ")]
	if !found {
		return element{}, fmt.Errorf("this page has no ref %q. Use one from its latest tree; BrowserSnapshot gives that", ref)
	}
	return element{s, ref, node}, nil
}

// unusable keeps the errors that have a meaning of their own.
func (e element) unusable(err error, why string) error {
	if errors.Is(err, errDialog) || e.step.ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("%s cannot be used. BrowserSnapshot shows the page as it is now. The reason:\n%s", e.ref, web.Quote(clip.Line(why, maxText)))
}

// run runs one of the scripts above.
func (e element) run(script string, argument any) error { return e.ask(script, argument, nil) }

// ask is run for a script that may give an object instead.
func (e element) ask(script string, argument, object any) error {
	var resolved struct{ Object struct{ ObjectID string } }
	if err := e.step.call("DOM.resolveNode", params{"backendNodeId": e.node}, &resolved); err != nil {
		return e.unusable(err, "it is no longer on the page")
	}
	var answer json.RawMessage
	err := e.step.script("Runtime.callFunctionOn", params{
		"objectId": resolved.Object.ObjectID, "functionDeclaration": fmt.Sprintf(onElement, script), "arguments": []params{{"value": argument}},
	}, &answer)
	var wrong string
	if answer != nil && json.Unmarshal(answer, &wrong) != nil {
		return json.Unmarshal(answer, object)
	}
	if wrong == filled {
		return errFilled
	} else if wrong != "" {
		return e.unusable(context.Cause(e.step.ctx), wrong)
	}
	return err
}

// Hover moves the pointer.
func (s *Step) Hover(at Point) error {
	return s.call("Input.dispatchMouseEvent", params{"type": "mouseMoved", "x": at.X, "y": at.Y}, nil)
}

// Click clicks the left or the right button so many times.
func (s *Step) Click(at Point, button string, times int) error {
	err := s.Hover(at)
	for count := 1; count <= times; count++ {
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			if err == nil {
				err = s.input("Input.dispatchMouseEvent", params{"type": kind, "x": at.X, "y": at.Y, "button": button, "clickCount": count})
			}
		}
	}
	return err
}

// input sends an event. It is not an error if the event closes the tab.
func (s *Step) input(method string, event params) error {
	err := s.call(method, event, nil)
	if err != nil && strings.Contains(err.Error(), chromedp.ErrTargetDetached.Error()) {
		return nil
	}
	return err
}

// Select chooses options of a <select>, by their labels or values.
func (s *Step) Select(ref string, options []string) error {
	e, err := s.element(ref)
	if err != nil {
		return err
	}
	return e.run(chooseOptions, options)
}

// Scroll scrolls the box that holds an element, or with no ref the page, as a wheel over its middle would.
func (s *Step) Scroll(ref string, right, down int) error {
	if ref == "" {
		return s.evaluate(fmt.Sprintf("(%s).call(%s, [%d, %d])", fmt.Sprintf(onElement, scrollWithin), inTheMiddle, right, down), nil)
	}
	e, err := s.element(ref)
	if err != nil {
		return err
	}
	if right == 0 && down == 0 {
		return e.run(`e.scrollIntoView({block: "center", behavior: "instant"});`, false)
	}
	return e.run(scrollWithin, []int{right, down})
}
