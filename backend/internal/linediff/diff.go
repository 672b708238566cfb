// Package linediff compares and merges sequences of lines. Lines are opaque: they may hold
// their endings, and be in any encoding.
package linediff

import "sort"

// Change replaces the old lines [OldStart, OldEnd) with the new lines [NewStart, NewEnd).
type Change struct {
	OldStart, OldEnd int
	NewStart, NewEnd int
}

// maxAnchorDepth bounds the work on input in which each round of anchoring finds little.
const maxAnchorDepth = 8

// Diff returns the unbroken runs of changed lines, in order. It anchors on lines that occur once
// on each side, which keeps it fast and readable however many changes there are.
func Diff(before, after []string) []Change {
	prefix, suffix := commonEnds(before, after)
	var d differ
	d.old, d.new, d.counts = intern(before[prefix:len(before)-suffix], after[prefix:len(after)-suffix])
	d.compare(Change{0, len(d.old), 0, len(d.new)}, maxAnchorDepth)
	for n := range d.changes {
		d.changes[n] = d.changes[n].shifted(prefix)
	}
	return slide(before, after, d.changes)
}

// Apply returns before with some of the changes that lead to after.
func Apply(before, after []string, changes []Change) []string {
	result := make([]string, 0, max(len(before), len(after)))
	next := 0
	for _, change := range changes {
		result = append(result, before[next:change.OldStart]...)
		result = append(result, after[change.NewStart:change.NewEnd]...)
		next = change.OldEnd
	}
	return append(result, before[next:]...)
}

// Count returns how many lines the changes add and remove.
func Count(changes []Change) (added, removed int) {
	for _, change := range changes {
		added += change.NewEnd - change.NewStart
		removed += change.OldEnd - change.OldStart
	}
	return added, removed
}

func (c Change) shifted(by int) Change {
	return Change{c.OldStart + by, c.OldEnd + by, c.NewStart + by, c.NewEnd + by}
}

func commonEnds[T comparable](a, b []T) (prefix, suffix int) {
	shorter := min(len(a), len(b))
	for prefix < shorter && a[prefix] == b[prefix] {
		prefix++
	}
	for prefix+suffix < shorter && a[len(a)-1-suffix] == b[len(b)-1-suffix] {
		suffix++
	}
	return prefix, suffix
}

// differ works on lines as small numbers.
type differ struct {
	old, new []int
	counts   []occurrence // by line number; all zero between uses
	changes  []Change
}

type occurrence struct{ inOld, inNew, newIndex int }

func intern(before, after []string) (a, b []int, counts []occurrence) {
	numbers := make(map[string]int, len(before))
	number := func(lines []string) []int {
		result := make([]int, len(lines))
		for n, line := range lines {
			id, known := numbers[line]
			if !known {
				id = len(numbers)
				numbers[line] = id
			}
			result[n] = id
		}
		return result
	}
	a, b = number(before), number(after)
	return a, b, make([]occurrence, len(numbers))
}

func (d *differ) compare(span Change, depth int) {
	prefix, suffix := commonEnds(d.old[span.OldStart:span.OldEnd], d.new[span.NewStart:span.NewEnd])
	span = Change{span.OldStart + prefix, span.OldEnd - suffix, span.NewStart + prefix, span.NewEnd - suffix}
	unique, related := d.uniquePairs(span)
	switch {
	case !related:
		d.emit(span)
	case len(unique) == 0 || depth == 0:
		d.shortestEdit(span)
	default:
		for _, anchor := range longestRising(unique) {
			d.compare(Change{span.OldStart, anchor.old, span.NewStart, anchor.new}, depth-1)
			span.OldStart, span.NewStart = anchor.old+1, anchor.new+1
		}
		d.compare(span, depth-1)
	}
}

func (d *differ) emit(change Change) {
	if change.OldStart == change.OldEnd && change.NewStart == change.NewEnd {
		return
	}
	if n := len(d.changes) - 1; n >= 0 && d.changes[n].OldEnd == change.OldStart {
		d.changes[n].OldEnd, d.changes[n].NewEnd = change.OldEnd, change.NewEnd
		return
	}
	d.changes = append(d.changes, change)
}

type pair struct{ old, new int }

// uniquePairs finds the lines that occur once on each side, and whether the sides share any line.
func (d *differ) uniquePairs(span Change) (pairs []pair, related bool) {
	oldLines, newLines := d.old[span.OldStart:span.OldEnd], d.new[span.NewStart:span.NewEnd]
	for _, line := range oldLines {
		d.counts[line].inOld++
	}
	for n, line := range newLines {
		if count := &d.counts[line]; count.inOld > 0 {
			count.inNew, count.newIndex, related = count.inNew+1, span.NewStart+n, true
		}
	}
	for n, line := range oldLines {
		if count := d.counts[line]; count.inOld == 1 && count.inNew == 1 {
			pairs = append(pairs, pair{span.OldStart + n, count.newIndex})
		}
		d.counts[line] = occurrence{}
	}
	return pairs, related
}

// longestRising keeps as many pairs as can stand in the same order on both sides.
func longestRising(pairs []pair) []pair {
	var tails []int
	previous := make([]int, len(pairs))
	for n, p := range pairs {
		length := sort.Search(len(tails), func(t int) bool { return pairs[tails[t]].new > p.new })
		if length > 0 {
			previous[n] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, n)
		}
		tails[length] = n
	}
	rising := make([]pair, len(tails))
	for n, at := len(tails)-1, tails[len(tails)-1]; n >= 0; n, at = n-1, previous[at] {
		rising[n] = pairs[at]
	}
	return rising
}
