package grep

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLiterals bounds the passes over a text, since each literal takes one.
const maxLiterals = 32

// filter is a set of literals, one of which every match contains. Looking for them is many
// times faster than running the expression. An empty filter rules nothing out.
type filter struct {
	literals [][]byte
	fold     bool // ASCII letters match in either case
}

// strength is the length of the shortest literal.
func (f filter) strength() int {
	if len(f.literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(f.literals, func(a, b []byte) int { return len(a) - len(b) }))
}

// holds reports whether every match must have this character.
func (f filter) holds(character byte) bool {
	return len(f.literals) > 0 && !slices.ContainsFunc(f.literals, func(l []byte) bool { return bytes.IndexByte(l, character) < 0 })
}

func required(tree *syntax.Regexp) (f filter) {
	switch tree.Op {
	case syntax.OpLiteral:
		return literal(string(tree.Rune), tree.Flags&syntax.FoldCase != 0)
	case syntax.OpCapture, syntax.OpPlus:
		return required(tree.Sub[0])
	case syntax.OpRepeat:
		if tree.Min > 0 {
			return required(tree.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if other := required(part); other.strength() > f.strength() {
				f = other
			}
		}
	case syntax.OpAlternate:
		for _, branch := range tree.Sub {
			other := required(branch)
			f = filter{append(f.literals, other.literals...), f.fold || other.fold}
			if other.strength() == 0 || len(f.literals) > maxLiterals {
				return filter{}
			}
		}
	}
	return f
}

// literal keeps, of text that ignores case, the longest part whose case is ASCII's.
func literal(text string, fold bool) (f filter) {
	parts := strings.FieldsFunc(text, func(r rune) bool { return fold && r >= utf8.RuneSelf && unicode.SimpleFold(r) != r })
	for _, part := range parts {
		if len(part) > f.strength() {
			f = filter{[][]byte{[]byte(part)}, fold}
		}
	}
	return f
}

// candidates steps through the places in one text where a filter's literals stand.
type candidates struct {
	text     []byte
	literals [][]byte
	upcoming []int // of each literal
}

func (f filter) scan(text []byte, scratch *[]byte) candidates {
	c := candidates{text: text, literals: f.literals}
	if f.fold {
		// The Kelvin sign and the long s are the only other characters that fold to ASCII.
		if bytes.ContainsRune(text, '\u212a') || bytes.ContainsRune(text, '\u017f') {
			return candidates{}
		}
		*scratch = lowerASCII((*scratch)[:0], text)
		c.text, c.literals = *scratch, nil
		for _, l := range f.literals {
			c.literals = append(c.literals, lowerASCII(nil, l))
		}
	}
	c.upcoming = slices.Repeat([]int{-1}, len(c.literals))
	return c
}

// next returns the first place from at on where a match may lie, or one at or past the text's end.
func (c candidates) next(at int) int {
	if len(c.literals) == 0 || at >= len(c.text) {
		return at
	}
	for i, l := range c.literals {
		if c.upcoming[i] < at {
			before, _, _ := bytes.Cut(c.text[at:], l)
			c.upcoming[i] = at + len(before)
		}
	}
	return slices.Min(c.upcoming)
}

// lines passes each line of text where a match may lie to use, with its offset, until use returns false.
func (c candidates) lines(text []byte, use func(start int, line []byte) bool) {
	for at := c.next(0); at < len(text); at = c.next(at) {
		start := bytes.LastIndexByte(text[:at], '\n') + 1
		line, _, _ := bytes.Cut(text[start:], lineFeed)
		if at = start + len(line) + 1; !use(start, line) {
			return
		}
	}
}

// lowerASCII keeps every offset, which bytes.ToLower does not.
func lowerASCII(into, text []byte) []byte {
	into = append(into, text...)
	for i, b := range into {
		var shift byte
		if b-'A' <= 'Z'-'A' {
			shift = 'a' - 'A'
		}
		into[i] = b + shift
	}
	return into
}
