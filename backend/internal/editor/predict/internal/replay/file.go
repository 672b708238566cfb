package main

import (
	"slices"
	"strings"

	"bottega/backend/internal/editor/predict"
	"bottega/backend/internal/linediff"
)

// piece is some lines of a file as they are now, and as the commit leaves them.
type piece struct{ now, goal string }

type file struct {
	path   string
	pieces []piece
}

// split makes a piece of each hunk, or of each line of a hunk that keeps its number of lines.
func split(path, before, after string) (f *file, edits int) {
	f = &file{path: path}
	old, now := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	passed := 0
	keep := func(lines []string) {
		if text := strings.Join(lines, ""); text != "" {
			f.pieces = append(f.pieces, piece{text, text})
		}
	}
	for _, change := range linediff.Diff(old, now) {
		keep(old[passed:change.OldStart])
		removed, added := old[change.OldStart:change.OldEnd], now[change.NewStart:change.NewEnd]
		if len(removed) != len(added) {
			removed, added = []string{strings.Join(removed, "")}, []string{strings.Join(added, "")}
		}
		for n := range added {
			f.pieces = append(f.pieces, piece{removed[n], added[n]})
		}
		passed, edits = change.OldEnd, edits+len(added)
	}
	keep(old[passed:])
	return f, edits
}

// upTo is the text of the first pieces.
func (f *file) upTo(count int) string {
	var text strings.Builder
	for _, p := range f.pieces[:count] {
		text.WriteString(p.now)
	}
	return text.String()
}

func (f *file) text() string { return f.upTo(len(f.pieces)) }

func (f *file) firstToDo() int {
	return slices.IndexFunc(f.pieces, func(p piece) bool { return p.now != p.goal })
}

// judge finds the piece that contains a change, and that piece's new text. The change is right if the commit makes all of it there.
func (f *file) judge(change predict.Change) (at int, changed string, right bool) {
	for n, p := range f.pieces {
		if change.From >= len(p.now) {
			change.From, change.To = change.From-len(p.now), change.To-len(p.now)
			continue
		}
		if change.To > len(p.now) || p.now == p.goal {
			break
		}
		changed = p.now[:change.From] + change.Text + p.now[change.To:]
		return n, changed, changed == p.goal || p.goal != "" && distance(p.now, changed)+distance(changed, p.goal) == distance(p.now, p.goal)
	}
	return 0, "", false
}

// distance is the least number of tokens to delete and insert.
func distance(from, to string) int {
	a, b := predict.Tokens(from), predict.Tokens(to)
	shared := make([]int, len(b)+1)
	for _, token := range a {
		diagonal := 0
		for n := range b {
			above := shared[n+1]
			if shared[n+1] = max(above, shared[n]); token == b[n] {
				shared[n+1] = diagonal + 1
			}
			diagonal = above
		}
	}
	return len(a) + len(b) - 2*shared[len(b)]
}
