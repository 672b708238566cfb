package protocol

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"bottega/backend/internal/lsp/lspapi"
)

// Offset finds a position in a text with "\n" endings. One past the end of a line, or of the text, is that end.
func Offset(text string, p lspapi.Position) int {
	start := 0
	for line := 1; line < p.Line; line++ {
		next := strings.IndexByte(text[start:], '\n')
		if next < 0 {
			return len(text)
		}
		start += next + 1
	}
	column := 1
	for at, r := range text[start:] {
		if column >= p.Column || r == '\n' {
			return start + at
		}
		column += utf16.RuneLen(r)
	}
	return len(text)
}

// Apply makes changes that are in order, do not overlap, and all have their ranges in text.
func Apply(text string, changes []lspapi.TextChange) string {
	var out strings.Builder
	out.Grow(len(text))
	copied, lineStart, line := 0, 0, 1
	find := func(p lspapi.Position) int { // it never looks at an earlier line again
		if p.Line > line {
			lineStart, line = lineStart+Offset(text[lineStart:], lspapi.Position{Line: p.Line - line + 1}), p.Line
		}
		return max(copied, lineStart+Offset(text[lineStart:], lspapi.Position{Line: 1, Column: p.Column}))
	}
	for _, change := range changes {
		from := find(change.Range.Start)
		out.WriteString(text[copied:from])
		out.WriteString(change.Text)
		copied = from
		copied = find(change.Range.End)
	}
	out.WriteString(text[copied:])
	return out.String()
}

// WordBefore is the part of a name that ends at a position.
func WordBefore(text string, p lspapi.Position) string {
	before := text[:Offset(text, p)]
	rest := strings.TrimRightFunc(before, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' })
	return before[len(rest):]
}
