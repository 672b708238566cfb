package patch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/internal/clip"
)

const (
	outOfOrder = "above the end of the hunk before it. Put hunks in the file's order, and merge those that overlap"

	maxQuoted = 300 // bytes of one line in a message
	maxShown  = 24  // lines of the file in a message
	margin    = 2   // lines shown around the nearest place
	maxVotes  = 100 // places of one line that count towards the nearest place
)

// explainMiss says why a hunk fits nowhere that it may go.
func (p *placer) explainMiss(hunk Hunk, anchor []int) error {
	run, from := hunk.before(), p.changed
	if len(anchor) > 0 {
		from = max(from, anchor[0])
	}
	if fits := p.find(run, 0); len(fits) > 0 {
		switch {
		case hunk.atEnd && len(p.find(run, from)) > 0:
			return fmt.Errorf("is marked %q but matches only earlier, at %s. The file ends:\n%s", eofMarker, lineList(fits), p.show(len(p.lines)-2*margin, len(p.lines)))
		case from > p.changed:
			return fmt.Errorf("matches only at %s, above its anchor at line %d. Use an anchor above the change, or none", lineList(fits), from+1)
		}
		return fmt.Errorf("matches only at %s, %s", lineList(fits), outOfOrder)
	}
	hint := ""
	if result := hunk.after(); len(result) > 0 && strings.TrimSpace(strings.Join(result, "")) != "" {
		if fits := p.index(anyTrailingSpace).find(result, from); len(fits) == 1 {
			hint = fmt.Sprintf(" What it would produce is at %s, so it may have been applied already.", lineList(fits))
		}
	}
	return fmt.Errorf("does not match the file. Its context and \"-\" lines must be the file's own, with none left out.%s%s", hint, p.nearest(run, from))
}

// nearest shows the lines that are most like run, and the first that differs.
func (t *text) nearest(run []string, from int) string {
	if len(t.lines) == 0 {
		return " The file is empty."
	}
	start, found := t.mostVoted(run, from)
	if !found {
		start = t.mostAlike(run)
	}
	same, difference := t.matching(run, start), ""
	if len(run) > 1 && same < len(run) {
		difference = fmt.Sprintf(" The hunk has %q where line %d differs.", clip.Head(run[same], maxQuoted), start+same+1)
	}
	first := max(start-margin, start+same-maxShown/2)
	return difference + " The nearest lines are:\n" + t.show(first, min(start+len(run)+margin, first+maxShown))
}

// mostVoted lets each line of run vote for the starts that would make it fit. Long, rare lines weigh most.
func (t *text) mostVoted(run []string, from int) (best int, found bool) {
	votes := map[int]float64{}
	for i, want := range run {
		places := t.index(anyPunctuation).placesOf(want)
		if skip, _ := slices.BinarySearch(places, from); skip < len(places) {
			places = places[skip:]
		}
		for _, place := range places[:min(len(places), maxVotes)] {
			start := max(place-i, 0)
			votes[start] += float64(len(strings.TrimSpace(want))) / float64(len(places))
			if votes[start] > votes[best] {
				best = start
			}
		}
	}
	const leastEvidence = 3 // more than a bracket
	return best, votes[best] >= leastEvidence
}

// mostAlike finds the line that shares most pairs of characters with the longest line of run.
func (t *text) mostAlike(run []string) int {
	longest := slices.MaxFunc(run, func(a, b string) int { return len(strings.TrimSpace(a)) - len(strings.TrimSpace(b)) })
	want := clip.Head(strings.TrimSpace(longest), maxQuoted)
	var pairs [256][256]bool
	for i := 1; i < len(want); i++ {
		pairs[want[i-1]][want[i]] = true
	}
	best, bestScore := 0, 0.0
	for at, l := range t.lines {
		l = clip.Head(strings.TrimSpace(l), maxQuoted)
		shared := 0
		for i := 1; i < len(l); i++ {
			if pairs[l[i-1]][l[i]] {
				shared++
			}
		}
		if score := float64(min(shared, len(want))) / float64(len(l)+len(want)+1); score > bestScore {
			best, bestScore = at, score
		}
	}
	return max(best-slices.Index(run, longest), 0)
}

func (t *text) show(start, end int) string {
	var shown []string
	for i := max(start, 0); i < min(end, len(t.lines)); i++ {
		shown = append(shown, fmt.Sprintf("%6d|%s", i+1, clip.Head(t.lines[i], maxQuoted)))
	}
	return strings.Join(shown, "\n")
}

// lineList names lines, counted from 0, as a person counts them.
func lineList(places []int) string {
	var numbers []string
	for _, place := range places[:min(len(places), maxFits-1)] {
		numbers = append(numbers, strconv.Itoa(place+1))
	}
	switch {
	case len(places) == 1:
		return "line " + numbers[0]
	case len(places) > len(numbers):
		return "lines " + strings.Join(numbers, ", ") + " and more"
	}
	return "lines " + strings.Join(numbers, ", ")
}
