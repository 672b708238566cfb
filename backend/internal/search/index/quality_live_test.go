//go:build live

package index

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"bottega/backend/internal/search/embedtest"
	"bottega/backend/internal/search/searchapi"
)

// ndcg is NDCG@10, where each file that answers counts once, at its first passage.
func (q question) ndcg(passages []searchapi.Passage) float64 {
	var gain, ideal float64
	for n, name := range q.files {
		at := slices.IndexFunc(passages[:min(len(passages), 10)], func(p searchapi.Passage) bool {
			return p.Path == name && (q.line == 0 || p.StartLine <= q.line && q.line <= p.EndLine)
		})
		if ideal += 1 / math.Log2(float64(n+2)); at >= 0 {
			gain += 1 / math.Log2(float64(at+2))
		}
	}
	return gain / ideal
}

func (x *Index) candidatesFor(t *testing.T, text string) []*candidate {
	q := parseQuery(text)
	probe, err := x.view.probe(t.Context(), q)
	must(t, err)
	return x.view.gather(q, probe, nil)
}

// byOneKind ranks by one kind of evidence, with no reranking.
func (x *Index) byOneKind(t *testing.T, text string, kind int) []searchapi.Passage {
	candidates, w := x.candidatesFor(t, text), weights{repeat: 1}
	w.evidence[kind] = 1
	for _, c := range candidates {
		c.roleWeight = 1
	}
	return x.quote(rank(candidates, w), 10)
}

func TestLiveQualityBeatsSemble(t *testing.T) {
	model := embedtest.Folder(t)
	methods := []string{"BM25", "vectors", "words, reranked", "combined", "semble"}
	sums, counts := map[string][]float64{}, map[string]float64{}
	for _, c := range corpora() {
		dir, questions := c.prepare(t)
		plain, full := openOn(t, dir, t.TempDir(), nil), openOn(t, dir, t.TempDir(), fromFolder(model))
		var texts []string
		for _, q := range questions {
			texts = append(texts, q.text)
		}
		var sembles [][]searchapi.Passage
		embedtest.Python(t, texts, &sembles, "testdata/run_semble.py", dir, model)
		part := map[bool]string{false: "tuning", true: "held out"}[c.heldOut]
		for n, q := range questions {
			reranked, combined := find(t, plain, q.text).Passages, find(t, full, q.text).Passages
			answers := [][]searchapi.Passage{plain.byOneKind(t, q.text, chunkWords), full.byOneKind(t, q.text, chunkMeaning), reranked, combined, sembles[n]}
			rows := []string{part, part + ": " + q.kind, part + ", in " + c.name}
			if q.line == 0 {
				rows = append(rows, part+": all labelled")
			}
			for _, row := range rows {
				if counts[row]++; sums[row] == nil {
					sums[row] = make([]float64, len(methods))
				}
				for method, answer := range answers {
					sums[row][method] += q.ndcg(answer)
				}
			}
		}
	}
	table := fmt.Sprintf("\n%-28s %7s %16s\n", "NDCG@10", "queries", methods)
	for _, row := range slices.Sorted(maps.Keys(sums)) {
		for method := range methods {
			sums[row][method] /= counts[row]
		}
		table += fmt.Sprintf("%-28s %7.0f %16.3f\n", row, counts[row], sums[row])
	}
	t.Log(table)
	if held := sums["held out"]; slices.Max(held) != held[slices.Index(methods, "combined")] {
		t.Error("combined search is not the best on the code bases that were held out")
	}
}
