// Package chunk cuts a file into passages that follow its definitions. It has no grammars: it goes
// by indentation and by the ways in which languages begin a definition.
package chunk

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Sizes are in bytes, less indentation.
const (
	// minSize keeps a run of one-line definitions together.
	minSize = 240
	// minBeforeNested keeps a small definition with those inside it.
	minBeforeNested = 500
	maxSize         = 1400
)

// Chunk is a run of whole lines.
type Chunk struct {
	// Start and End count from 1, and include End.
	Start, End int
	Text       string
	// Defines lists what the chunk defines, and Within the definitions around that.
	Defines []Definition
	Within  []string
}

// Definition is a name that a line gives to something.
type Definition struct {
	Name string
	// Minor is set for a variable, a heading or the like, as opposed to a function or a type.
	Minor bool
}

type line struct {
	text       string // without indentation
	at, end    int
	indent     int
	before     int // the size of all earlier lines
	definition Definition
	owner      string
	// opens is the line whose definition begins here, with its comments; or 0.
	opens int
}

// Split cuts a text with "\n" endings.
func Split(name, text string) (chunks []Chunk) {
	lines := readLines(text, styleOf(path.Ext(name)))
	var scopes []*line
	for start := 0; start < len(lines); {
		if lines[start].text == "" {
			start++
			continue
		}
		end := findEnd(lines, start)
		last := end - 1
		for lines[last].text == "" {
			last--
		}
		chunk := Chunk{Start: start + 1, End: last + 1, Text: text[lines[start].at:lines[last].end]}
		scopes = chunk.describe(lines[start:end], scopes)
		chunks, start = append(chunks, chunk), end
	}
	return chunks
}

func readLines(text string, style style) []line {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	at, size, fenced := 0, 0, false
	for whole := range strings.Lines(text) {
		bare := strings.TrimLeft(whole, " \t")
		margin := whole[:len(whole)-len(bare)]
		l := line{text: strings.TrimRight(bare, " \t\r\n"), at: at, end: at + len(strings.TrimSuffix(whole, "\n")), before: size}
		l.indent = len(margin) + 3*strings.Count(margin, "\t")
		if !fenced {
			l.definition, l.owner = style.defined(l.text, l.indent)
		}
		if style.fence != "" && strings.Count(l.text, style.fence)%2 == 1 {
			fenced = !fenced
		}
		lines = append(lines, l)
		if first := len(lines) - 1; l.definition.Name != "" {
			for style.comments && first > 0 && introduces(lines[first-1].text) && lines[first-1].definition.Name == "" {
				first--
			}
			lines[first].opens = len(lines)
		}
		at, size = at+len(whole), size+len(l.text)+1
	}
	return lines
}

// introduces reports whether a line is a comment or an annotation, which belongs to what follows.
func introduces(text string) bool {
	return text != "" && (strings.IndexByte("/*#@[;%", text[0]) >= 0 && !strings.HasPrefix(text, "#define") || strings.HasPrefix(text, "--") || strings.HasPrefix(text, "template"))
}

// findEnd finds the line at which the next chunk begins.
func findEnd(lines []line, start int) int {
	depth, best, bestCost := lines[start].indent, 0, 0
	for n := start + 1; n < len(lines); n++ {
		l, size := &lines[n], lines[n].before-lines[start].before
		if l.opens != 0 && (size >= minBeforeNested || size >= minSize && lines[l.opens-1].indent <= depth) {
			return n
		}
		if size > maxSize {
			return cmp.Or(best, n)
		}
		if cost := breakCost(&lines[n-1], l); l.text != "" && size >= maxSize/3 && (best == 0 || cost <= bestCost) {
			best, bestCost = n, cost
		}
	}
	return len(lines)
}

// breakCost is least between paragraphs that are little indented.
func breakCost(above, below *line) int {
	cost := below.indent
	if above.text != "" {
		cost += 8
	}
	if introduces(above.text) {
		cost += 8
	}
	if below.text != "" && strings.IndexByte("})]", below.text[0]) >= 0 || below.text == "end" {
		cost += 24
	}
	return cost
}

// describe names the chunk's definitions. scopes are those still open before it; it returns those open after.
func (c *Chunk) describe(lines []line, scopes []*line) []*line {
	within := func(name string) {
		if name != "" && !slices.Contains(c.Within, name) && !slices.Contains(c.Defines, Definition{Name: name}) {
			c.Within = append(c.Within, name)
		}
	}
	for n := range lines {
		l := &lines[n]
		if l.text == "" || l.definition.Name == "" && (introduces(l.text) || strings.IndexByte("{})]", l.text[0]) >= 0 || strings.HasSuffix(l.text, ":") && !strings.Contains(l.text, " ")) {
			continue // brackets and labels sit at the depth of their definition
		}
		for len(scopes) > 0 && scopes[len(scopes)-1].indent >= l.indent {
			scopes = scopes[:len(scopes)-1]
		}
		for _, scope := range scopes {
			within(scope.owner)
			within(scope.definition.Name)
		}
		if l.definition.Name != "" {
			within(l.owner)
			c.Defines, scopes = append(c.Defines, l.definition), append(scopes, l)
		}
	}
	return scopes
}
