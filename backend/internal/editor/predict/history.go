// Package predict works out what the user will type next: from the edits that they repeat, or by asking a model.
// Its offsets count bytes.
package predict

import (
	"slices"
	"strings"

	"bottega/backend/internal/linediff"
)

const (
	maxEdits = 40
	// maxEditSize is the most text that one edit may hold. More is a paste, which says little about what comes next.
	maxEditSize = 2000
	// maxSpan is how far apart the cursors of one change may lie.
	maxSpan = 64 << 10
)

// Change puts Text in the place of the bytes from From up to To.
type Change struct {
	From, To int
	Text     string
}

// Edit is all that the user has done to some whole lines.
type Edit struct {
	Path          string
	Before, After string
	// At is where After starts in the file's text, or -1 if that is no longer known.
	At int
}

func (e Edit) end() int { return e.At + len(e.After) }

// History is the user's latest edits, the oldest first. It is not safe for concurrent use.
type History struct {
	edits []Edit
	// examples has the token changes of each edit, by its two texts.
	examples  map[[2]string][]example
	dismissed []dismissal
}

// Edits may be kept by the caller.
func (h *History) Edits() []Edit { return slices.Clone(h.edits) }

// Note records that the user has changed a file's text.
func (h *History) Note(path, before, after string) {
	head, tail := sharedLines(before, after)
	old, now := before[head:len(before)-tail], after[head:len(after)-tail]
	if len(old)+len(now) > maxSpan {
		h.Forget(path)
		return
	}
	oldLines, newLines := strings.SplitAfter(old, "\n"), strings.SplitAfter(now, "\n")
	at, passed := head, 0
	for _, change := range linediff.Diff(oldLines, newLines) {
		at += len(strings.Join(newLines[passed:change.NewStart], ""))
		removed, added := oldLines[change.OldStart:change.OldEnd], newLines[change.NewStart:change.NewEnd]
		if len(removed) != len(added) {
			removed, added = []string{strings.Join(removed, "")}, []string{strings.Join(added, "")}
		}
		for n := range added { // cloning releases the whole text
			h.add(Edit{path, strings.Clone(removed[n]), strings.Clone(added[n]), at})
			at += len(added[n])
		}
		passed = change.NewEnd
	}
}

// Forget drops the places of a file's edits, after something else has changed it.
func (h *History) Forget(path string) {
	for n := range h.edits {
		if h.edits[n].Path == path {
			h.edits[n].At = -1
		}
	}
}

func (h *History) add(edit Edit) {
	from, to, growth := edit.At, edit.At+len(edit.Before), len(edit.After)-len(edit.Before)
	for n, earlier := range slices.Backward(h.edits) {
		if joined, ok := join(earlier, edit); ok {
			edit, h.edits = joined, slices.Delete(h.edits, n, n+1)
			break
		}
	}
	for n := range h.edits {
		switch other := &h.edits[n]; {
		case other.Path != edit.Path || other.At < 0 || other.end() <= from:
		case other.At >= to:
			other.At += growth
		default:
			other.At = -1
		}
	}
	undone := slices.IndexFunc(h.edits, func(other Edit) bool {
		return other.Path == edit.Path && other.At < 0 && other.Before == edit.After && other.After == edit.Before
	})
	if undone >= 0 {
		h.edits = slices.Delete(h.edits, undone, undone+1)
	} else if edit.Before != edit.After && len(edit.Before)+len(edit.After) <= maxEditSize {
		h.edits = append(h.edits[max(0, len(h.edits)-maxEdits+1):], edit)
	}
}

// join makes one edit of two, if the second changes lines of the first, or opens a line below it.
func join(first, second Edit) (Edit, bool) {
	to := second.At + len(second.Before)
	overlaps := second.At < first.end() && to > first.At
	opensLine := second.Before == "" && second.At == first.end() && first.Before == ""
	if first.Path != second.Path || first.At < 0 || !overlaps && !opensLine {
		return Edit{}, false
	}
	joined := Edit{Path: first.Path, Before: first.Before, After: second.After, At: min(first.At, second.At)}
	if second.At < first.At {
		joined.Before = second.Before[:first.At-second.At] + joined.Before
	} else {
		joined.After = first.After[:second.At-first.At] + joined.After
	}
	if to > first.end() {
		joined.Before += second.Before[first.end()-second.At:]
	} else {
		joined.After += first.After[to-first.At:]
	}
	return joined, true
}
