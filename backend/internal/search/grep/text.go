package grep

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"unicode/utf8"

	"bottega/backend/internal/textfile"
)

const (
	// maxLoaded is the size past which a file is taken in pieces.
	maxLoaded = 16 << 20
	pieceSize = 1 << 20
	maxLine   = 64 << 20
	// sniffSize is how far a NUL marks a file as binary. It is ripgrep's first read.
	sniffSize = 64 << 10
)

// reader returns the text of files, reusing its memory from one to the next.
type reader struct {
	buffer bytes.Buffer
	// keepsCR leaves the endings of UTF-8 text as they are, for a pattern that looks for them.
	keepsCR bool
}

// pieces passes a file to use as UTF-8 with "\n" endings, in runs of whole lines, until use
// returns false. With whole set there is one run, or an error.
func (r *reader) pieces(ctx context.Context, path string, whole bool, use func(text []byte) bool) error {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a pipe
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	r.buffer.Reset()
	if err := r.load(file); err != nil {
		return err
	}
	if r.buffer.Len() <= maxLoaded {
		text, err := textfile.Plain(r.buffer.Bytes())
		if r.keepsCR && utf8.Valid(r.buffer.Bytes()) {
			text = bytes.TrimPrefix(r.buffer.Bytes(), []byte("\ufeff"))
		}
		if err == nil {
			use(text)
		}
		return err
	}
	text, err := textfile.NewReader(io.MultiReader(&r.buffer, file))
	switch {
	case err != nil:
		return err
	case whole:
		return fmt.Errorf("over %d MB, the limit of a multiline search", maxLoaded>>20)
	}
	return stream(ctx, bufio.NewReader(text), use)
}

// load reads up to a byte past maxLoaded, but only the start of a binary file.
func (r *reader) load(file io.Reader) error {
	size, err := r.buffer.ReadFrom(io.LimitReader(file, sniffSize))
	if head := r.buffer.Bytes(); bytes.IndexByte(head, 0) >= 0 { // unless it is UTF-16
		if text, err := textfile.Plain(head); err != nil || bytes.IndexByte(text, 0) >= 0 {
			return textfile.ErrBinary
		}
	}
	if err == nil && size == sniffSize {
		_, err = r.buffer.ReadFrom(io.LimitReader(file, maxLoaded+1-sniffSize))
	}
	return err
}

func stream(ctx context.Context, text *bufio.Reader, use func([]byte) bool) error {
	var piece []byte
	for ctx.Err() == nil {
		part, err := text.ReadSlice('\n')
		piece = append(piece, part...)
		switch {
		case errors.Is(err, io.EOF):
			use(piece)
			return nil
		case len(piece) > maxLine:
			return fmt.Errorf("has a line of over %d MB", maxLine>>20)
		case errors.Is(err, bufio.ErrBufferFull):
		case err != nil:
			return err
		case len(piece) >= pieceSize:
			if !use(piece) {
				return nil
			}
			piece = piece[:0]
		}
	}
	return ctx.Err()
}

// Lines passes a file's lines, numbered as in a Match, to use until it returns false.
func Lines(ctx context.Context, path string, use func(number int, line []byte) bool) error {
	number := 0
	return new(reader).pieces(ctx, path, false, func(text []byte) bool {
		for line := range bytes.Lines(text) {
			if number++; !use(number, bytes.TrimSuffix(line, lineFeed)) {
				return false
			}
		}
		return true
	})
}
