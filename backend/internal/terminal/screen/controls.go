package screen

import (
	"bytes"
	"fmt"
)

// maxParameter is beyond any screen, and keeps arithmetic and repeats small.
const maxParameter = 9999

func (s *Screen) control(b byte) {
	g := s.page
	if s.AppendOnly && (b == '\r' || b == '\b') {
		return
	}
	switch b {
	case '\n', '\v', '\f':
		if s.AppendOnly {
			g.x = 0
		}
		g.lineFeed()
	case '\r':
		g.x = 0
	case '\b':
		g.moveTo(g.column()-1, g.y)
	case '\t':
		g.tab()
	case escape:
		s.parser.state, s.parser.sequence = inEscape, s.parser.sequence[:0]
	case cancel, substitute:
		s.parser.state = inText
	}
}

func (s *Screen) escape(b byte) {
	g, next := s.page, inText
	if s.AppendOnly && (b == '8' || b == 'M' || b == 'c') {
		s.parser.state = next
		return
	}
	switch b {
	case '[':
		next = inSequence
	case ']':
		next = inCommand
	case 'P', 'X', '^', '_', 'k':
		next = inString
	case '7':
		g.save()
	case '8':
		g.restore()
	case 'D':
		g.lineFeed()
	case 'E':
		g.x = 0
		g.lineFeed()
	case 'M':
		g.reverseLineFeed()
	case 'c':
		s.reset()
	default:
		if b < '0' {
			next = inCharset
		}
	}
	s.parser.state = next
}

// sequence carries out a control sequence (CSI). Those that change no text are ignored.
func (s *Screen) sequence(body []byte, final byte) {
	if final == 'm' {
		return
	}
	body, private := bytes.CutPrefix(body, []byte("?"))
	params, ok := parameters(body)
	switch {
	case !ok:
	case s.AppendOnly && !private:
		s.answer(final, params[0])
	case s.AppendOnly:
	case !private:
		s.move(final, params)
		s.edit(final, params)
		s.answer(final, params[0])
	case final == 'h' || final == 'l':
		for _, mode := range params {
			s.setMode(mode, final == 'h')
		}
	}
}

// parameters returns at least two numbers, with 0 for one that is left out.
func parameters(body []byte) (params []int, ok bool) {
	params = make([]int, 1, 2)
	for _, b := range body {
		switch last := len(params) - 1; {
		case b == ';':
			params = append(params, 0)
		case b >= '0' && b <= '9':
			params[last] = min(params[last]*10+int(b-'0'), maxParameter)
		default:
			return nil, false
		}
	}
	return params[:max(len(params), 2)], true
}

func (s *Screen) move(final byte, params []int) {
	g, n := s.page, max(params[0], 1)
	switch final {
	case 'A':
		g.moveTo(g.x, g.y-n)
	case 'B', 'e':
		g.moveTo(g.x, g.y+n)
	case 'C', 'a':
		g.moveTo(g.x+n, g.y)
	case 'D':
		g.moveTo(g.column()-n, g.y)
	case 'E':
		g.moveTo(0, g.y+n)
	case 'F':
		g.moveTo(0, g.y-n)
	case 'G', '`':
		g.moveTo(n-1, g.y)
	case 'd':
		g.moveTo(g.x, n-1)
	case 'H', 'f':
		g.moveTo(params[1]-1, n-1)
	case 's':
		g.save()
	case 'u':
		g.restore()
	case 'r':
		bottom := params[1]
		if bottom == 0 || bottom > len(g.rows) {
			bottom = len(g.rows)
		}
		if n < bottom {
			g.top, g.bottom = n-1, bottom-1
			g.moveTo(0, 0)
		}
	}
}

func (s *Screen) edit(final byte, params []int) {
	g, n := s.page, max(params[0], 1)
	switch final {
	case 'J':
		g.eraseInPage(params[0])
	case 'K':
		g.eraseInRow(params[0])
	case 'X':
		g.row().blank(g.column(), g.column()+n)
	case '@':
		g.row().insert(g.column(), min(n, g.cols), g.cols)
	case 'P':
		g.row().remove(g.column(), n)
	case 'L':
		g.insertRows(max(g.y, g.top), n)
	case 'M':
		g.deleteRows(max(g.y, g.top), n)
	case 'S':
		g.scrollUp(n)
	case 'T':
		g.insertRows(g.top, n)
	case 'b':
		for i := 0; i < min(n, g.cols) && s.parser.last != 0; i++ {
			s.print(s.parser.last)
		}
	}
}

// answer replies to the two questions that programs wait on.
func (s *Screen) answer(final byte, question int) {
	const identity, cursorPosition = 0, 6
	switch {
	case final == 'c' && question == identity:
		s.handlers.Reply("\x1b[?1;2c")
	case final == 'n' && question == cursorPosition:
		s.handlers.Reply(fmt.Sprintf("\x1b[%d;%dR", s.page.y+1, s.page.column()+1))
	}
}

func (s *Screen) setMode(mode int, on bool) {
	switch mode {
	case 7:
		s.page.noWrap = !on
	case 47, 1047, 1049:
		s.page = s.main
		if on {
			s.page = newGrid(s.main.cols, len(s.main.rows), nil)
		}
	}
}
