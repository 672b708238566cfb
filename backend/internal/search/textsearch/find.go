package textsearch

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode/utf16"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/textfile"
)

const (
	maxMatches = 10_000
	maxSize    = 16 << 20
	// These are how many bytes of a line are shown before a match, and of the match and what follows.
	maxBefore, maxShown = 40, 120
)

// Find returns the first 10,000 matches, in order of path.
func (s *Search) Find(ctx context.Context) (found searchapi.TextResults, err error) {
	files, err := s.pattern.Search(ctx, 0, func(add func(string)) error {
		return s.ws.Walk(ctx, s.ws.Root(), func(abs string, entry fs.DirEntry) error {
			if path, _ := s.ws.Rel(abs); entry.Type().IsRegular() && s.wants(path) {
				add(abs)
			}
			return nil
		})
	})
	if err != nil {
		return found, err
	}
	room := maxMatches
	for _, candidate := range files {
		path, _ := s.ws.Rel(candidate.Path)
		file, err := searchapi.FoundFile{}, candidate.Err
		if err == nil && room >= 0 {
			file, err = s.describe(path, room+1)
		}
		if ctx.Err() != nil {
			return found, ctx.Err()
		}
		if err != nil && !errors.Is(err, textfile.ErrBinary) {
			found.Skipped = append(found.Skipped, fmt.Sprintf("%s: %v", path, err))
		}
		if room -= len(file.Matches); room < 0 && !found.Cut {
			found.Cut, file.Matches = true, file.Matches[:len(file.Matches)-1]
		}
		if len(file.Matches) > 0 {
			found.Files = append(found.Files, file)
		}
	}
	return found, nil
}

func (s *Search) read(path string) ([]byte, error) {
	info, err := os.Lstat(s.ws.Abs(path))
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxSize:
		return nil, fmt.Errorf("it is over %d MB", maxSize>>20)
	}
	return os.ReadFile(s.ws.Abs(path))
}

func hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// spans leaves out the empty match after the last line break, which is on no line.
func (s *Search) spans(text []byte, limit int) [][]int {
	spans := s.pattern.Spans(text, limit)
	if n := len(spans) - 1; n >= 0 && spans[n][0] == len(text) && (len(text) == 0 || text[len(text)-1] == '\n') {
		return spans[:n]
	}
	return spans
}

func (s *Search) describe(path string, limit int) (file searchapi.FoundFile, err error) {
	data, err := s.read(path)
	if err != nil {
		return file, err
	}
	text, err := textfile.Plain(data)
	file = searchapi.FoundFile{Path: path, Hash: hash(data)}
	line, column, counted := 1, 1, 0 // line and column are those of the offset counted
	for _, span := range s.spans(text, limit) {
		start, end := span[0], span[1]
		if at := bytes.LastIndexByte(text[counted:start], '\n'); at >= 0 {
			line, column, counted = line+bytes.Count(text[counted:start], []byte("\n")), 1, counted+at+1
		}
		column, counted = column+width(text[counted:start]), start
		match := searchapi.TextMatch{
			Line: line, Column: column, EndColumn: column + width(firstLine(text[start:end])),
			Before: lead(text[:start]), Text: shown(text[start:end]), After: shown(firstLine(text[end:min(len(text), end+maxShown+1)])),
		}
		if s.query.Replacement != "" {
			match.Replacement = shown(s.expand(nil, text, span))
		}
		file.Matches = append(file.Matches, match)
	}
	return file, err
}

// width counts UTF-16 units, as the editor does.
func width(text []byte) (units int) {
	for _, r := range string(text) {
		units += utf16.RuneLen(r)
	}
	return units
}

func firstLine(text []byte) []byte {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return line
}

// lead returns the end of the last line, without its indentation.
func lead(text []byte) string {
	start := max(0, len(text)-maxBefore)
	if at := bytes.LastIndexByte(text[start:], '\n'); at >= 0 || start == 0 {
		return strings.TrimLeft(string(text[start+at+1:]), " \t")
	}
	return "…" + strings.TrimLeft(strings.ToValidUTF8(string(text[start:]), ""), " \t")
}

func shown(text []byte) string { return clip.Head(string(text[:min(len(text), maxShown+1)]), maxShown) }
