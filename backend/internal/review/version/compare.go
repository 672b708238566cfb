package version

import (
	"slices"

	"bottega/backend/internal/linediff"
)

// Comparison is the hunks between two states: those of the content, then one for the permissions.
type Comparison struct {
	contents      *Contents
	before, after State
	documents     []*document // nil when the content changes as a whole, or not at all
	changes       []linediff.Change
}

// Compare finds the hunks that lead from before to after.
func (c *Contents) Compare(before, after State) Comparison {
	comparison := Comparison{contents: c, before: before, after: after}
	if before.sameContent(after) {
		return comparison
	}
	if comparison.documents = c.split(before, after); comparison.documents != nil {
		comparison.changes = comparison.documents[0].diff(comparison.documents[1])
	} else {
		comparison.changes = make([]linediff.Change, 1)
	}
	return comparison
}

// Hunks is how many there are.
func (c Comparison) Hunks() int {
	if c.changesMode() {
		return len(c.changes) + 1
	}
	return len(c.changes)
}

func (c Comparison) changesMode() bool {
	return c.before.Kind == File && c.after.Kind == File && c.before.Mode != c.after.Mode
}

// Apply returns the earlier state with the chosen hunks made. chosen has an entry for each hunk.
func (c Comparison) Apply(chosen []bool) State {
	var changes []linediff.Change
	for n, change := range c.changes {
		if chosen[n] {
			changes = append(changes, change)
		}
	}
	result := c.before
	if len(changes) == len(c.changes) {
		result = c.after
	} else if len(changes) > 0 {
		before, after := c.documents[0], c.documents[1]
		result = c.contents.File(before.join(linediff.Apply(before.pieces, after.pieces, changes)), result.Mode)
	}
	switch {
	case !c.changesMode():
		return result
	case chosen[len(c.changes)]:
		return result.withMode(c.after.Mode)
	}
	return result.withMode(c.before.Mode)
}

// Overlaps reports, for each hunk, whether other also differs from the later state in that place.
func (c Comparison) Overlaps(other State) []bool {
	overlaps := slices.Repeat([]bool{!other.sameContent(c.after)}, len(c.changes))
	if c.documents == nil && len(c.changes) > 0 {
		overlaps[0] = other != c.after
	} else if slices.Contains(overlaps, true) {
		others := c.contents.Compare(other, c.after)
		if others.documents != nil && others.byCell() == c.byCell() {
			overlaps = linediff.Overlaps(c.changes, others.changes)
		}
	}
	if c.changesMode() {
		overlaps = append(overlaps, other.Kind != File || other.Mode != c.after.Mode)
	}
	return overlaps
}

func (c Comparison) byCell() bool { return c.documents != nil && c.documents[0].notebook != nil }

// Merge returns base with the changes of both ours and theirs. Where they conflict, ours wins.
func (c *Contents) Merge(base, ours, theirs State) (merged State, conflict bool) {
	if merged, settled := either(base, ours, theirs); settled {
		return merged, false
	}
	if base.Kind != File || ours.Kind != File || theirs.Kind != File {
		return ours, true
	}
	mode, modeSettled := either(base.Mode, ours.Mode, theirs.Mode)
	merged, conflict = c.mergeContent(base.withMode(mode), ours.withMode(mode), theirs.withMode(mode))
	return merged, conflict || !modeSettled
}

func (c *Contents) mergeContent(base, ours, theirs State) (merged State, conflict bool) {
	if merged, settled := either(base, ours, theirs); settled {
		return merged, false
	}
	documents := c.split(base, ours, theirs)
	if documents == nil {
		return ours, true
	}
	// Our side is compared in the direction in which its hunks are shown, so that the two agree.
	b, o, t := documents[0], documents[1], documents[2]
	pieces, conflict := linediff.Merge(b.pieces,
		linediff.Side{Lines: o.pieces, Changes: linediff.Reverse(o.diff(b)), Unterminated: o.unterminated()},
		linediff.Side{Lines: t.pieces, Changes: b.diff(t), Unterminated: t.unterminated()})
	return c.File(b.join(pieces), base.Mode), conflict
}

// either merges two values that cannot be split into parts.
func either[T comparable](base, ours, theirs T) (merged T, settled bool) {
	if ours == base {
		return theirs, true
	}
	return ours, theirs == base || theirs == ours
}
