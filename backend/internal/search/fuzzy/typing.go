package fuzzy

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"bottega/backend/fault"
)

// leastShare is how many names are worth a goroutine.
const leastShare = 5000

// Typing ranks one long list while a query is typed.
// It uses every core, and after each new letter retries only the names that matched before. It is safe for concurrent use.
type Typing struct{ last atomic.Pointer[narrowed] }

type narrowed struct {
	names   []string
	text    string
	fitting []int
}

// Best is Query.Best. A list that has changed must come as a new slice.
func (t *Typing) Best(q *Query, names []string, limit int) []int {
	tried := t.candidates(q, names)
	shares := slices.Collect(slices.Chunk(tried, max(leastShare, len(tried)/runtime.GOMAXPROCS(0)+1)))
	winners := make([][]int, len(shares))
	var ranking sync.WaitGroup
	for n, share := range shares {
		own := New(q.text)
		ranking.Go(fault.Contained("ranking files", func() { winners[n], shares[n] = own.bestOf(names, share, limit) }))
	}
	ranking.Wait()
	t.last.Store(&narrowed{names, q.text, slices.Concat(shares...)})
	best, _ := q.bestOf(names, slices.Concat(winners...), limit)
	return best
}

func (t *Typing) candidates(q *Query, names []string) []int {
	last := t.last.Load()
	sameList := last != nil && len(names) > 0 && len(names) == len(last.names) && &names[0] == &last.names[0]
	// Past maxLetters a query loses its first letters, and so may fit more names.
	if sameList && q.letters < maxLetters && strings.HasPrefix(q.text, last.text) {
		return slices.Clone(last.fitting)
	}
	return everyPlace(names)
}

func everyPlace(names []string) []int {
	places := make([]int, len(names))
	for n := range places {
		places[n] = n
	}
	return places
}
