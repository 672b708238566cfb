package linediff

import "slices"

// Side is one of the two descendants in a merge.
type Side struct {
	Lines []string
	// Changes lead from the base to Lines.
	Changes []Change
	// Unterminated is set when the last line has no ending, so that nothing may follow it.
	Unterminated bool
}

// Reverse returns the changes that lead the other way.
func Reverse(changes []Change) []Change {
	reversed := make([]Change, len(changes))
	for n, c := range changes {
		reversed[n] = Change{c.NewStart, c.NewEnd, c.OldStart, c.OldEnd}
	}
	return reversed
}

// Merge applies the changes of both sides to base. Changes to neighbouring lines do not
// conflict. Where the sides do conflict, ours wins.
func Merge(base []string, ours, theirs Side) (merged []string, conflict bool) {
	next := 0
	for len(ours.Changes)+len(theirs.Changes) > 0 {
		start, end, ourCount, theirCount := nextRegion(ours, theirs)
		ourLines, theirLines := ours.take(base, start, end, ourCount), theirs.take(base, start, end, theirCount)
		if ourCount == 0 {
			ourLines = theirLines
		}
		conflict = conflict || theirCount > 0 && !slices.Equal(ourLines, theirLines)
		merged = append(append(merged, base[next:start]...), ourLines...)
		next = end
	}
	return append(merged, base[next:]...), conflict
}

// nextRegion finds the first changed region of the base, and how many of each side's changes overlap in it.
func nextRegion(ours, theirs Side) (start, end, ourCount, theirCount int) {
	sides, counts := [2]Side{ours, theirs}, [2]int{}
	first := 0
	if len(ours.Changes) == 0 || len(theirs.Changes) > 0 && precedes(theirs.Changes[0], ours.Changes[0]) {
		first = 1
	}
	start, end = sides[first].Changes[0].OldStart, sides[first].Changes[0].OldEnd
	counts[first] = 1
	for grown := true; grown; {
		grown = false
		for n, side := range sides {
			if counts[n] == len(side.Changes) {
				continue
			}
			change := side.Changes[counts[n]]
			twoInsertions := start == end && change.OldEnd == end
			if change.OldStart < end || twoInsertions || sides[1-n].endsOpen(counts[1-n]) {
				end, grown = max(end, change.OldEnd), true
				counts[n]++
			}
		}
	}
	return start, end, counts[0], counts[1]
}

func precedes(a, b Change) bool {
	return a.OldStart < b.OldStart || a.OldStart == b.OldStart && a.OldEnd < b.OldEnd
}

// endsOpen reports whether the first count changes bring in a last line that has no ending.
func (s Side) endsOpen(count int) bool {
	return s.Unterminated && count > 0 && s.Changes[count-1].NewEnd == len(s.Lines)
}

// take removes the first count changes, and returns what they make of base[start:end].
func (s *Side) take(base []string, start, end, count int) []string {
	if count == 0 {
		return base[start:end]
	}
	first, last := s.Changes[0], s.Changes[count-1]
	s.Changes = s.Changes[count:]
	return s.Lines[first.NewStart-(first.OldStart-start) : last.NewEnd+(end-last.OldEnd)]
}

// Overlaps reports, for each of changes, whether one of others concerns the same new lines.
// Both lead to the same text. A deletion overlaps what it touches.
func Overlaps(changes, others []Change) []bool {
	overlaps := make([]bool, len(changes))
	for n, change := range changes {
		for len(others) > 0 && others[0].NewEnd < change.NewStart {
			others = others[1:]
		}
		for _, other := range others {
			if other.NewStart > change.NewEnd || overlaps[n] {
				break
			}
			overlaps[n] = change.NewStart == change.NewEnd || other.NewStart == other.NewEnd ||
				other.NewStart < change.NewEnd && change.NewStart < other.NewEnd
		}
	}
	return overlaps
}
