package screen

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	tabWidth = 8
	// maxMarks bounds the bytes of combining characters on one cell.
	maxMarks = 32
)

// Cells that the character to their left reaches into.
const (
	wideRest rune = -1 - iota
	tabRest
)

// row is one line of the screen. Cells past its end are blank.
type row struct {
	cells []rune
	marks map[int]string // combining characters, by column
	// wrapped is set when the text ran over the margin and goes on in the next row.
	wrapped bool
	// committed is set when the row's text has been handed over, and so it is no blank line.
	committed bool
}

func (r *row) clear() {
	*r = row{cells: r.cells[:0]}
}

func (r *row) empty() bool {
	return !slices.ContainsFunc(r.cells, func(c rune) bool { return c != ' ' })
}

// span returns the cells from x to end, ready to be overwritten.
func (r *row) span(x, end int) []rune {
	for len(r.cells) < x {
		r.cells = append(r.cells, ' ')
	}
	r.splitWide(x)
	r.splitWide(end)
	if len(r.cells) < end {
		r.cells = slices.Grow(r.cells, end-len(r.cells))[:end]
	}
	for i := x; r.marks != nil && i < end; i++ {
		delete(r.marks, i)
	}
	return r.cells[x:end]
}

// splitWide blanks a wide character that straddles the left edge of column x.
func (r *row) splitWide(x int) {
	if x > 0 && x < len(r.cells) && r.cells[x] == wideRest {
		r.cells[x-1], r.cells[x] = ' ', ' '
	}
}

func (r *row) blank(x, end int) {
	if end >= len(r.cells) {
		r.truncate(x)
		return
	}
	fill(r.span(x, end), ' ')
}

func (r *row) truncate(x int) {
	if x < len(r.cells) {
		r.span(x, len(r.cells))
		r.cells = r.cells[:x]
	}
}

func (r *row) insert(x, n, cols int) {
	if x < len(r.cells) {
		r.splitWide(x)
		r.cells, r.marks = slices.Insert(r.cells, x, slices.Repeat([]rune{' '}, n)...), nil
		r.truncate(cols)
	}
}

func (r *row) remove(x, n int) {
	if end := min(x+n, len(r.cells)); x < end {
		r.span(x, end)
		r.cells, r.marks = slices.Delete(r.cells, x, end), nil
	}
}

// combine adds a character of no width to the cell at x.
func (r *row) combine(x int, mark rune) {
	if x < 0 || x >= len(r.cells) || len(r.marks[x]) >= maxMarks {
		return
	}
	if r.marks == nil {
		r.marks = map[int]string{}
	}
	r.marks[x] += string(mark)
}

// appendText adds the row's text, and a line ending unless the line goes on.
func (r *row) appendText(text []byte) []byte {
	if r.committed && r.empty() {
		return text
	}
	start := len(text)
	for x := 0; x < len(r.cells); x++ {
		switch c := r.cells[x]; {
		case c >= utf8.RuneSelf:
			text = utf8.AppendRune(text, c)
		case c >= ' ':
			text = append(text, byte(c))
		case c == '\t' && r.wholeTab(x):
			text = append(text, '\t')
			x = r.tabEnd(x) - 1
		case c != wideRest:
			text = append(text, ' ')
		}
		if r.marks != nil {
			text = append(text, r.marks[x]...)
		}
	}
	if r.wrapped {
		return text
	}
	return append(text[:start+len(bytes.TrimRight(text[start:], " "))], '\n')
}

func (r *row) tabEnd(x int) int { return min(nextTabStop(x), len(r.cells)) }

// wholeTab tells whether nothing has been drawn over the tab at x.
func (r *row) wholeTab(x int) bool {
	return !slices.ContainsFunc(r.cells[x+1:r.tabEnd(x)], func(c rune) bool { return c != tabRest })
}

func nextTabStop(x int) int { return (x/tabWidth + 1) * tabWidth }

func fill(cells []rune, c rune) {
	for i := range cells {
		cells[i] = c
	}
}
