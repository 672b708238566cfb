package index

import (
	"cmp"
	"math"
	"slices"

	"bottega/backend/internal/search/segment"
	"bottega/backend/internal/search/words"
)

const (
	// shortlist is how many candidate chunks each kind of evidence contributes.
	shortlist = 120
	// rescored is how many chunks of each segment, ranked by their sign bits, are compared exactly.
	rescored = 200
	// BM25's constants: how soon repeats stop counting, and how much length counts against a text.
	saturation, lengthCost         = 1.2, 0.6
	fileSaturation, fileLengthCost = 2.0, 0.6
)

// scope is a part during one search.
type scope struct {
	*part
	wanted []bool
	// The BM25 scores of its chunks, and of its files as wholes.
	chunkScores, fileScores []float32
}

type place struct {
	*scope
	at int
}

func (p place) chunk() *segment.Chunk { return &p.Chunks[p.at] }
func (p place) file() *segment.File   { return &p.Files[p.chunk().File] }
func (p place) path() string          { return p.names[p.chunk().File] }

// gather finds the chunks that match by words, meaning or a definition, with the evidence for each.
func (v *view) gather(q *query, probe *segment.Probe, within []string) []*candidate {
	scopes := v.scopes(within)
	for n := range q.topics {
		v.scoreTopic(scopes, &q.topics[n])
	}
	byWords, byName, byMeaning := topHits{limit: shortlist}, topHits{limit: shortlist}, topHits{limit: shortlist}
	for _, s := range scopes {
		for at, score := range s.chunkScores {
			if score > 0 && s.wanted[s.Chunks[at].File] {
				byWords.offer(place{s, at}, score+s.fileScores[s.Chunks[at].File]/2)
			}
		}
		for _, symbol := range q.symbols {
			for at := range s.Postings(words.Symbol(symbol.name)) {
				if s.wanted[s.Chunks[at].File] {
					byName.offer(place{s, at}, 1+s.chunkScores[at])
				}
			}
		}
		if probe != nil {
			s.offerAlike(probe, &byMeaning)
		}
	}
	var candidates []*candidate
	seen := map[place]bool{}
	for _, leader := range slices.Concat(byWords.best(), byName.best(), byMeaning.best()) {
		if !seen[leader.place] {
			seen[leader.place], candidates = true, append(candidates, &candidate{place: leader.place, name: leader.path()})
		}
	}
	v.weigh(candidates, q, probe)
	return candidates
}

func (v *view) scopes(within []string) (scopes []*scope) {
	tops := map[string]bool{}
	for _, top := range within {
		tops[top] = true
	}
	for n := range v.parts {
		p := &v.parts[n]
		s := &scope{part: p, wanted: p.live, chunkScores: make([]float32, len(p.Chunks)), fileScores: make([]float32, len(p.Files))}
		if len(tops) > 0 {
			s.wanted = make([]bool, len(p.live))
			for file, live := range p.live {
				s.wanted[file] = live && isAtOrBelow(p.names[file], tops)
			}
		}
		scopes = append(scopes, s)
	}
	return scopes
}

// scoreTopic adds a topic's BM25 scores. A short form counts as a part of a mention.
func (v *view) scoreTopic(scopes []*scope, t *topic) {
	type mention struct {
		at    int
		count float64
	}
	mentions, chunks, files := make([][]mention, len(scopes)), 0.0, 0.0
	var counts []float32
	for n, s := range scopes {
		counts = append(counts[:0], make([]float32, len(s.Chunks))...)
		for _, term := range t.shortForms {
			for at := range s.Postings(term) {
				counts[at] = shortFormWorth / 2
			}
		}
		for at, count := range s.Postings(t.word.Term) {
			counts[at] += float32(count)
		}
		lastFile := -1
		for at, count := range counts {
			if count == 0 || !s.live[s.Chunks[at].File] {
				continue
			}
			mentions[n], chunks = append(mentions[n], mention{at, float64(count)}), chunks+float64(min(count, 1))
			if file := int(s.Chunks[at].File); file != lastFile && count >= 1 {
				files, lastFile = files+1, file
			}
		}
	}
	t.rarity = rarity(chunks, v.chunks)
	fileRarity := (rarity(files, v.files) + t.rarity) / 2 // in a small project, most files have most words
	for n, s := range scopes {
		inFile := 0.0
		for k, m := range mentions[n] {
			chunk := &s.Chunks[m.at]
			s.chunkScores[m.at] += float32(t.worth * t.rarity * bm25(m.count, float64(chunk.Length)*float64(v.chunks)/float64(v.length), saturation, lengthCost))
			if inFile += m.count; k+1 == len(mentions[n]) || s.Chunks[mentions[n][k+1].at].File != chunk.File {
				length := float64(s.Files[chunk.File].Length) * float64(v.files) / float64(v.length)
				s.fileScores[chunk.File] += float32(t.worth * fileRarity * bm25(inFile, length, fileSaturation, fileLengthCost))
				inFile = 0
			}
		}
	}
}

func rarity(holders float64, all int) float64 {
	return math.Log(1 + (float64(all)-holders+0.5)/(holders+0.5))
}

func bm25(count, relativeLength, saturation, lengthCost float64) float64 {
	if math.IsNaN(relativeLength) { // no file has a word
		relativeLength = 1
	}
	return count * (saturation + 1) / (count + saturation*(1-lengthCost+lengthCost*relativeLength))
}

func (s *scope) offerAlike(probe *segment.Probe, to *topHits) {
	rough := topHits{limit: rescored}
	for at, estimate := range s.Estimates(probe, s.wanted) {
		rough.offer(place{s, at}, estimate)
	}
	for _, leader := range rough.best() {
		if likeness := s.Likeness(probe, leader.at); likeness > 0 {
			to.offer(leader.place, likeness)
		}
	}
}

// usualLikeness is the similarity of a random chunk. It varies widely between models.
func (v *view) usualLikeness(probe *segment.Probe) float64 {
	const samples = 128
	if probe == nil || v.chunks < samples {
		return 0
	}
	sum, count := 0.0, 0.0
	for _, p := range v.parts {
		for at := 0; at < len(p.Chunks); at += v.chunks / samples {
			sum, count = sum+float64(p.Likeness(probe, at)), count+1
		}
	}
	return sum / count
}

// topHits keeps the best of what it is offered.
type topHits struct {
	limit int
	list  []leader
	// floor is what an offer must beat, once the list has been full.
	floor float32
	full  bool
}

type leader struct {
	place
	score float32
}

func (l *topHits) offer(p place, score float32) {
	if l.full && score <= l.floor {
		return
	}
	if l.list = append(l.list, leader{p, score}); len(l.list) == 2*l.limit {
		l.list = l.best()
		l.floor, l.full = l.list[l.limit-1].score, true
	}
}

func (l *topHits) best() []leader {
	slices.SortFunc(l.list, func(a, b leader) int { return cmp.Compare(b.score, a.score) })
	return l.list[:min(len(l.list), l.limit)]
}
