package predict

import (
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
)

const (
	// maxPlaces is how many places one anchor may lead to in a stretch of text.
	maxPlaces = 100
	maxLine   = 500
	// maxNeighbours is how many other files are searched.
	maxNeighbours = 60
	maxDismissals = 100
)

// Suggestion is a change to a file.
type Suggestion struct {
	Path string
	Change
	// Source is the text to which it applies.
	Source string
	// dismissal is what to remember if the user declines a repeat.
	dismissal dismissal
}

type dismissal struct {
	rewrite
	site
}

// rule is a rewrite that the user has made more than once.
type rule struct {
	rewrite
	// seen has the sites in which they made it, the latest last.
	seen     []site
	declined []site
	edits    []Edit
}

// Repeats are the rules that the latest edit has followed. They do not change with the History.
type Repeats struct {
	rules []rule
	last  Edit
	// rewrites counts all those of the last edit, whether they are rules or not.
	rewrites int
}

// Repeats is quick when there are none, which is after most keys.
func (h *History) Repeats() (r Repeats) {
	if len(h.edits) == 0 {
		return r
	}
	known := h.examples
	h.examples = map[[2]string][]example{}
	all := map[rewrite]rule{}
	var latest []example
	for _, edit := range h.edits {
		key, ok := [2]string{edit.Before, edit.After}, false
		if latest, ok = known[key]; !ok {
			latest = examplesOf(edit)
		}
		h.examples[key], r.last = latest, edit
		for _, e := range latest {
			all[e.rewrite] = rule{rewrite: e.rewrite, seen: append(all[e.rewrite].seen, e.site), edits: append(all[e.rewrite].edits, edit)}
		}
	}
	r.rewrites = len(latest)
	for _, e := range latest {
		if found := all[e.rewrite]; len(found.seen) > 1 {
			for _, d := range h.dismissed {
				if d.rewrite == e.rewrite {
					found.declined = append(found.declined, d.site)
				}
			}
			r.rules = append(r.rules, found)
			delete(all, e.rewrite)
		}
	}
	return r
}

// Dismiss keeps a repeat from being offered at that place again, and counts against places like it.
func (h *History) Dismiss(s Suggestion) {
	h.dismissed = append(h.dismissed[max(0, len(h.dismissed)-maxDismissals+1):], s.dismissal)
}

// Next finds the place for a repeat: from the cursor's line down, then from the top, then in the other files.
func (r Repeats) Next(name, text string, cursor int, others iter.Seq2[string, string]) (Suggestion, bool) {
	if len(r.rules) == 0 || r.last.Path != name {
		return Suggestion{}, false
	}
	start := lineStart(text, cursor)
	for _, span := range [][2]int{{start, len(text)}, {0, start}} {
		if s, ok := r.first(stretch{name, text, span[0], span[1], start}); ok {
			return s, true
		}
	}
	for name, text := range others {
		if s, ok := r.first(stretch{name, text, 0, len(text), -1}); ok {
			return s, true
		}
	}
	return Suggestion{}, false
}

// stretch is a part of a file's text. cursor is -1 in a file other than the user's.
type stretch struct {
	name, text       string
	from, to, cursor int
}

type match struct {
	Change
	dismissal
	score float64
}

// first returns the first line with a likely place, rewritten at all the places in it that are not unlikely.
func (r Repeats) first(in stretch) (Suggestion, bool) {
	var matches []match
	for _, rule := range r.rules {
		for _, at := range rule.places(in) {
			here := siteOf(in.text, at, at+len(rule.old))
			matches = append(matches, match{Change{at, at + len(rule.old), rule.new}, dismissal{rule.rewrite, here}, r.score(rule, here, in, at)})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return a.From - b.From })
	for _, best := range matches {
		if best.score < likely {
			continue
		}
		from, to := lineStart(in.text, best.From), lineEnd(in.text, best.From)
		change := Change{From: -1}
		for _, m := range matches {
			switch {
			case m.From < from || m.From > to || m.score < unlikely:
			case change.From < 0:
				change = m.Change
			case m.From >= change.To:
				change.To, change.Text = m.To, change.Text+in.text[change.To:m.From]+m.Text
			}
		}
		// Half of a pair of brackets is never wanted.
		if unclosed(change.Text)-unclosed(in.text[change.From:change.To]) == unclosed(r.last.After)-unclosed(r.last.Before) {
			return Suggestion{in.name, change, in.text, best.dismissal}, true
		}
	}
	return Suggestion{}, false
}

// places are the offsets at which the rule could apply, in order.
func (r rule) places(in stretch) (places []int) {
	for _, a := range (example{r.rewrite, r.seen[len(r.seen)-1]}).anchors() {
		for from, count := in.from, 0; count < maxPlaces; {
			n := strings.Index(in.text[from:in.to], a.text)
			if n < 0 {
				break
			}
			start := from + n
			if from = start + len(a.text); splitsWord(in.text, start) || splitsWord(in.text, from) {
				continue
			}
			if count++; a.call {
				places = append(places, argumentEdges(in.text, from)...)
			} else {
				places = append(places, start+a.offset)
			}
		}
	}
	slices.Sort(places)
	return slices.DeleteFunc(slices.Compact(places), func(at int) bool { return !r.fits(in.text, at) })
}

// fits rules out the places where the rewrite has been made already, has been declined or makes no sense.
func (r rule) fits(text string, at int) bool {
	to := at + len(r.old)
	if !strings.HasPrefix(text[at:], r.old) || lineEnd(text, at)-lineStart(text, at) > maxLine {
		return false
	}
	for n := 0; n+len(r.old) <= len(r.new) && n <= at; n++ {
		if strings.HasPrefix(r.new[n:], r.old) && strings.HasPrefix(text[at-n:], r.new) && !splitsWord(text, at-n) && !splitsWord(text, at-n+len(r.new)) {
			return false
		}
	}
	here := siteOf(text, at, to)
	// An argument is not a parameter, though a rename applies to both.
	if letters(r.old) == 0 && !slices.ContainsFunc(r.seen, func(s site) bool { return s.inParameters() == here.inParameters() }) {
		return false
	}
	return !slices.Contains(r.declined, here)
}

// Neighbours chooses the other files to search: of those with the same extension, the open ones and then the nearest.
func Neighbours(name string, open, all []string) []string {
	type neighbour struct {
		path     string
		distance int
	}
	var found []neighbour
	folder := name[:strings.LastIndexByte(name, '/')+1]
	for _, other := range all {
		if other == name || path.Ext(other) != path.Ext(name) {
			continue
		}
		shared := sharedHead(folder, other)
		distance := strings.Count(folder[shared:], "/") + strings.Count(other[shared:], "/")
		if slices.Contains(open, other) {
			distance = -1
		}
		found = append(found, neighbour{other, distance})
	}
	slices.SortFunc(found, func(a, b neighbour) int {
		if a.distance != b.distance {
			return a.distance - b.distance
		}
		return cmp.Compare(a.path, b.path)
	})
	paths := make([]string, min(len(found), maxNeighbours))
	for n := range paths {
		paths[n] = found[n].path
	}
	return paths
}
