package checkout

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"bottega/backend/internal/review"
	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/search/textsearch"
)

// maxUndoBytes bounds the memory for replacements that can be undone. The latest always can.
const maxUndoBytes = 128 << 20

// searching is the search that is running, if any.
type searching struct {
	sync.Mutex
	serial int64
	cancel context.CancelFunc
}

// replacements has the edits that undo each replacement, the latest last.
type replacements struct {
	sync.Mutex
	undos [][]review.Edit
}

// begin stops whichever of this search and the running one is older.
func (s *searching) begin(ctx context.Context, serial int64) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancel(ctx)
	s.Lock()
	defer s.Unlock()
	if s.cancel != nil && serial <= s.serial {
		cancel()
		return ctx, cancel
	}
	if s.cancel != nil {
		s.cancel()
	}
	s.serial, s.cancel = serial, cancel
	return ctx, func() {
		cancel()
		s.Lock()
		defer s.Unlock()
		if s.serial == serial {
			s.cancel = nil
		}
	}
}

// SearchText finds text in the workspace's files. It cancels any search with a lower serial. An empty query only cancels.
func (s *Search) SearchText(ctx context.Context, serial int64, query searchapi.TextQuery) (searchapi.TextResults, error) {
	ctx, end := s.searching.begin(ctx, serial)
	defer end()
	if query.Text == "" {
		return searchapi.TextResults{}, nil
	}
	search, err := textsearch.New(s.files, query)
	if err != nil {
		return searchapi.TextResults{}, err
	}
	return search.Find(ctx)
}

// ReplaceText replaces matches that SearchText found, as the user's own edit. A file that has changed since is refused.
func (s *Search) ReplaceText(ctx context.Context, query searchapi.TextQuery, targets []searchapi.ReplaceTarget) (done searchapi.Replaced, err error) {
	search, err := textsearch.New(s.files, query)
	if err != nil {
		return done, err
	}
	var edits []review.Edit
	for _, target := range targets {
		if !filepath.IsLocal(target.Path) {
			return done, fmt.Errorf("%s is outside the workspace", target.Path)
		}
		if before, after, err := search.Replace(target); err != nil {
			done.Refused = append(done.Refused, fmt.Sprintf("%s: %v", target.Path, err))
		} else {
			edits = append(edits, review.Edit{Path: s.files.Abs(target.Path), Before: before, After: after})
		}
	}
	r := &s.replacements
	r.Lock()
	defer r.Unlock()
	if undo := s.writeEach(ctx, edits, &done); len(undo) > 0 {
		r.push(undo)
	}
	return done, nil
}

func (r *replacements) push(undo []review.Edit) {
	size := 0
	for n, older := range slices.Backward(r.undos) {
		for _, edit := range older {
			size += len(edit.Before) + len(edit.After)
		}
		if size > maxUndoBytes {
			r.undos = slices.Delete(r.undos, 0, n+1)
			break
		}
	}
	r.undos = append(r.undos, undo)
}

// UndoReplace reverts the latest replacement, in the files that have not changed since.
func (s *Search) UndoReplace(ctx context.Context) (done searchapi.Replaced, err error) {
	r := &s.replacements
	r.Lock()
	defer r.Unlock()
	last := len(r.undos) - 1
	if last < 0 {
		return done, errors.New("there is no replacement to undo")
	}
	s.writeEach(ctx, r.undos[last], &done)
	r.undos = slices.Delete(r.undos, last, last+1)
	return done, nil
}

// writeEach makes the edits that can be made, and returns the edits that undo those.
func (s *Search) writeEach(ctx context.Context, edits []review.Edit, done *searchapi.Replaced) (undo []review.Edit) {
	if len(edits) == 0 {
		return nil
	}
	switch err := s.review.UserWriter().Write(ctx, edits); {
	case err == nil:
		for _, edit := range edits {
			path, _ := s.files.Rel(edit.Path)
			done.Paths, undo = append(done.Paths, path), append(undo, review.Edit{Path: edit.Path, Before: edit.After, After: edit.Before})
		}
	case len(edits) == 1:
		done.Refused = append(done.Refused, err.Error())
	default: // a write is all or nothing, so narrow down the files that are to blame
		half := len(edits) / 2
		undo = append(s.writeEach(ctx, edits[:half], done), s.writeEach(ctx, edits[half:], done)...)
	}
	return undo
}
