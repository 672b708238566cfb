package browser

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
)

const (
	maxHTML     = 4000
	maxStyles   = 40
	maxSelector = 500
)

//go:embed scripts/describe.js
var describeScript string

// Description is what a page says of one of its elements.
type Description struct {
	Tag, Selector, HTML string
	Styles              []string
	Box                 event.PreviewBox
	// Component, File and Line are where a framework says that it is written. Each may be missing.
	Component, File string
	Line            int
}

// String limits its length, whatever the page reported.
func (d Description) String() string {
	lines := []string{"Selector: " + clip.Line(d.Selector, maxSelector)}
	if d.Component != "" {
		lines = append(lines, "Component: "+clip.Line(d.Component, maxName))
	}
	if d.File != "" {
		lines = append(lines, "Source: "+d.Place(clip.Line(d.File, maxSelector)))
	}
	lines = append(lines, fmt.Sprintf("Box: %.4g by %.4g at %.5g, %.5g", d.Box.Width, d.Box.Height, d.Box.X, d.Box.Y), "Styles:")
	for _, style := range d.Styles[:min(len(d.Styles), maxStyles)] {
		lines = append(lines, "  "+clip.Line(style, maxName))
	}
	return strings.Join(append(lines, "HTML: "+clip.Line(d.HTML, maxHTML)), "\n")
}

// Place adds the line, if that is known, to a name for the file.
func (d Description) Place(file string) string {
	if d.Line > 0 {
		return fmt.Sprintf("%s:%d", file, d.Line)
	}
	return file
}

// Inspect describes the element with a ref, or else the first that a CSS selector matches. With no styles it returns those that matter.
func (s *Step) Inspect(ref, selector string, styles []string) (described Description, err error) {
	var e element
	if ref != "" {
		e, err = s.element(ref)
	} else {
		quoted, _ := json.Marshal(selector) // a string always can be
		if e, err = s.find(fmt.Sprintf("document.querySelector(%s)", quoted)); err == nil && e.node == 0 {
			err = fmt.Errorf("%q is not a selector that matches an element of this page", selector)
		}
	}
	if err == nil {
		err = e.ask(describeScript, styles, &described)
	}
	return described, err
}

// find returns the element that an expression comes to. Its node is 0 if there is none.
func (s *Step) find(expression string) (element, error) {
	return s.elementFrom("Runtime.evaluate", params{"expression": expression, "silent": true})
}

func (s *Step) elementFrom(method string, script params) (element, error) {
	var found struct {
		Result struct{ Subtype, ObjectID string }
	}
	var described struct{ Node struct{ BackendNodeID int } }
	err := s.call(method, script, &found)
	if err == nil && found.Result.Subtype == "node" {
		err = s.call("DOM.describeNode", params{"objectId": found.Result.ObjectID}, &described)
	}
	return element{s, "The element", described.Node.BackendNodeID}, err
}
