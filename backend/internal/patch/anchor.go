package patch

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"bottega/backend/internal/clip"
)

// followAnchors returns the lines that the last anchor could mean, best first.
func (p *placer) followAnchors(anchors []string) (places []int, err error) {
	from := p.changed
	for i, anchor := range anchors {
		strictest := exact
		if i > 0 {
			from = places[0] + 1
			if indentOf(anchor) == "" { // an inner anchor is often sent without its indentation
				strictest = anyIndentation
			}
		}
		if places = p.findAnchor(anchor, strictest, from, i == 0); len(places) == 0 {
			return nil, fmt.Errorf("has the anchor %q, which is not in the file%s. An anchor is a line of the file, above the change.%s",
				clip.Head(anchor, maxQuoted), afterLine(from), p.nearest([]string{anchor}, from))
		}
	}
	return places, nil
}

// findAnchor prefers a whole line to part of one. With lookBack it also takes a line above from,
// because hunks in one function often repeat its anchor.
func (p *placer) findAnchor(anchor string, strictest strictness, from int, lookBack bool) []int {
	for s := strictest; s < strictnesses; s++ {
		if places := p.index(s).find([]string{anchor}, from); len(places) > 0 {
			return places
		}
	}
	if above := p.index(anyPunctuation).placesOf(anchor); lookBack && len(above) > 0 {
		return above[len(above)-1:]
	}
	part := strings.TrimSpace(anchor)
	var places []int
	for i := from; i < len(p.lines) && len(places) < 2; i++ {
		if containsWords(p.lines[i], part) {
			places = append(places, i)
		}
	}
	if len(places) == 0 && lookBack {
		for i, l := range slices.Backward(p.lines[:from]) {
			if containsWords(l, part) {
				return []int{i}
			}
		}
	}
	return places
}

// containsWords reports whether part is in text without cutting a word, as "def go" would cut "def gone".
func containsWords(text, part string) bool {
	before, after, found := strings.Cut(text, part)
	cuts := func(left, right string) bool {
		return strings.TrimRightFunc(left, inWord) != left && strings.TrimLeftFunc(right, inWord) != right
	}
	return found && !cuts(before, part) && !cuts(part, after)
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func afterLine(number int) string {
	if number == 0 {
		return ""
	}
	return fmt.Sprintf(" after line %d", number)
}
