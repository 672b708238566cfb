// Package grep searches files for a regular expression, on every core and in any text encoding.
// It reads and decodes the files itself, and skips those that lack the pattern's literals.
// The rest are matched by ripgrep if it is installed, or else by package regex.
package grep

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"sync"

	"bottega/backend/fault"
)

// Match is the lines where a pattern matched, from 1. They differ only for a multiline pattern.
// Matches that share a line are one Match.
type Match struct{ Line, EndLine int }

// File is what a search found in one file.
type File struct {
	Path  string
	Count int
	// Matches are the first of the Count, as many as were asked for.
	Matches []Match
	// Err says why the file was not searched to its end. It is textfile.ErrBinary for a binary file.
	Err error

	order, lastLine int
}

func (f *File) add(match Match, keep int) {
	if match.Line > f.lastLine {
		if f.Count++; f.Count <= keep {
			f.Matches = append(f.Matches, match)
		}
	}
	if f.lastLine = match.EndLine; f.Count <= keep {
		f.Matches[f.Count-1].EndLine = match.EndLine
	}
}

// Search looks through the files that list names, and returns those with a match or an error in
// the same order. It keeps the places of up to keep matches in each.
func (p *Pattern) Search(ctx context.Context, keep int, list func(add func(path string)) error) ([]File, error) {
	const backlog = 256
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	queue, workers := make(chan *File, backlog), make([]worker, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i := range workers {
		workers[i] = worker{pattern: p, keep: keep, reader: reader{keepsCR: p.filter.holds('\r')}}
		running.Go(func() {
			if err := fault.Catch("the search", func() error { workers[i].work(ctx, queue); return nil }); err != nil {
				stop(err)
			}
		})
	}
	listed := 0
	err := list(func(path string) {
		select {
		case queue <- &File{Path: path, order: listed}:
			listed++
		case <-ctx.Done():
		}
	})
	close(queue)
	running.Wait()
	if err == nil {
		err = context.Cause(ctx)
	}
	var files []File
	for _, w := range workers {
		for _, file := range w.candidates {
			if file.Count > 0 || file.Err != nil {
				files = append(files, *file)
			}
		}
	}
	slices.SortFunc(files, func(a, b File) int { return a.order - b.order })
	return files, err
}

type worker struct {
	reader
	pattern *Pattern
	keep    int
	scratch []byte
	batch   batch
	// candidates are the files that hold the pattern's literals, or could not be read.
	candidates []*File
}

func (w *worker) work(ctx context.Context, queue <-chan *File) {
	for file := range queue {
		if ctx.Err() == nil && w.search(ctx, file) {
			w.candidates = append(w.candidates, file)
		}
	}
	w.flush(ctx)
}

func (w *worker) search(ctx context.Context, file *File) (isCandidate bool) {
	line := 1
	file.Err = w.pieces(ctx, file.Path, w.pattern.multiline, func(text []byte) bool {
		if places := w.pattern.filter.scan(text, &w.scratch); places.next(0) < len(text) {
			isCandidate = true
			w.match(ctx, file, line, text, places)
		}
		line += bytes.Count(text, lineFeed)
		return true
	})
	return isCandidate || file.Err != nil
}

// match deals with a piece of a file that begins at the given line.
func (w *worker) match(ctx context.Context, file *File, line int, text []byte, places candidates) {
	if w.pattern.ripgrep == nil {
		w.pattern.matchingLines(text, places, func(first, last int) { file.add(Match{line + first, line + last}, w.keep) })
		return
	}
	if w.batch.add(file, line, text, places); len(w.batch.text) >= batchSize {
		w.flush(ctx)
	}
}

// flush runs ripgrep on the batch. If that fails, as an old version does on newer syntax, the built-in engine is used.
func (w *worker) flush(ctx context.Context) {
	text := w.batch.text
	if len(text) == 0 || ctx.Err() != nil {
		return
	}
	lines, ok := w.pattern.ripgrep.matchingLines(ctx, text)
	if !ok && ctx.Err() == nil {
		w.pattern.matchingLines(text, candidates{}, func(line, _ int) { lines = append(lines, line) })
	}
	w.batch.settle(lines, w.keep)
}
