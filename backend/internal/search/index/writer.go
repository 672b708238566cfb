package index

import (
	"context"
	"path"
	"strings"
	"time"

	"bottega/backend/internal/search/chunk"
	"bottega/backend/internal/search/embed"
	"bottega/backend/internal/search/segment"
	"bottega/backend/internal/search/words"
)

const (
	// maxIndexed is how much counts of a chunk with very long lines.
	maxIndexed = 6000
	// maxSent keeps a text within the context window of a small model at an endpoint.
	maxSent    = 1500
	embedBatch = 64
	// writeEvery bounds what an interruption loses, and how late the first results come.
	writeEvery = 3 * time.Second
)

// writer turns files into segments.
type writer struct {
	model    embed.Model
	dir      string
	splitter words.Splitter
	builder  segment.Builder
	// texts wait for their vectors.
	texts   []string
	written time.Time

	terms         []words.Term
	embeddingText embeddingText
}

func (w *writer) add(ctx context.Context, name string, key segment.Key, text string) error {
	w.builder.AddFile(key, traitsOf(text))
	place := path.Base(path.Dir(name)) + " " + strings.TrimSuffix(path.Base(name), path.Ext(name))
	for _, piece := range chunk.Split(name, text) {
		w.addChunk(name, place, piece)
		if len(w.texts) == embedBatch {
			if err := w.embed(ctx); err != nil {
				return err
			}
		}
	}
	if w.builder.Chunks() >= segment.Full || time.Since(w.written) > writeEvery {
		return w.write(ctx)
	}
	return nil
}

// addChunk counts a chunk's place and names along with its text.
func (w *writer) addChunk(name, place string, piece chunk.Chunk) {
	names, text := encodeNames(piece), piece.Text[:min(len(piece.Text), maxIndexed)]
	w.terms = w.terms[:0]
	w.embeddingText.reset()
	length := 0
	for _, part := range [...]string{place, names, text} {
		for identifier := range w.splitter.Identifiers(part) {
			for _, word := range identifier.Words {
				if !word.Filler {
					w.terms, length = append(w.terms, word.Term), length+1
					w.embeddingText.add(word)
				}
			}
			if identifier.Whole != 0 {
				w.terms = append(w.terms, identifier.Whole)
			}
		}
	}
	for _, definition := range piece.Defines {
		w.terms = append(w.terms, words.Symbol(definition.Name))
	}
	w.builder.AddChunk(piece.Start, piece.End, length, names, w.terms)
	switch {
	case w.model == nil:
	case w.model.ReadsOrder():
		w.texts = append(w.texts, strings.ToValidUTF8(name+"\n"+text[:min(len(text), maxSent)], ""))
	default:
		w.texts = append(w.texts, string(w.embeddingText.text))
	}
}

func (w *writer) embed(ctx context.Context) error {
	if len(w.texts) == 0 {
		return nil
	}
	vectors, err := w.model.Embed(ctx, w.texts)
	if err != nil {
		return modelError{err}
	}
	for _, vector := range vectors {
		w.builder.AddVector(vector)
	}
	w.texts = w.texts[:0]
	return nil
}

func (w *writer) write(ctx context.Context) error {
	if err := w.embed(ctx); err != nil {
		return err
	}
	w.written = time.Now()
	return w.builder.Write(w.dir)
}

// embeddingText prepares a text for a static model: plain words, with none repeated so often that it dominates.
type embeddingText struct {
	text   []byte
	counts map[words.Term]uint16
}

func (g *embeddingText) reset() {
	if g.text = g.text[:0]; g.counts == nil {
		g.counts = map[words.Term]uint16{}
	}
	clear(g.counts)
}

func (g *embeddingText) add(word words.Word) {
	count := g.counts[word.Term] + 1
	if g.counts[word.Term] = count; count&(count-1) == 0 { // the first, second, fourth and so on
		g.text = append(append(g.text, word.Text...), ' ')
	}
}

// Names are stored with spaces between, each after a mark for its kind.
const (
	majorMark  = '+'
	minorMark  = '-'
	withinMark = '<'
)

func encodeNames(piece chunk.Chunk) string {
	var names []byte
	add := func(mark byte, name string) {
		names = append(append(append(names, mark), name[:min(len(name), 200)]...), ' ')
	}
	for _, name := range piece.Within {
		add(withinMark, name)
	}
	for _, definition := range piece.Defines {
		if definition.Minor {
			add(minorMark, definition.Name)
		} else {
			add(majorMark, definition.Name)
		}
	}
	return string(names)
}
