package index

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// weights were fitted on the code bases that the quality test does not hold out.
// Meaning is weighted above its fitted value, because the fit used a model that was not trained on code.
type weights struct {
	evidence
	// repeat is what is left of a score for each better chunk of the same file.
	repeat float64
}

func (q *query) weights() weights {
	w := weights{evidence{
		chunkWords: 1, fileWords: 0.45, chunkMeaning: 0.55, fileMeaning: 0.15, substance: 0.45,
		nameCovers: 0.65, nameFits: 0.3, nameMeaning: 0.2, pathCovers: 0.9, pathMeaning: 0.15, defines: 0.4,
	}, 0.8}
	if q.bare {
		w.evidence[defines] = 5
	}
	return w
}

// rank fuses the evidence, and puts the best first.
func rank(candidates []*candidate, w weights) []*candidate {
	most := 0.0
	for _, weight := range w.evidence {
		most += weight
	}
	for _, c := range candidates {
		c.score = 0
		for kind, weight := range w.evidence {
			c.score += c.evidence[kind] * weight / most * c.roleWeight
		}
	}
	slices.SortFunc(candidates, better)
	left := map[string]float64{}
	for _, c := range candidates {
		share := cmp.Or(left[c.name], 1)
		c.score, left[c.name] = c.score*share, share*w.repeat
	}
	slices.SortFunc(candidates, better)
	return candidates
}

func better(a, b *candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	return cmp.Or(strings.Compare(a.name, b.name), a.at-b.at)
}

// roleWeight ranks implementation code above tests, examples, docs and copies, unless the query asks for those.
func (q *query) roleWeight(name string, traits uint64) float64 {
	lower := strings.ToLower(name)
	dirs, base, extension := strings.Split(path.Dir(lower), "/"), path.Base(lower), path.Ext(lower)
	in := func(folders ...string) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return slices.Contains(folders, strings.Trim(dir, "_")) })
	}
	roleWeight := 1.0
	discount := func(applies bool, to float64, unlessAsked ...string) {
		if applies && !slices.ContainsFunc(q.topics, func(t topic) bool { return slices.Contains(unlessAsked, t.word.Stem) }) {
			roleWeight *= to
		}
	}
	discount(isTest(path.Base(name)) || in("test", "tests", "spec", "specs", "testdata", "fixtures", "mocks", "e2e"), 0.55, "test", "spec", "fixtur", "mock")
	discount(in("example", "examples", "samples", "demo", "demos", "bench", "benches", "benchmarks", "docs_src"), 0.65, "exampl", "sampl", "demo", "benchmark")
	discount(slices.Contains([]string{".md", ".mdx", ".rst", ".adoc"}, extension) || in("docs", "doc"), 0.65, "doc", "document", "readm", "guid")
	discount(strings.HasPrefix(base, "change") && extension == ".md" || strings.HasPrefix(base, "licen"), 0.7, "changelog", "releas", "licens")
	discount(in("vendor", "third_party", "node_modules", "dist", "compat", "legacy", "deprecated"), 0.65, "vendor", "compat", "legaci", "deprec")
	discount(traits&generated != 0, 0.8, "generat")
	discount(strings.Contains(base, ".d.") && strings.HasSuffix(base, "ts") || extension == ".pyi", 0.75, "type", "declar")
	discount(isData(base), 0.8)
	return roleWeight
}

func isTest(base string) bool {
	stem := strings.TrimSuffix(base, path.Ext(base))
	return strings.HasPrefix(stem, "test_") || stem == "conftest" || stem == "tests" ||
		slices.ContainsFunc([]string{"_test", "_tests", "_spec", ".test", ".spec", "Test", "Tests", "Spec"}, func(ending string) bool { return strings.HasSuffix(stem, ending) })
}
