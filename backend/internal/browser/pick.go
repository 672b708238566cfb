package browser

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"math"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
)

const (
	// pickMargin is how much of its surroundings an element's picture has.
	pickMargin   = 12
	pickPatience = 15 * time.Second
	maxLabel     = 60
)

// enclosing is the smallest element that holds a region.
const enclosing = `(({x, y, width, height}) => {
	const holds = box => box.left <= x && box.top <= y && box.right >= x + width && box.bottom >= y + height;
	let e = document.elementFromPoint(x + width / 2, y + height / 2) ?? document.body;
	while (e !== document.body && e.parentElement && !holds(e.getBoundingClientRect())) e = e.parentElement;
	return e;
})(%s)`

// realElement takes a ::before or an ::after for the element that has it.
const realElement = `function() { return this.nodeType ? (this.localName.startsWith("::") ? this.parentElement : this) : this.element; }`

var errNothingThere = errors.New("there is nothing to pick there")

// Picked is an element, or a region and the element around it.
type Picked struct {
	Description
	Address  string
	Viewport image.Point
	// Picture is a PNG. There is none of a page that shows a password.
	Picture []byte
}

type viewport struct{ PageX, PageY float64 }

// Target finds the element that a pick at a point would take.
func (v View) Target(ctx context.Context, at event.PreviewBox) (event.PreviewTarget, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, inputPatience, errHung)
	defer cancel()
	s, err := v.onPage(ctx)
	if err != nil {
		return event.PreviewTarget{}, err
	}
	defer s.cancel(nil)
	e, box, err := s.elementAt(at)
	var described struct {
		Node struct {
			LocalName  string
			Attributes []string
		}
	}
	if err == nil {
		err = s.call("DOM.describeNode", params{"backendNodeId": e.node}, &described)
	}
	label := described.Node.LocalName
	for pairs := described.Node.Attributes; len(pairs) > 1; pairs = pairs[2:] {
		if mark := map[string]string{"id": "#", "class": "."}[pairs[0]]; mark != "" && strings.TrimSpace(pairs[1]) != "" {
			label += mark + strings.Join(strings.Fields(pairs[1]), mark)
		}
	}
	return event.PreviewTarget{Box: box, Label: clip.Line(label, maxLabel)}, err
}

// elementAt looks into frames and shadow roots too, and returns the element's box in the viewport.
func (s *Step) elementAt(at event.PreviewBox) (element, event.PreviewBox, error) {
	var layout struct{ CSSVisualViewport viewport }
	var found struct{ BackendNodeID int }
	var boxed struct{ Model struct{ Border quad } }
	if err := s.call("Page.getLayoutMetrics", params{}, &layout); err != nil {
		return element{}, at, err
	}
	scrolled := layout.CSSVisualViewport
	var resolved struct{ Object struct{ ObjectID string } }
	err := s.call("DOM.getNodeForLocation", params{"x": int(at.X + scrolled.PageX), "y": int(at.Y + scrolled.PageY)}, &found)
	if err == nil {
		err = s.call("DOM.resolveNode", params{"backendNodeId": found.BackendNodeID}, &resolved)
	}
	var e element
	if err == nil {
		e, err = s.elementFrom("Runtime.callFunctionOn", params{"objectId": resolved.Object.ObjectID, "functionDeclaration": realElement})
	}
	if err != nil || s.call("DOM.getBoxModel", params{"backendNodeId": e.node}, &boxed) != nil {
		return element{}, at, cmp.Or(context.Cause(s.ctx), errNothingThere)
	}
	q := boxed.Model.Border
	x, y := min(q[0], q[2], q[4], q[6]), min(q[1], q[3], q[5], q[7])
	box := event.PreviewBox{X: x, Y: y, Width: max(q[0], q[2], q[4], q[6]) - x, Height: max(q[1], q[3], q[5], q[7]) - y}
	return e, box, nil
}

// Pick takes the element at a point, or a region. Its text has yet to go through Conceal.
func (v View) Pick(ctx context.Context, box event.PreviewBox) (picked Picked, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, pickPatience, errHung)
	defer cancel()
	s, err := v.onPage(ctx)
	if err != nil {
		return picked, err
	}
	defer s.cancel(nil)
	s.tab().maskPasswords()
	var e element
	if box.Width > 0 && box.Height > 0 {
		region, _ := json.Marshal(box) // it came as JSON
		e, err = s.find(fmt.Sprintf(enclosing, region))
	} else {
		e, box, err = s.elementAt(box)
		box = event.PreviewBox{X: box.X - pickMargin, Y: box.Y - pickMargin, Width: box.Width + 2*pickMargin, Height: box.Height + 2*pickMargin}
	}
	if err != nil {
		return picked, err
	}
	var size struct{ X, Y int }
	if e.ask(describeScript, nil, &picked.Description) != nil || s.evaluate("({x: innerWidth, y: innerHeight})", &size) != nil || size.X <= 0 {
		return picked, cmp.Or(context.Cause(s.ctx), errNothingThere)
	}
	picked.Address, picked.Viewport = clip.Line(s.tab().currentAddress(), maxSelector), image.Point(size)
	if !s.showsPassword() {
		picked.Picture, err = s.crop(box, float64(size.X))
	}
	return picked, err
}

// crop cuts the picture here, since the browser would lay the page out again for a clip.
func (s *Step) crop(box event.PreviewBox, viewportWidth float64) ([]byte, error) {
	var shot struct{ Data []byte }
	if err := s.call("Page.captureScreenshot", params{"format": "png", "optimizeForSpeed": true}, &shot); err != nil {
		return nil, err
	}
	whole, err := png.Decode(bytes.NewReader(shot.Data))
	if err != nil {
		return nil, err
	}
	pixels := func(css float64) int { return int(math.Round(css * float64(whole.Bounds().Dx()) / viewportWidth)) }
	part := image.Rect(pixels(box.X), pixels(box.Y), pixels(box.X+box.Width), pixels(box.Y+box.Height)).Intersect(whole.Bounds())
	if part.Empty() {
		return nil, errNothingThere
	}
	cropped := image.NewRGBA(part)
	draw.Draw(cropped, part, whole, part.Min, draw.Src)
	var out bytes.Buffer
	err = png.Encode(&out, cropped)
	return out.Bytes(), err
}
