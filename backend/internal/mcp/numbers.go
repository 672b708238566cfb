package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"
)

// The SDK reads a structured result's numbers as floats, which changes the last digits of a long id.
// So such a number passes through it as a string with a mark.
const numberMark = "bottega-number:"

// jsonToken matches a string or a number. Its group is a whole number that a float may not hold.
var jsonToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(-?\d{16,})[,\]}\s]|[-+.\deE]+`)
})

// markNumbers takes a line that has a whole message.
func markNumbers(line []byte) []byte {
	if !bytes.Contains(line, []byte(`"structuredContent"`)) || !hasLongDigits(line) {
		return line
	}
	var marked []byte
	copied := 0
	for _, token := range jsonToken().FindAllSubmatchIndex(line, -1) {
		if start, end := token[2], token[3]; start >= 0 {
			marked = append(append(marked, line[copied:start]...), `"`+numberMark+string(line[start:end])+`"`...)
			copied = end
		}
	}
	return append(marked, line[copied:]...)
}

func hasLongDigits(line []byte) bool {
	run := 0
	for _, b := range line {
		if run++; b < '0' || b > '9' {
			run = 0
		} else if run == 16 {
			return true
		}
	}
	return false
}

// unmarkNumbers changes a decoded value in place.
func unmarkNumbers(value any) any {
	switch v := value.(type) {
	case string:
		if digits, marked := strings.CutPrefix(v, numberMark); marked && digits != "" && strings.Trim(digits, "-0123456789") == "" && json.Valid([]byte(digits)) {
			return json.Number(digits)
		}
	case []any:
		for n := range v {
			v[n] = unmarkNumbers(v[n])
		}
	case map[string]any:
		for name := range v {
			v[name] = unmarkNumbers(v[name])
		}
	}
	return value
}

// markedBody is the body of a response, with adapt applied to each line.
type markedBody struct {
	io.Closer
	lines  *bufio.Reader
	unread []byte
	err    error
}

func newMarkedBody(body io.ReadCloser) *markedBody {
	return &markedBody{Closer: body, lines: bufio.NewReader(body)}
}

func (b *markedBody) Read(into []byte) (int, error) {
	if len(b.unread) == 0 && b.err == nil {
		var line, part []byte
		for b.err = bufio.ErrBufferFull; errors.Is(b.err, bufio.ErrBufferFull); line = append(line, part...) {
			if part, b.err = b.lines.ReadSlice('\n'); len(line) > maxMessage {
				b.err = errTooLong
			}
		}
		b.unread = adapt(line)
	}
	if len(b.unread) == 0 {
		return 0, b.err
	}
	n := copy(into, b.unread)
	b.unread = b.unread[n:]
	return n, nil
}
