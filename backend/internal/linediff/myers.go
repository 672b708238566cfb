package linediff

import "slices"

// maxEdits is how far one search looks ahead. Past it the best path so far is kept and the
// search starts again, so the time is linear and the result nearly the shortest.
const maxEdits = 256

const unreachable = -1

// shortestEdit is Myers' algorithm, for stretches with no line to anchor on.
func (d *differ) shortestEdit(span Change) {
	for span.OldStart < span.OldEnd && span.NewStart < span.NewEnd {
		s := search{a: d.old[span.OldStart:span.OldEnd], b: d.new[span.NewStart:span.NewEnd]}
		edits, end := s.run()
		for _, e := range edits {
			d.emit(Change{span.OldStart + e.OldStart, span.OldStart + e.OldEnd, span.NewStart + e.NewStart, span.NewStart + e.NewEnd})
		}
		span.OldStart, span.NewStart = span.OldStart+end.old, span.NewStart+end.new
	}
	d.emit(span)
}

type search struct {
	a, b []int
	// reach[edits][deletions] is how many lines of a a path with so many edits can use up.
	reach [][]int32
}

// run returns the single-line edits that lead to end, which is as far as it got.
func (s *search) run() (edits []Change, end pair) {
	best := 0
	for count := 0; count <= maxEdits && end != (pair{len(s.a), len(s.b)}); count++ {
		row := make([]int32, count+1)
		end = pair{unreachable, unreachable}
		for deletions := range row {
			x, _ := s.step(count, deletions)
			y := x + count - 2*deletions
			for x != unreachable && x < len(s.a) && y < len(s.b) && s.a[x] == s.b[y] {
				x, y = x+1, y+1
			}
			row[deletions] = int32(x)
			if x != unreachable && x+y > end.old+end.new {
				best, end = deletions, pair{x, y}
			}
		}
		s.reach = append(s.reach, row)
	}
	return s.trace(best), end
}

// step returns the place in a just after the last edit of the best such path, and that edit's kind.
func (s *search) step(count, deletions int) (x int, deleted bool) {
	if count == 0 {
		return 0, false
	}
	x, before := unreachable, s.reach[count-1]
	if deletions < count && int(before[deletions])+count-2*deletions <= len(s.b) {
		x = int(before[deletions])
	}
	if deletions > 0 {
		if from := int(before[deletions-1]); from != unreachable && from < len(s.a) && from >= x {
			return from + 1, true
		}
	}
	return x, false
}

func (s *search) trace(deletions int) []Change {
	var edits []Change
	for count := len(s.reach) - 1; count > 0; count-- {
		x, deleted := s.step(count, deletions)
		y := x + count - 2*deletions
		if deleted {
			edits = append(edits, Change{x - 1, x, y, y})
			deletions--
		} else {
			edits = append(edits, Change{x, x, y - 1, y})
		}
	}
	slices.Reverse(edits)
	return edits
}
