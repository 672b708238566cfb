package screen

import "bytes"

// grid is a page of rows with a cursor.
type grid struct {
	rows []*row
	cols int
	// x equals cols after a character in the last column: the next one wraps.
	x, y           int
	savedX, savedY int
	top, bottom    int // the rows that scroll, inclusive
	noWrap         bool
	// retire, if set, is given each row that leaves the top of the page.
	retire func(*row)
}

func newGrid(cols, rows int, retire func(*row)) *grid {
	g := &grid{retire: retire}
	g.resize(cols, rows)
	return g
}

func (g *grid) resize(cols, rows int) {
	g.top, g.bottom = 0, len(g.rows)-1
	if excess := g.y + 1 - rows; excess > 0 {
		g.scrollUp(excess)
		g.y -= excess
	}
	for len(g.rows) < rows {
		g.rows = append(g.rows, &row{})
	}
	g.rows, g.cols, g.x, g.bottom = g.rows[:rows], cols, min(g.x, cols), rows-1
}

func (g *grid) reset() {
	clearRows(g.rows)
	g.x, g.y, g.savedX, g.savedY = 0, 0, 0, 0
	g.top, g.bottom, g.noWrap = 0, len(g.rows)-1, false
}

func (g *grid) row() *row { return g.rows[g.y] }

func (g *grid) column() int { return min(g.x, g.cols-1) }

func (g *grid) moveTo(x, y int) {
	g.x, g.y = max(0, min(x, g.cols-1)), max(0, min(y, len(g.rows)-1))
}

func (g *grid) save()    { g.savedX, g.savedY = g.x, g.y }
func (g *grid) restore() { g.moveTo(g.savedX, g.savedY) }

// makeRoom wraps unless width more cells fit in the row.
func (g *grid) makeRoom(width int) {
	switch {
	case g.x+width <= g.cols:
	case g.noWrap:
		g.x = g.cols - width
	default:
		g.row().wrapped = true
		g.x = 0
		g.lineFeed()
	}
}

// take moves the cursor over n cells and returns them to be written.
func (g *grid) take(n int) []rune {
	g.x += n
	return g.row().span(g.x-n, g.x)
}

func (g *grid) printASCII(text []byte) {
	for len(text) > 0 {
		g.makeRoom(1)
		cells := g.take(min(len(text), g.cols-g.x))
		for i := range cells {
			cells[i] = rune(text[i])
		}
		text = text[len(cells):]
	}
}

func (g *grid) print(c rune, width int) {
	if width == 0 {
		g.row().combine(g.x-1, c)
		return
	}
	g.makeRoom(width)
	cells := g.take(width)
	fill(cells, wideRest)
	cells[0] = c
}

// tab keeps the character where it lands on blank space, since tabs matter in source code.
func (g *grid) tab() {
	g.makeRoom(1)
	stop := min(nextTabStop(g.x), g.cols)
	if g.x < len(g.row().cells) {
		g.moveTo(stop, g.y)
		return
	}
	cells := g.take(stop - g.x)
	fill(cells, tabRest)
	cells[0] = '\t'
}

func (g *grid) lineFeed() {
	if g.y == g.bottom {
		g.scrollUp(1)
	} else if g.y < len(g.rows)-1 {
		g.y++
	}
}

func (g *grid) reverseLineFeed() {
	if g.y == g.top {
		g.insertRows(g.top, 1)
	} else if g.y > 0 {
		g.y--
	}
}

func (g *grid) scrollUp(n int) {
	if g.retire != nil && g.top == 0 {
		for _, r := range g.rows[:min(n, g.bottom+1)] {
			g.retire(r)
		}
	}
	g.deleteRows(g.top, n)
}

func (g *grid) deleteRows(y, n int) {
	for range min(n, g.bottom+1-y) {
		gone := g.rows[y]
		gone.clear()
		copy(g.rows[y:g.bottom], g.rows[y+1:])
		g.rows[g.bottom] = gone
	}
}

func (g *grid) insertRows(y, n int) {
	for range min(n, g.bottom+1-y) {
		gone := g.rows[g.bottom]
		gone.clear()
		copy(g.rows[y+1:g.bottom+1], g.rows[y:])
		g.rows[y] = gone
	}
}

// What an erase covers, seen from the cursor.
const (
	toEnd = iota
	toStart
	whole
)

func (g *grid) eraseInRow(extent int) {
	switch extent {
	case toEnd:
		g.row().truncate(g.x)
		g.row().wrapped = false
	case toStart:
		g.row().blank(0, g.column()+1)
	case whole:
		g.row().clear()
	}
}

func (g *grid) eraseInPage(extent int) {
	g.eraseInRow(extent)
	if extent == toEnd || extent == whole {
		clearRows(g.rows[g.y+1:])
	}
	if extent == toStart || extent == whole {
		clearRows(g.rows[:g.y])
	}
}

func clearRows(rows []*row) {
	for _, r := range rows {
		r.clear()
	}
}

// appendText adds the rows that are in use, as whole lines.
func (g *grid) appendText(text []byte) []byte {
	used := len(g.rows)
	for used > g.y && g.rows[used-1].empty() {
		used--
	}
	for _, r := range g.rows[:used] {
		text = r.appendText(text)
	}
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	return text
}
