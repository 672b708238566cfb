// Package clip shortens text, without splitting a character.
package clip

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// lineSearch is how far a cut may move to fall between two lines.
const lineSearch = 1024

// Buffer is UTF-8 text. Once it is too long, its middle is replaced by a line that says so.
type Buffer struct {
	limit   int
	text    []byte // head, gap line, tail
	headEnd int
	tailAt  int
	omitted int64
}

// New makes a buffer of at most limit bytes, which must be a few thousand or more.
// A quarter goes to the head, and between three eighths and three quarters to the tail.
func New(limit int) *Buffer { return &Buffer{limit: limit} }

// Append adds whole characters to the end.
func (b *Buffer) Append(text []byte) {
	b.text = append(b.text, text...)
	if len(b.text) > b.limit {
		b.cut()
	}
}

// cut drops much more than necessary, so that most appends move nothing.
func (b *Buffer) cut() {
	if b.omitted == 0 {
		b.headEnd = boundary(b.text[:b.limit/2], b.limit/4)
		b.tailAt = b.headEnd
	}
	keepFrom := boundary(b.text, len(b.text)-b.limit*3/8)
	b.omitted += int64(keepFrom - b.tailAt)
	gap := fmt.Appendf(nil, "[... %d bytes omitted ...]\n", b.omitted)
	if b.text[b.headEnd-1] != '\n' {
		gap = slices.Insert(gap, 0, '\n')
	}
	b.text = slices.Replace(b.text, b.headEnd, keepFrom, gap...)
	b.tailAt = b.headEnd + len(gap)
}

// Bytes is the text, valid until the next Append. It only grows while Omitted stays the same.
func (b *Buffer) Bytes() []byte { return b.text }

// Omitted counts the bytes that have been dropped.
func (b *Buffer) Omitted() int64 { return b.omitted }

// With returns a copy that has more appended.
func (b *Buffer) With(more []byte) *Buffer {
	longer := *b
	longer.text = slices.Clone(b.text)
	longer.Append(more)
	return &longer
}

// Prefix returns at most limit bytes from the start of text.
func Prefix(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// Head is Prefix, with an ellipsis if there was more.
func Head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Prefix(text, limit) + "…"
}

// Lines is Prefix up to the end of a line where it can, with a note of what is missing.
func Lines(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	kept := Prefix(text, limit)
	if at := strings.LastIndexByte(kept, '\n'); at > limit/2 {
		kept = kept[:at]
	}
	return fmt.Sprintf("%s\n[Cut after %d lines: %d more bytes are left out.]", kept, strings.Count(kept, "\n")+1, len(text)-len(kept))
}

// Line makes one line of at most limit characters, which ends in an ellipsis if there were more.
func Line(text string, limit int) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > limit {
		return strings.TrimSpace(string(line[:limit-1])) + "…"
	}
	return string(line)
}

// Tail returns at most limit bytes from the end of text, from the start of a line if one is near.
func Tail(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := []byte(text[len(text)-limit:])
	return string(end[boundary(end, 0):])
}

// boundary is the first start of a line shortly after at, or else the first start of a character.
func boundary(text []byte, at int) int {
	reach := min(lineSearch, (len(text)-at)/8)
	if i := bytes.IndexByte(text[at:at+reach], '\n'); i >= 0 {
		return at + i + 1
	}
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at++
	}
	return at
}

// DiffSize returns how many bytes of the longer text remain once the prefix and suffix that both share are removed.
func DiffSize(a, b string) int {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b))
}
