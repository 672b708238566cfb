// Package fuzzy ranks paths by how well a few typed letters fit them.
package fuzzy

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLetters is how many of a query's last letters count. Each takes one bit of a machine word.
const maxLetters = 64

// What a matched letter earns. A character of the path's length costs 1.
const (
	inName    = 60 // people type the file's name far more often than its folder's
	adjacent  = 130
	partStart = 150
	wordStart = 110
	// These are earned once.
	wholeName = 400
	wholePath = 4000

	unmatched = -1 << 30
)

// Query is typed letters, ready to be tried on names. It is not safe for concurrent use.
type Query struct {
	text    string
	letters int
	// ascii and others have, for a character, a bit for each letter that it matches.
	ascii  [utf8.RuneSelf]uint64
	others map[rune]uint64

	progress
	folder folder
	// steps is kept only while marking.
	steps   []step
	marking bool
}

// progress is the matching of a name so far.
type progress struct {
	// best has the best way to match the letters up to each, and latest the one that ends furthest on.
	best, latest [maxLetters]way
	at           int
	// reachable has a bit for each letter whose forerunners have been found.
	reachable uint64
}

// folder is what the last name's folder gave, for the next name is most likely in it too.
type folder struct {
	path    string
	found   int
	scanned bool
	progress
}

func (p *progress) copyFrom(other *progress, letters int) {
	copy(p.best[:letters], other.best[:letters])
	copy(p.latest[:letters], other.latest[:letters])
	p.at, p.reachable = other.at, other.reachable
}

type way struct{ score, end, step int }

type step struct{ at, previous int }

// New reads a query. Case and spaces do not count, and a backslash is a slash.
func New(text string) *Query {
	q := &Query{text: strings.NewReplacer(" ", "", `\`, "/").Replace(text), others: map[rune]uint64{}}
	letters := []rune(q.text)
	letters = letters[max(0, len(letters)-maxLetters):]
	q.letters = len(letters)
	for n, letter := range letters {
		for r, first := letter, true; first || r != letter; r, first = unicode.SimpleFold(r), false {
			if r < utf8.RuneSelf {
				q.ascii[r] |= 1 << n
			} else {
				q.others[r] |= 1 << n
			}
		}
	}
	return q
}

// Best returns the places of up to limit names that hold the letters in order, best first.
func (q *Query) Best(names []string, limit int) []int {
	best, _ := q.bestOf(names, everyPlace(names), limit)
	return best
}

// bestOf also returns all the tried places that match, reusing their slice.
func (q *Query) bestOf(names []string, tried []int, limit int) (places, fitting []int) {
	var scores []int
	fitting = tried[:0]
	for _, n := range tried {
		score, fits := q.score(names[n])
		if !fits {
			continue
		}
		if fitting = append(fitting, n); len(places) == limit && score <= scores[limit-1] {
			continue
		}
		at, _ := slices.BinarySearchFunc(scores, score-1, func(a, b int) int { return b - a })
		kept := min(len(places)+1, limit)
		places, scores = slices.Insert(places, at, n)[:kept], slices.Insert(scores, at, score)[:kept]
	}
	return places, fitting
}

// Marks says which characters of a name match, counted in code points.
func (q *Query) Marks(name string) (marks []int) {
	q.steps, q.marking = q.steps[:0], true
	defer func() { q.marking = false }()
	if _, fits := q.score(name); !fits || q.letters == 0 {
		return nil
	}
	for n := q.best[q.letters-1].step; len(marks) < q.letters; n = q.steps[n].previous {
		marks = append(marks, q.steps[n].at)
	}
	slices.Reverse(marks)
	return marks
}

func (q *Query) lettersFor(r rune) uint64 {
	if r < utf8.RuneSelf {
		return q.ascii[r]
	}
	return q.others[r]
}

// find counts on the letters that text holds in order.
func (q *Query) find(text string, found int) int {
	for _, r := range text {
		if found += int(q.lettersFor(r) >> found & 1); found == q.letters {
			break
		}
	}
	return found
}

// scan goes on through a text that follows a slash.
func (q *Query) scan(text string, bonus int) {
	previous, at, reachable := '/', q.at, q.reachable
	for _, r := range text {
		if matched := q.lettersFor(r) & reachable; matched != 0 {
			q.match(matched, at, placeWorth(previous, r)+bonus)
			reachable |= matched << 1
		}
		previous, at = r, at+1
	}
	q.at, q.reachable = at, reachable
}

// score finds the best of all the ways to match, in one pass over the name.
func (q *Query) score(name string) (score int, fits bool) {
	if q.letters == 0 {
		return 0, true
	}
	base, folder := strings.LastIndexByte(strings.TrimSuffix(name, "/"), '/')+1, &q.folder
	if name[:base] != folder.path || q.marking {
		folder.path, folder.found, folder.scanned = name[:base], q.find(name[:base], 0), false
	}
	if q.find(name[base:], folder.found) < q.letters {
		return 0, false
	}
	if folder.scanned {
		q.copyFrom(&folder.progress, q.letters)
	} else {
		for n := range q.letters {
			q.best[n], q.latest[n] = way{score: unmatched}, way{score: unmatched}
		}
		q.at, q.reachable, folder.scanned = 0, 1, true
		q.scan(folder.path, 0)
		folder.copyFrom(&q.progress, q.letters)
	}
	q.scan(name[base:], inName)
	score = q.best[q.letters-1].score - len(name)
	if stem, _, _ := strings.Cut(name[base:], "."); strings.EqualFold(name, q.text) {
		score += wholePath
	} else if strings.EqualFold(name[base:], q.text) || strings.EqualFold(stem, q.text) {
		score += wholeName
	}
	return score, true
}

// match takes the character at a place for each of some letters: the last first, so that none follows itself.
func (q *Query) match(letters uint64, at, worth int) {
	for letters != 0 {
		n := bits.Len64(letters) - 1
		letters &^= 1 << n
		var from way
		if n > 0 {
			from = q.best[n-1]
			if run := q.latest[n-1]; run.end == at && run.score+adjacent >= from.score {
				from = way{score: run.score + adjacent, step: run.step}
			}
		}
		q.latest[n] = way{score: from.score + worth, end: at + 1, step: len(q.steps)}
		if q.marking {
			q.steps = append(q.steps, step{at, from.step})
		}
		if q.latest[n].score > q.best[n].score {
			q.best[n] = q.latest[n]
		}
	}
}

func placeWorth(previous, r rune) int {
	switch previous {
	case '/':
		return partStart
	case '_', '-', '.', ' ':
		return wordStart
	}
	if unicode.IsUpper(r) && !unicode.IsUpper(previous) {
		return wordStart
	}
	return 0
}
