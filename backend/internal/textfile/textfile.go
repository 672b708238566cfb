// Package textfile reads bytes as lines of text and changes some of those lines, keeping every
// other byte: the encoding, the byte order mark, each line's ending and a missing last newline.
package textfile

import (
	"bytes"
	"errors"
	"strings"
)

// ErrBinary means that the data is not text in any known encoding.
var ErrBinary = errors.New("the file is binary, not text")

// Line is one line of a file.
type Line struct {
	// Text is UTF-8 and has no ending. A byte that cannot be decoded shows as U+FFFD.
	Text string
	// Ending is "\n", "\r\n", "\r", or "" on a last line that has none.
	// A lone "\r" ends a line only in a file with no "\n" at all.
	Ending string
	// Raw is the line's bytes in the file, ending included.
	Raw []byte
}

// File is decoded text. BOM followed by the Raw of every line is exactly the input.
type File struct {
	// Encoding is a name to show, such as "UTF-8 with BOM" or "Shift_JIS".
	Encoding string
	BOM      []byte
	Lines    []Line
	// UsualEnding, if set, is for new lines in a file that has no ending to follow.
	UsualEnding string

	charset charset
}

// Decode splits data into lines. The result shares memory with data.
func Decode(data []byte) (*File, error) {
	set, err := detect(data)
	if err != nil {
		return nil, err
	}
	return decodeIn(data, set), nil
}

func decodeIn(data []byte, set charset) *File {
	bom, raw := data[:len(set.bom):len(set.bom)], data[len(set.bom):]
	return &File{Encoding: set.name, BOM: bom, Lines: split(raw, set), charset: set}
}

// split walks the raw and the decoded text side by side: both have the same line breaks.
func split(raw []byte, set charset) []Line {
	text := string(set.decode(raw))
	separator := lineBreak(strings.Contains(text, "\n"))
	rawSeparator, _ := set.encode(separator) // every encoding has ASCII
	lines := make([]Line, 0, strings.Count(text, separator)+1)
	for text != "" {
		body, rest, ended := strings.Cut(text, separator)
		line := Line{Text: body, Raw: raw}
		if ended {
			end := alignedIndex(raw, rawSeparator) + len(rawSeparator)
			line.Ending, line.Raw, raw = separator, raw[:end:end], raw[end:]
			if trimmed, crlf := strings.CutSuffix(body, "\r"); crlf {
				line.Text, line.Ending = trimmed, "\r\n"
			}
		}
		lines, text = append(lines, line), rest
	}
	return lines
}

func lineBreak(hasLineFeed bool) string {
	if hasLineFeed {
		return "\n"
	}
	return "\r"
}

// alignedIndex finds a code unit in raw, skipping bytes that straddle two others.
func alignedIndex(raw, unit []byte) int {
	at := bytes.Index(raw, unit)
	for at%len(unit) != 0 {
		at += 1 + bytes.Index(raw[at+1:], unit)
	}
	return at
}

// Text is the whole file, with "\n" for each ending.
func (f *File) Text() string {
	var text strings.Builder
	text.Grow(f.size())
	for _, line := range f.Lines {
		text.WriteString(line.Text)
		if line.Ending != "" {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

func (f *File) size() int {
	size := len(f.BOM)
	for _, line := range f.Lines {
		size += len(line.Raw)
	}
	return size
}
