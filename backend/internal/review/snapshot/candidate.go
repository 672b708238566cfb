package snapshot

import (
	"maps"
	"slices"
)

// Candidate is a path that may differ from the snapshot.
type Candidate struct {
	path  string
	size  int64
	scope scope
	// folder is how the survey classified it, if it was a folder.
	folder form
	// demanded is set for a path that is wanted in full, whatever covers it.
	demanded bool
}

// Demand returns candidates for paths that are about to be shown or written.
func Demand(paths []string) []Candidate {
	candidates := make([]Candidate, len(paths))
	for n, rel := range paths {
		candidates[n] = Candidate{path: rel, demanded: true}
	}
	return candidates
}

// Include adds the paths that are not among the candidates yet. sizes has what each may cost to observe.
func Include(candidates []Candidate, sizes map[string]int64) []Candidate {
	for n, candidate := range candidates {
		candidates[n].size += sizes[candidate.path]
		delete(sizes, candidate.path)
	}
	var more []Candidate
	for _, rel := range slices.Sorted(maps.Keys(sizes)) {
		more = append(more, Candidate{path: rel, size: 2 * sizes[rel], demanded: true})
	}
	return append(more, candidates...) // while the folders above them are still known to be ignored
}

// Batches cuts candidates into runs that are quick to observe and fit in memory.
func Batches(candidates []Candidate) (batches [][]Candidate) {
	const maxCount, maxBytes = 500, 16 << 20
	for len(candidates) > 0 {
		count, size := 0, int64(0)
		for ; count < min(len(candidates), maxCount) && size < maxBytes; count++ {
			size += candidates[count].size
		}
		batches, candidates = append(batches, candidates[:count]), candidates[count:]
	}
	return batches
}

// Paths returns the path of each candidate.
func Paths(candidates []Candidate) []string {
	paths := make([]string, len(candidates))
	for n, candidate := range candidates {
		paths[n] = candidate.path
	}
	return paths
}
