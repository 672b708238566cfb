package index

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"bottega/backend/internal/search/mapped"
	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/search/segment"
	"bottega/backend/internal/workspace/ignore"
)

const (
	// MaxResults is the most that one search returns.
	MaxResults    = 100
	maxQueryBytes = 2000
	queryTimeout  = 15 * time.Second
)

// Request is one search.
type Request struct {
	Query string
	// Within are files and folders, relative to the workspace and with slashes. None means everywhere.
	Within []string
	Limit  int
	// Patience is how long to wait for the index before answering from a part of it. 0 means no limit.
	Patience time.Duration
}

// Check says what is wrong with a request.
func (r Request) Check() error {
	switch {
	case strings.TrimSpace(r.Query) == "":
		return errors.New("the query is empty; ask a question about the code, or name a symbol")
	case len(r.Query) > maxQueryBytes:
		return fmt.Errorf("the query has %d bytes, and the limit is %d; ask one short question", len(r.Query), maxQueryBytes)
	case r.Limit < 1 || r.Limit > MaxResults:
		return fmt.Errorf("the number of results must be from 1 to %d, not %d", MaxResults, r.Limit)
	}
	return nil
}

// Search returns the best passages as they are on disk now, with every earlier edit taken into account.
func (x *Index) Search(ctx context.Context, request Request) (found searchapi.Passages, err error) {
	if err := request.Check(); err != nil {
		return found, err
	}
	search := func() error {
		found, err = x.search(ctx, request)
		return err
	}
	if _, damaged := errors.AsType[mapped.Fault](mapped.Guard(search)); damaged {
		x.Rebuild()
		err = mapped.Guard(search)
	}
	return found, err
}

func (x *Index) search(ctx context.Context, request Request) (searchapi.Passages, error) {
	waiting, stop := ctx, context.CancelFunc(func() {})
	if request.Patience > 0 {
		waiting, stop = context.WithTimeout(ctx, request.Patience)
	}
	defer stop()
	// A model that is slow to load delays only the first searches.
	current := x.await(waiting, request.Patience == 0 || time.Since(x.opened) < request.Patience)
	x.viewing.RLock()
	defer x.viewing.RUnlock()
	q := parseQuery(request.Query)
	probe, problem := x.view.probe(ctx, q)
	if err := ctx.Err(); err != nil {
		return searchapi.Passages{}, err
	}
	if x.ctx.Err() != nil {
		return searchapi.Passages{}, errors.New("the index was closed, or its settings changed; search again")
	}
	ranked := rank(x.view.gather(q, probe, request.Within), q.weights())
	return searchapi.Passages{Passages: x.quote(ranked, request.Limit), Note: strings.Join(x.limits(current, probe != nil, problem), " ")}, nil
}

// probe is nil if there is no model.
func (v *view) probe(ctx context.Context, q *query) (*segment.Probe, error) {
	if v.model == nil {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	text := q.embeddingText
	if v.model.ReadsOrder() {
		text = q.text
	}
	vectors, err := v.model.Embed(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	return segment.NewProbe(vectors[0]), nil
}

// quote reads the passages, skipping files that have changed or been hidden since they were indexed.
func (x *Index) quote(ranked []*candidate, limit int) (passages []searchapi.Passage) {
	ws := x.options.Workspace
	hidden, unindexed := ws.HidingRules(), ignore.NewIndexHiding(ws.Root())
	files := map[string][]string{}
	for _, c := range ranked {
		if len(passages) == limit {
			break
		}
		lines, read := files[c.name]
		if abs := ws.Abs(filepath.FromSlash(c.name)); !read && !hidden.Hidden(abs, false) && !unindexed.Hidden(abs, false) {
			if text, known := readSource(abs, c.name); known.Key == c.file().Key {
				lines = strings.Split(text, "\n")
			}
			files[c.name] = lines
		}
		if start, end := int(c.chunk().Start), int(c.chunk().End); lines != nil {
			score := math.Round(c.score*1e4) / 1e4
			passages = append(passages, searchapi.Passage{Path: c.name, StartLine: start, EndLine: end, Score: score, Text: strings.Join(lines[start-1:end], "\n")})
		}
	}
	return passages
}
