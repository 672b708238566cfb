package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/transform"
)

// headSize is how much of a stream decides its encoding.
const headSize = 64 << 10

// Plain returns what File.Text would, without building lines. Data that is already UTF-8 with
// "\n" endings is not copied.
func Plain(data []byte) ([]byte, error) {
	set, err := detect(data)
	if err != nil {
		return nil, err
	}
	text := set.decode(data[len(set.bom):])
	if bytes.IndexByte(text, '\r') < 0 {
		return text, nil
	}
	text, _, err = transform.Bytes(endingsOf(text), text)
	return text, err
}

// NewReader is Plain for a file too large to hold. It judges the encoding by the start alone.
func NewReader(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, headSize)
	head, err := buffered.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	set, err := detect(head)
	if err != nil {
		return nil, err
	}
	endings := endingsOf(set.decode(head))
	if _, err := buffered.Discard(len(set.bom)); err != nil {
		return nil, err
	}
	return transform.NewReader(buffered, transform.Chain(set.encoding.NewDecoder(), endings)), nil
}

// lineFeeds turns the endings of UTF-8 text into "\n".
type lineFeeds struct {
	transform.NopResetter
	loneCR byte // what a "\r" with no "\n" after it becomes
}

func endingsOf(text []byte) lineFeeds {
	if bytes.IndexByte(text, '\n') < 0 {
		return lineFeeds{loneCR: '\n'}
	}
	return lineFeeds{loneCR: '\r'}
}

func (l lineFeeds) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		rest := src[read:]
		if written == len(dst) {
			return written, read, transform.ErrShortDst
		}
		switch {
		case rest[0] != '\r':
			run, _, _ := bytes.Cut(rest, []byte{'\r'})
			copied := copy(dst[written:], run)
			written, read = written+copied, read+copied
		case len(rest) == 1 && !atEOF:
			return written, read, transform.ErrShortSrc
		case len(rest) > 1 && rest[1] == '\n':
			read++
		default:
			dst[written] = l.loneCR
			written, read = written+1, read+1
		}
	}
	return written, read, nil
}
