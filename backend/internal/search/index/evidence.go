package index

import (
	"context"
	"path"
	"slices"
	"strings"

	"bottega/backend/internal/search/segment"
	"bottega/backend/internal/search/words"
)

// The kinds of evidence for a chunk, each from 0 to 1.
const (
	chunkWords   = iota // its BM25 score, against the best
	fileWords           // its file's
	chunkMeaning        // its similarity to the query, scaled between the average and the best
	fileMeaning         // that of the closest chunks of its file
	nameCovers          // how much of the query is in the names that it defines, and those around them
	nameFits            // how much of such a name is in the query
	pathCovers          // how much of the query is in its path
	defines             // whether it defines a symbol of the query
	nameMeaning         // the similarity of its names to the query
	pathMeaning         // that of its file's name
	substance           // its size, because a stub matches well but says little
	kindsOfEvidence
)

// stubWords is the chunk length that scores half for substance.
const stubWords = 30

type evidence [kindsOfEvidence]float64

type candidate struct {
	place
	name     string
	evidence evidence
	// roleWeight is below 1 for tests and the like.
	roleWeight float64
	score      float64
}

// weigh fills in the evidence.
func (v *view) weigh(candidates []*candidate, q *query, probe *segment.Probe) {
	usualLikeness := v.usualLikeness(probe)
	v.weighLabels(candidates, q, probe)
	files := map[string][]*candidate{}
	for _, c := range candidates {
		c.evidence[chunkWords], c.evidence[fileWords] = float64(c.chunkScores[c.at]), float64(c.fileScores[c.chunk().File])
		if probe != nil {
			c.evidence[chunkMeaning] = max(float64(c.Likeness(probe, c.at))-usualLikeness, 0)
		}
		c.evidence[substance] = float64(c.chunk().Length) / (float64(c.chunk().Length) + stubWords)
		c.weighNames(q)
		files[c.name] = append(files[c.name], c)
	}
	for name, chunks := range files {
		covers := q.weighPath(name)
		meaning, roleWeight := closest(chunks), q.roleWeight(name, chunks[0].file().Traits)
		for _, c := range chunks {
			c.evidence[pathCovers], c.evidence[fileMeaning], c.roleWeight = covers, meaning, roleWeight
		}
	}
	q.preferVersion(files)
	for _, kind := range []int{chunkWords, fileWords, chunkMeaning, fileMeaning, nameMeaning, pathMeaning} {
		best := 1e-9
		for _, c := range candidates {
			best = max(best, c.evidence[kind])
		}
		for _, c := range candidates {
			c.evidence[kind] /= best
		}
	}
}

// weighLabels compares names with the query by their meaning, where that costs no call to an endpoint.
func (v *view) weighLabels(candidates []*candidate, q *query, probe *segment.Probe) {
	if probe == nil || v.model.ReadsOrder() {
		return
	}
	known := map[string]float64{}
	likeness := func(label string) float64 {
		if _, found := known[label]; !found {
			var g embeddingText
			g.reset()
			for _, word := range q.splitter.Words(label) {
				g.add(word)
			}
			if vectors, err := v.model.Embed(context.Background(), []string{string(g.text)}); err == nil {
				known[label] = max(float64(probe.Likeness(vectors[0])), 0)
			}
		}
		return known[label]
	}
	for _, c := range candidates {
		c.evidence[nameMeaning], c.evidence[pathMeaning] = likeness(c.Names(c.at)), likeness(titleOf(c.name))
	}
}

// closest adds up the similarity of a file's chunks, each counting less than the one before.
func closest(chunks []*candidate) (sum float64) {
	likeness := make([]float64, len(chunks))
	for n, c := range chunks {
		likeness[n] = c.evidence[chunkMeaning]
	}
	slices.Sort(likeness)
	for _, value := range likeness {
		sum = sum/3 + value
	}
	return sum
}

func (c *candidate) weighNames(q *query) {
	names := strings.Fields(c.Names(c.at))
	var around []words.Word
	for _, marked := range names[:min(len(names), 24)] {
		mark, name := marked[0], marked[1:]
		own, worth := q.splitter.Words(name), 1.0
		if mark != majorMark {
			worth = 0.6
		}
		if mark == withinMark {
			around = append(around, own...)
		}
		covers, _ := q.overlap(slices.Concat(own, around))
		alone, fits := q.overlap(own)
		c.evidence[nameCovers] = max(c.evidence[nameCovers], worth*(covers+alone)/2)
		c.evidence[nameFits] = max(c.evidence[nameFits], worth*fits)
	}
	for _, s := range q.symbols {
		c.evidence[defines] = max(c.evidence[defines], c.definition(s, names))
	}
}

// definition says how surely the chunk defines a symbol.
func (c *candidate) definition(s symbol, names []string) (best float64) {
	for _, marked := range names {
		worth := 1.0
		if marked[0] == withinMark || words.Squeeze(marked[1:]) != words.Squeeze(s.name) {
			continue
		}
		if marked[0] == minorMark {
			worth *= 0.6
		}
		if marked[1:] != s.name {
			worth *= 0.6
		}
		owned := slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other[1:], s.owner) })
		if s.owner != "" && !owned && !strings.Contains(words.Squeeze(c.name), words.Squeeze(s.owner)) {
			worth *= 0.5
		}
		if s.owner == "" && names[0][0] == withinMark { // a member, where the thing itself was asked for
			worth *= 0.8
		}
		best = max(best, worth)
	}
	return best
}

// fileRoles are the words that people use to ask for files with conventional names.
var fileRoles = []struct{ names, means string }{
	{"index main init__ main__ lib", "entry"},
	{"util utils", "helpers"},
	{"helper helpers", "utilities"},
	{"types typings defs", "definitions"},
	{"error errors", "exceptions"},
	{"exception exceptions exc", "errors"},
	{"config conf", "settings"},
	{"settings", "configuration"},
}

// titleOf is what a file is called.
func titleOf(name string) string {
	dir, base := path.Split(name)
	stem, _, _ := strings.Cut(strings.TrimLeft(base, "."), ".")
	if slices.Contains([]string{"index", "mod", "__init__", "main", "lib"}, stem) { // these go by their folder's name
		stem += " " + path.Base(dir)
	}
	for _, role := range fileRoles {
		if own, _, _ := strings.Cut(strings.ToLower(stem), " "); slices.Contains(strings.Fields(role.names), strings.TrimLeft(own, "_")) {
			return stem + " " + role.means
		}
	}
	return stem
}

func (q *query) weighPath(name string) float64 {
	own := q.splitter.Words(titleOf(name))
	alone, _ := q.overlap(own)
	covers, _ := q.overlap(append(own, q.splitter.Words(path.Dir(name))...))
	return (covers + alone) / 2
}

// overlap returns the share of the query that is among some words, and the share of those that is in the query.
// Rare topics count for more in both.
func (q *query) overlap(others []words.Word) (covers, fits float64) {
	var all, heaviest float64
	found := make([]float64, len(others))
	for n := range q.topics {
		t, best := &q.topics[n], 0.0
		weight := t.worth * t.rarity
		for k, word := range others {
			match := t.match(word)
			best, found[k] = max(best, match), max(found[k], match*weight)
		}
		if t.word.Text != "" {
			covers, all, heaviest = covers+best*weight, all+weight, max(heaviest, weight)
		}
	}
	if all == 0 || len(others) == 0 {
		return 0, 0
	}
	for _, weight := range found {
		fits += min(2*weight/heaviest, 1)
	}
	return covers / all, fits / float64(len(others))
}
