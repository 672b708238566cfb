package files

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/textfile"
)

const (
	// pageSize leaves room under the limit of a result for notes and reminders.
	pageSize = tool.MaxResult - 8000
	maxLine  = 4000
	// maxLoneLine applies to a line that is asked for by itself.
	maxLoneLine = 50_000
)

// span is the lines, or pages, that a Read asks for.
type span struct{ offset, limit int }

// first is the number of the first one, out of total.
func (s span) first(total int) int {
	if s.offset < 0 {
		return max(1, total+s.offset+1)
	}
	return max(1, s.offset)
}

func (s span) full(count int) bool { return s.limit > 0 && count >= s.limit }

func pastTheEnd(unit string, total int) error {
	return fmt.Errorf("the offset is past the end, which is %s %d. Use a smaller one, or a negative one to count from the end", unit, total)
}

// extent names what was shown, as in "lines 3-9 of 20". A total of 0 is unknown.
func extent(unit string, first, last, total int) string {
	text := fmt.Sprintf("%ss %d-%d", unit, first, last)
	if total > 0 {
		text += fmt.Sprintf(" of %d", total)
	}
	return text
}

func continuation(detail string, last int) string {
	return fmt.Sprintf("[Shown: %s. Continue with offset %d.]\n", detail, last+1)
}

func (r reading) showText(ctx context.Context, data []byte) (shown, error) {
	text, err := textfile.Plain(data)
	if err != nil {
		return shown{}, err
	}
	return r.span.pageOf(ctx, text, true)
}

func (s span) pageOf(ctx context.Context, text []byte, numbered bool) (shown, error) {
	if len(text) == 0 {
		return shown{text: "[The file is empty.]", detail: "empty", uncut: []lineRange{{1, endOfFile}}}, nil
	}
	total := 1 + bytes.Count(text[:len(text)-1], []byte("\n"))
	return s.page(newLineReader(ctx, bytes.NewReader(text)), total, numbered)
}

// showStream goes through the whole file only when the offset counts from its end.
func (r reading) showStream(ctx context.Context, file *os.File) (shown, error) {
	start := func() (*lineReader, error) {
		text, err := textfile.NewReader(io.NewSectionReader(file, 0, math.MaxInt64))
		return newLineReader(ctx, text), err
	}
	lines, err := start()
	total := 0
	if err == nil && r.span.offset < 0 {
		if err = lines.skipTo(math.MaxInt); errors.Is(err, io.EOF) {
			total = lines.number
			lines, err = start()
		}
	}
	if err != nil {
		return shown{}, err
	}
	return r.span.page(lines, total, true)
}

func (s span) page(lines *lineReader, total int, numbered bool) (shown, error) {
	size := tool.PageSize(lines.ctx)
	first, width := s.first(total), maxLine
	if s.limit == 1 {
		width = maxLoneLine
	}
	width = min(width, size)
	var page strings.Builder
	uncut := []lineRange{{first, endOfFile}}
	last, err := first-1, lines.skipTo(first)
	for err == nil {
		var line string
		var wasCut bool
		if line, wasCut, err = lines.next(width, s.limit == 1); numbered {
			line = fmt.Sprintf("%d|%s", lines.number, line)
		}
		if err != nil || s.full(last-first+1) || page.Len() > 0 && page.Len()+len(line) > size {
			break
		}
		page.WriteString(line + "\n")
		if last++; wasCut {
			uncut[len(uncut)-1].last = last - 1
			uncut = append(uncut, lineRange{last + 1, endOfFile})
		}
	}
	detail := extent("line", first, last, total)
	switch {
	case err == nil:
		page.WriteString(continuation(detail, last))
		uncut[len(uncut)-1].last = last
	case !errors.Is(err, io.EOF):
		return shown{}, err
	case last < first:
		return shown{}, pastTheEnd("line", lines.number)
	}
	return shown{text: page.String(), detail: detail, line: first, uncut: uncut}, nil
}

// lineReader reads lines of any length in bounded memory.
type lineReader struct {
	ctx    context.Context
	text   *bufio.Reader
	number int // of the line last read
}

func newLineReader(ctx context.Context, text io.Reader) *lineReader {
	return &lineReader{ctx: ctx, text: bufio.NewReaderSize(text, 64<<10)}
}

func (l *lineReader) skipTo(number int) error {
	for l.number+1 < number {
		if _, _, err := l.read(0); err != nil {
			return err
		}
	}
	return nil
}

// next returns a line, cut with a note if it is longer than width.
func (l *lineReader) next(width int, alone bool) (line string, wasCut bool, err error) {
	start, length, err := l.read(width)
	if length <= width {
		return start, false, err
	}
	advice := "use Shell for the rest"
	if !alone {
		advice = fmt.Sprintf("Read with offset %d and limit 1 for more", l.number)
	}
	return fmt.Sprintf("%s [line cut: it has %d bytes; %s]", strings.ToValidUTF8(start, ""), length, advice), true, err
}

// read returns the first keep bytes of a line, and its length.
func (l *lineReader) read(keep int) (start string, length int, err error) {
	for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		if l.ctx.Err() != nil {
			return "", 0, l.ctx.Err()
		}
		var part []byte
		part, err = l.text.ReadSlice('\n')
		part = bytes.TrimSuffix(part, []byte("\n"))
		start += string(part[:min(len(part), keep-len(start))])
		length += len(part)
	}
	if err == nil || errors.Is(err, io.EOF) && length > 0 {
		l.number++
		return start, length, nil
	}
	return "", 0, err
}
