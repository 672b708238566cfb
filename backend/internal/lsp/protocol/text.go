package protocol

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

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
	rest := strings.TrimRightFunc(before, inName)
	return before[len(rest):]
}

func inName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '$' }

// WordColumn is the column at which a line first has a name as a whole word, or 0. Of a name such as pay.Charge it is that of the last part.
func WordColumn(line, name string) int {
	for from := 0; from < len(line); from++ {
		at := strings.Index(line[from:], name)
		if at < 0 {
			break
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(line[:from])
		after, _ := utf8.DecodeRuneInString(line[from+len(name):])
		if !inName(before) && !inName(after) {
			return 1 + len(utf16.Encode([]rune(line[:from]+strings.TrimRightFunc(name, inName))))
		}
	}
	return 0
}
