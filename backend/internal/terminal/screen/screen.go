// Package screen turns what programs write to a terminal into the plain text that it would show.
//
// It follows the cursor as xterm does, but keeps no colours, joins the rows of a wrapped line,
// and hands over each row that scrolls away, so that its memory is that of one page.
package screen

// Handlers receive what a screen does not keep. They are called from within its methods, and
// their arguments are valid only during the call.
type Handlers struct {
	// Text gets text that can no longer change.
	Text func([]byte)
	// Command gets the payload of each operating system command (OSC). It may call Commit.
	Command func(string)
	// Reply gets the answer to a program's question about the terminal.
	Reply func(string)
}

// Screen is one terminal's page. It is not safe for concurrent use.
type Screen struct {
	// Painted is to be set when output places text on a page that only its writer clears, as a
	// Windows console's does. Commit then leaves the cursor where it is.
	Painted bool
	// AppendOnly is to be set for output that lists other people's text, such as commit messages.
	// Until the next Commit, nothing in it can move the cursor back or erase.
	AppendOnly bool

	handlers Handlers
	main     *grid
	page     *grid // main, or the alternate page of a full-screen program
	parser   parser
	retired  []byte
}

// New makes a blank screen, which must be at least two columns wide.
func New(cols, rows int, handlers Handlers) *Screen {
	s := &Screen{handlers: handlers}
	s.main = newGrid(cols, rows, func(r *row) { s.retired = r.appendText(s.retired) })
	s.page = s.main
	return s
}

// Feed draws output, which may be cut anywhere.
func (s *Screen) Feed(output []byte) {
	s.parse(output)
	s.handOver()
}

// Resize changes the size of the page. Text already drawn is not wrapped again.
func (s *Screen) Resize(cols, rows int) {
	s.main.resize(cols, rows)
	s.page.resize(cols, rows)
	s.handOver()
}

// Live is the text on the page, which later output may still change.
func (s *Screen) Live() []byte {
	text := s.main.appendText(nil)
	if s.FullScreen() {
		text = s.page.appendText(text)
	}
	return text
}

// Commit hands over the live text as final, and starts over, whatever state a program has left.
func (s *Screen) Commit() {
	s.retired = append(s.retired, s.Live()...)
	s.handOver()
	x, y := s.main.x, s.main.y
	s.reset()
	s.parser, s.AppendOnly = parser{}, false
	if s.Painted {
		for _, r := range s.main.rows[:y] {
			r.committed = true
		}
		s.main.moveTo(x, y)
	}
}

// FullScreen tells whether a program has switched to the alternate page.
func (s *Screen) FullScreen() bool { return s.page != s.main }

// MidLine tells whether the cursor stands after some text, as it does at a prompt.
func (s *Screen) MidLine() bool { return s.page.x > 0 }

func (s *Screen) reset() {
	s.page = s.main
	s.main.reset()
}

func (s *Screen) handOver() {
	if len(s.retired) > 0 {
		s.handlers.Text(s.retired)
		s.retired = s.retired[:0]
	}
}
