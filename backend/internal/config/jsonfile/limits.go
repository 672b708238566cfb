package jsonfile

import "bytes"

// The parser recurses and keeps a node for each value, so a file that a project brings could otherwise take gigabytes.
const (
	maxValues = 100_000
	maxDepth  = 64
)

// checkLimits comes before the text is parsed.
func (d Document) checkLimits() error {
	text, depth, values := d.text, 0, 0
	for at := 0; at < len(text); at++ {
		switch rest := text[at:]; {
		case rest[0] == '[' || rest[0] == '{':
			if depth++; depth > maxDepth {
				return d.problemAt(at, "lists and objects are nested more than %d deep", maxDepth)
			}
			values++
		case rest[0] == ',':
			if values++; values > maxValues {
				return d.problemAt(at, "the file has more than %d values", maxValues)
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
	return nil
}
