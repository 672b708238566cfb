package predict

import (
	"math"
	"slices"
	"strings"
)

// A score is roughly the log odds that the user wants a rewrite at a place.
// The weights were fitted to replayed commits, except those for arguments, other files and places above the cursor, which
// were chosen afterwards. See internal/replay.
const (
	likely   = 0.55
	unlikely = -0.5
	// enoughShared is the most context that all examples can demand of a place.
	enoughShared = 12
)

// when returns a weight if a condition holds.
func when(holds bool, weight float64) float64 {
	if holds {
		return weight
	}
	return 0
}

// growing returns a weight with diminishing returns in n, up to a limit.
func growing(n, limit int, weight float64) float64 {
	return weight * math.Log1p(float64(min(n, limit)))
}

func (r Repeats) score(rule rule, here site, in stretch, at int) float64 {
	return -1.2 + rule.rewriteScore() + rule.resemblance(here) + rule.reach(in, at) + when(r.rewrites > len(r.rules), -0.4)
}

func (r rule) latest() site { return r.seen[len(r.seen)-1] }

func (r rule) isRename() bool { return isName(r.old) && isName(r.new) }

// isArgument tells whether the rewrite adds to the same argument of the same call each time.
func (r rule) isArgument() bool {
	return letters(r.old) == 0 && !slices.ContainsFunc(r.seen, func(s site) bool { return !s.sameArgument(r.latest()) })
}

// isDistinct tells whether it goes by a name of several words, which most likely means the same in another file.
func (r rule) isDistinct() bool {
	return r.isRename() && isCompound(r.old) || r.isArgument() && isCompound(r.latest().callee)
}

// rewriteScore scores the rewrite itself.
func (r rule) rewriteScore() float64 {
	return growing(len(r.seen)-1, 8, 1) + growing(len(r.declined), 8, -0.6) + growing(letters(r.old), 16, 0.6) +
		when(letters(r.old) == 0, -0.6) + when(r.new == "", 0.8) + when(r.old != "" && strings.Contains(r.new, r.old), -0.3) +
		when(r.isRename(), 0.4) + when(r.isDistinct(), 0.7)
}

// resemblance scores how similar a site is to the examples, and how different from the dismissed sites.
func (r rule) resemblance(here site) float64 {
	latest := r.latest()
	commonLeft, commonRight, bestLeft, bestRight, sameLine := enoughShared, enoughShared, 0, 0, false
	for _, seen := range r.seen {
		left, right := likeness(seen, latest)
		commonLeft, commonRight = min(commonLeft, left), min(commonRight, right)
		left, right = likeness(seen, here)
		bestLeft, bestRight, sameLine = max(bestLeft, left), max(bestRight, right), sameLine || seen == here
	}
	left, right := likeness(latest, here)
	likeDeclined := slices.ContainsFunc(r.declined, func(declined site) bool {
		left, right := likeness(declined, here)
		return left+right >= bestLeft+bestRight
	})
	return growing(bestLeft, 20, 0.4) + growing(bestRight, 20, 0.2) + when(bestRight == 0 && here.right != "", -0.3) + when(sameLine, 0.8) +
		when(left < commonLeft, -0.9) + when(right < commonRight, -1.3) + when(likeDeclined, -0.9) +
		when(r.isArgument() && latest.sameArgument(here), 1.6) +
		when(here.inComment() != latest.inComment(), -0.9) + when(here.inString() != latest.inString(), -0.5)
}

// reach scores where the place is. One that lies between an example and the cursor has been skipped on purpose.
func (r rule) reach(in stretch, at int) float64 {
	if in.cursor < 0 {
		spansFiles := r.edits[0].Path != r.edits[len(r.edits)-1].Path
		return -2.5 + when(spansFiles, 1.1) + when(r.isDistinct(), 1.2)
	}
	passed := slices.ContainsFunc(r.edits, func(e Edit) bool { return e.Path == in.name && e.At >= 0 && e.At <= at })
	lines := strings.Count(in.text[min(at, in.cursor):max(at, in.cursor)], "\n")
	return growing(lines/10, 100, -0.3) + when(at < in.cursor, when(passed, -5)+when(r.isRename(), 2)-3)
}

func isName(text string) bool { return text != "" && letters(text) == len(text) && text[0] > '9' }

func isCompound(name string) bool {
	return strings.Contains(name[1:], "_") || name[1:] != strings.ToLower(name[1:])
}

func (s site) inComment() bool {
	return strings.Contains(s.left, "//") || strings.Contains(s.left, "# ") || strings.HasPrefix(s.left, "* ")
}

func (s site) inString() bool { return strings.Count(s.left, `"`)%2 == 1 }
