package browser

import (
	"cmp"
	"context"
	"slices"
)

// aim is a script for element.ask. It returns the point to click, relative to the middle of the element's first box.
// A styled checkbox is often clipped to nothing, so its label is used instead.
const aim = `
	if (argument && e.closest(":disabled")?.matches("button, input, select, textarea")) return "it is disabled";
	const boxes = node => {
		const range = e.ownerDocument.createRange();
		range.selectNode(node);
		return [...(node.getClientRects ? node : range).getClientRects()];
	};
	const shown = node => boxes(node).find(box => box.width && box.height);
	const holds = (outer, node) => !!node && (node === outer || holds(outer, above(node)));
	const hit = (node, along) => {
		const box = shown(node), x = box?.x + box?.width * along, y = box?.y + box?.height / 2;
		return {x, y, top: box && e.getRootNode().elementFromPoint(x, y)};
	};
	const reaches = top => !!top && (holds(e, top) || top === e.getRootNode().host || top.closest("label, a, button")?.control === e);
	const find = () => [this, ...e.labels ?? []].flatMap(node => [hit(node, 0.5), hit(node, 0.05)]).find(at => reaches(at.top));
	// It may lie under a fixed header, or be larger than the box that scrolls it.
	let at = find();
	for (const block of ["end", "start", "center"]) {
		if (at) break;
		e.scrollIntoView({block, inline: "center", behavior: "instant"});
		at = find();
	}
	const own = shown(this) ?? boxes(this)[0], top = hit(this, 0.5).top;
	if (at && own) return {x: at.x - own.x - own.width / 2, y: at.y - own.y - own.height / 2, found: true};
	if (top && !holds(top, e)) return "it is covered by <" + top.localName + "> " + JSON.stringify(top.innerText?.slice(0, 80) ?? "");`

// Point is a place in the window, in CSS pixels.
type Point struct{ X, Y float64 }

// quad is the x and y of each of a box's corners.
type quad [8]float64

func (q quad) hasArea() bool { return (q[4]-q[0])*(q[7]-q[3]) != (q[5]-q[1])*(q[6]-q[2]) }

// Locate scrolls an element into view and returns a point that reaches it, unless something covers it, or it must be enabled and is not.
func (s *Step) Locate(ref string, enabled bool) (Point, error) {
	e, err := s.element(ref)
	if err != nil {
		return Point{}, err
	}
	var (
		offset struct {
			Point
			Found bool
		}
		boxes struct{ Quads []quad }
	)
	if err = s.call("DOM.scrollIntoViewIfNeeded", params{"backendNodeId": e.node}, nil); err == nil {
		if err := e.ask(aim, enabled, &offset); err != nil {
			return Point{}, err
		}
		// Unlike a script's, these count from the window, in a frame too.
		err = s.call("DOM.getContentQuads", params{"backendNodeId": e.node}, &boxes)
	}
	if at := slices.IndexFunc(boxes.Quads, quad.hasArea); at >= 0 || offset.Found && len(boxes.Quads) > 0 {
		q := boxes.Quads[max(at, 0)]
		return Point{(q[0]+q[4])/2 + offset.X, (q[1]+q[5])/2 + offset.Y}, nil
	}
	return Point{}, e.unusable(cmp.Or(err, context.Cause(s.ctx)), "it is hidden, or no longer on the page; an option of a <select> needs BrowserSelect")
}
