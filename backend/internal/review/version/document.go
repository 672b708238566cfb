package version

import (
	"path"
	"strings"

	"bottega/backend/internal/linediff"
	"bottega/backend/internal/notebook"
	"bottega/backend/internal/textfile"
)

// maxSplitSize is the largest file that is compared piece by piece. A larger one changes as a whole.
const maxSplitSize = 16 << 20

// document is a content cut into pieces that can be exchanged with those of another:
// the raw lines of a text, or the cells of a notebook and then what surrounds them.
type document struct {
	pieces []string
	// glue is a text's byte order mark, or what stands between a notebook's cells.
	glue string

	text     *textfile.File
	notebook *notebook.Notebook
}

// split cuts all of states in the same way, or returns nil if that cannot be done.
func (c *Contents) split(states ...State) []*document {
	if c.isNotebook() {
		if notebooks := all(states, c.notebook); notebooks != nil {
			return withCommonSeparator(notebooks)
		}
	}
	texts := all(states, c.text)
	for _, text := range texts {
		if text.glue != texts[0].glue || text.wideEncoding() != texts[0].wideEncoding() {
			return nil
		}
	}
	return texts
}

func all(states []State, parse func(State) *document) []*document {
	documents := make([]*document, len(states))
	for n, state := range states {
		if documents[n] = parse(state); documents[n] == nil {
			return nil
		}
	}
	return documents
}

func (c *Contents) parsed(cache map[string]*document, state State, parse func([]byte) *document) *document {
	if state.Kind != File || state.Size > maxSplitSize {
		return nil
	}
	found, known := cache[state.Hash]
	if !known {
		found = parse(c.Data(state))
		cache[state.Hash] = found
	}
	return found
}

func (c *Contents) text(state State) *document { return c.parsed(c.texts, state, parseText) }

func parseText(data []byte) *document {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil
	}
	lines, rest := make([]string, len(text.Lines)), string(data[len(text.BOM):])
	for n, line := range text.Lines {
		lines[n], rest = rest[:len(line.Raw)], rest[len(line.Raw):]
	}
	return &document{pieces: lines, glue: string(text.BOM), text: text}
}

// wideEncoding names an encoding whose lines cannot stand among those of any other.
func (d *document) wideEncoding() string {
	if name := d.text.Encoding; strings.HasPrefix(name, "UTF-16") || strings.HasPrefix(name, "UTF-32") {
		return name
	}
	return ""
}

func (d *document) join(pieces []string) []byte {
	if d.notebook != nil {
		return joinCells(pieces, d.glue)
	}
	return []byte(d.glue + strings.Join(pieces, ""))
}

func (d *document) diff(after *document) []linediff.Change {
	if d.notebook != nil {
		return diffCells(d, after)
	}
	return linediff.Diff(d.pieces, after.pieces)
}

// unterminated reports whether the last line has no ending.
func (d *document) unterminated() bool {
	return d.text != nil && len(d.pieces) > 0 && d.text.Lines[len(d.pieces)-1].Ending == ""
}

func (c *Contents) isNotebook() bool { return strings.EqualFold(path.Ext(c.path), ".ipynb") }
