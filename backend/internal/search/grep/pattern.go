package grep

import (
	"bytes"
	"errors"
	"regexp/syntax"
	"slices"

	"bottega/backend/internal/search/regex"
)

// ErrLineBreak means that a pattern which is not multiline could never match.
var ErrLineBreak = errors.New("the pattern contains a line break, and lines are matched one at a time. Set multiline to true")

// Options change how a pattern matches.
type Options struct {
	IgnoreCase bool
	// Multiline lets a match span lines.
	Multiline bool
	// DotAll lets "." match a line break.
	DotAll bool
	// Ripgrep is the program to match with, from FindRipgrep. Without one, the built-in engine does it.
	Ripgrep string
}

// Pattern is a compiled regular expression. It is safe for concurrent use.
type Pattern struct {
	*regex.Regex
	filter    filter
	multiline bool
	ripgrep   *ripgrep // nil where the built-in engine matches
}

// Compile reads a pattern in ripgrep's syntax.
func Compile(pattern string, options Options) (*Pattern, error) {
	flags := ""
	if options.IgnoreCase {
		flags += "i"
	}
	if options.DotAll {
		flags += "s"
	}
	compiled, err := regex.Compile(pattern, flags)
	if err != nil {
		return nil, err
	}
	p := &Pattern{Regex: compiled, filter: required(compiled.Tree), multiline: options.Multiline}
	if !p.multiline && p.filter.holds('\n') {
		return nil, ErrLineBreak
	}
	// ripgrep gets many files joined into one text, so it cannot tell where each begins and ends.
	if options.Ripgrep != "" && !p.multiline && !anchorsText(compiled.Tree) {
		p.ripgrep = &ripgrep{program: options.Ripgrep, pattern: "(?m" + flags + ")" + pattern}
	}
	return p, nil
}

func anchorsText(tree *syntax.Regexp) bool {
	return tree.Op == syntax.OpBeginText || tree.Op == syntax.OpEndText || slices.ContainsFunc(tree.Sub, anchorsText)
}

var lineFeed = []byte("\n")

// Spans returns the first matches in a whole text as Find does, but line by line unless the pattern is multiline.
func (p *Pattern) Spans(text []byte, limit int) (spans [][]int) {
	if p.multiline {
		return p.Find(text, limit)
	}
	p.filter.scan(text, new([]byte)).lines(text, func(start int, line []byte) bool {
		for _, span := range p.Find(line, limit-len(spans)) {
			for n := range span {
				if span[n] >= 0 {
					span[n] += start
				}
			}
			spans = append(spans, span)
		}
		return len(spans) != limit
	})
	return spans
}

// matchingLines calls found with the first and the last line of each match, counted from 0.
func (p *Pattern) matchingLines(text []byte, places candidates, found func(first, last int)) {
	line, counted := 0, 0 // line is the number at the offset counted
	report := func(start, end int) {
		line, counted = line+bytes.Count(text[counted:start], lineFeed), start
		found(line, line+bytes.Count(text[start:max(start, end-1)], lineFeed))
	}
	if !p.multiline {
		places.lines(text, func(start int, line []byte) bool {
			if p.Matches(line) {
				report(start, start)
			}
			return true
		})
		return
	}
	for _, span := range p.Find(text, -1) {
		if span[0] < len(text) || !bytes.HasSuffix(text, lineFeed) { // nothing follows the last line break
			report(span[0], span[1])
		}
	}
}
