package patch

import (
	"slices"
	"strings"
	"unicode"
)

// strictness is how closely a line of a patch must equal a line of the file.
type strictness int

const (
	exact strictness = iota
	anyTrailingSpace
	anyIndentation
	anyPunctuation
	strictnesses
)

// key is what is left of a line to compare.
func (s strictness) key(text string) string {
	switch s {
	case exact:
		return text
	case anyTrailingSpace:
		return trimEnd(text)
	case anyIndentation:
		return strings.TrimSpace(text)
	}
	return strings.TrimSpace(strings.Map(plainPunctuation, text))
}

func trimEnd(text string) string { return strings.TrimRightFunc(text, unicode.IsSpace) }

func plainPunctuation(r rune) rune {
	switch {
	case r <= unicode.MaxASCII:
		return r
	case r == '−' || unicode.Is(unicode.Pd, r):
		return '-'
	case '‘' <= r && r <= '‛':
		return '\''
	case '“' <= r && r <= '‟':
		return '"'
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

const (
	// maxFits is how many places are worth telling apart in a message.
	maxFits = 20
	// hashBase is any large odd number.
	hashBase = 0x9e3779b97f4a7c15
)

// index finds runs of lines in a file, at one strictness. It tries only the places of a run's
// rarest line, and a rolling hash rules out each wrong one in constant time.
type index struct {
	strictness strictness
	ids        map[string]int // of each distinct line
	lines      []int          // the file, as ids
	places     [][]int        // where each id stands
	hashes     []uint64       // of lines[:i]
}

func newIndex(lines []string, s strictness) *index {
	x := &index{strictness: s, ids: make(map[string]int, len(lines)), hashes: make([]uint64, 1, len(lines)+1)}
	x.lines, x.places = make([]int, 0, len(lines)), make([][]int, 0, len(lines))
	for i, text := range lines {
		key := s.key(text)
		id, known := x.ids[key]
		if !known {
			id = len(x.places)
			x.ids[key], x.places = id, append(x.places, nil)
		}
		x.lines, x.places[id] = append(x.lines, id), append(x.places[id], i)
		x.hashes = append(x.hashes, x.hashes[i]*hashBase+uint64(id))
	}
	return x
}

// placesOf returns every line that equals text.
func (x *index) placesOf(text string) []int {
	if id, known := x.ids[x.strictness.key(text)]; known {
		return x.places[id]
	}
	return nil
}

// find returns the starts of run that are not before from, stopping once it has more than maxFits.
func (x *index) find(run []string, from int) (fits []int) {
	ids := make([]int, len(run))
	rarest, hash, power := 0, uint64(0), uint64(1)
	for i, text := range run {
		id, known := x.ids[x.strictness.key(text)]
		if !known {
			return nil
		}
		ids[i], hash, power = id, hash*hashBase+uint64(id), power*hashBase
		if len(x.places[id]) < len(x.places[ids[rarest]]) {
			rarest = i
		}
	}
	places := x.places[ids[rarest]]
	first, _ := slices.BinarySearch(places, from+rarest)
	for _, place := range places[first:] {
		start, end := place-rarest, place-rarest+len(run)
		if end > len(x.lines) || len(fits) > maxFits {
			break
		}
		if x.hashes[end]-x.hashes[start]*power == hash && slices.Equal(x.lines[start:end], ids) {
			fits = append(fits, start)
		}
	}
	return fits
}

// text is the lines of a file, with indexes that are built when first needed.
type text struct {
	lines   []string
	indexes [strictnesses]*index
}

func (t *text) index(s strictness) *index {
	if t.indexes[s] == nil {
		t.indexes[s] = newIndex(t.lines, s)
	}
	return t.indexes[s]
}

// find returns the fits of run at the first strictness that has any.
func (t *text) find(run []string, from int) []int {
	for s := range strictnesses {
		if fits := t.index(s).find(run, from); len(fits) > 0 {
			return fits
		}
	}
	return nil
}
