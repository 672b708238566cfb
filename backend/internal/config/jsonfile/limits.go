package jsonfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// The parser recurses and keeps a node for each value, so a file that a project brings could otherwise take gigabytes.
const (
	maxSize  = 1 << 20
	maxDepth = 64
)

func (f File) readLimited() ([]byte, error) {
	file, err := os.Open(string(f))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s is over the limit of %d MB", f, maxSize>>20)
	}
	return data, err
}

// tooDeep gives the offset at which lists and objects nest past the limit, or -1.
func tooDeep(text []byte) int {
	depth := 0
	for at := 0; at < len(text); at++ {
		switch rest := text[at:]; {
		case rest[0] == '[' || rest[0] == '{':
			if depth++; depth > maxDepth {
				return at
			}
		case rest[0] == ']' || rest[0] == '}':
			depth--
		case rest[0] == '"':
			for at++; at < len(text) && text[at] != '"'; at++ {
				if text[at] == '\\' {
					at++
				}
			}
		case bytes.HasPrefix(rest, []byte("//")):
			comment, _, _ := bytes.Cut(rest, []byte("\n"))
			at += len(comment)
		case bytes.HasPrefix(rest, []byte("/*")):
			comment, _, _ := bytes.Cut(rest[2:], []byte("*/"))
			at += len(comment) + 3
		}
	}
	return -1
}
