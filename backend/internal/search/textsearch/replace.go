package textsearch

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/textfile"
)

// errStale means that a file no longer holds what the search saw.
var errStale = errors.New("it has changed since the search")

// Replace returns a file's bytes as they are, and as they would be with the target's matches replaced.
func (s *Search) Replace(target searchapi.ReplaceTarget) (before, after []byte, err error) {
	if before, err = s.read(target.Path); err != nil {
		return nil, nil, err
	}
	file, err := textfile.Decode(before)
	if err != nil || hash(before) != target.Hash {
		return nil, nil, errStale
	}
	text := []byte(file.Text())
	spans := s.spans(text, maxMatches)
	var chosen [][]int
	for _, n := range slices.Compact(slices.Sorted(slices.Values(target.Matches))) {
		if n < 0 || n >= len(spans) {
			return nil, nil, errStale
		}
		chosen = append(chosen, spans[n])
	}
	changes, ended := s.changes(text, chosen)
	after, err = file.ReplaceEnded(ended, changes...)
	return before, after, err
}

// changes rewrites only the lines that the spans touch. ended says whether the last line then has its break.
func (s *Search) changes(text []byte, spans [][]int) (changes []textfile.Change, ended bool) {
	lineFeed := []byte("\n")
	ended = bytes.HasSuffix(text, lineFeed)
	line, counted := 0, 0
	for len(spans) > 0 {
		start := bytes.LastIndexByte(text[:spans[0][0]], '\n') + 1
		var written []byte
		copied, end := start, start // end is where the last of the lines ends, before its break
		for first := true; len(spans) > 0 && (first || spans[0][0] <= end); first, spans = false, spans[1:] {
			written = s.expand(append(written, text[copied:spans[0][0]]...), text, spans[0])
			if copied = spans[0][1]; first || copied > end {
				end = copied + len(firstLine(text[copied:]))
			}
		}
		line, counted = line+bytes.Count(text[counted:start], lineFeed), start
		change := textfile.Change{Start: line, End: line + bytes.Count(text[start:end], lineFeed) + 1}
		change.Lines = strings.Split(string(append(written, text[copied:end]...)), "\n")
		if end == len(text) && bytes.HasSuffix(text, lineFeed) { // no line follows the last break
			change.End--
			if ended = change.Lines[len(change.Lines)-1] == ""; ended {
				change.Lines = change.Lines[:len(change.Lines)-1]
			}
		}
		changes = append(changes, change)
	}
	return changes, ended
}

// expand appends the replacement for one match. For a regular expression it may hold $1, ${name},
// $& or $0, $$, \n, \t and \\. Anything else stands for itself.
func (s *Search) expand(out, text []byte, span []int) []byte {
	rest := s.query.Replacement
	for s.query.Regex && len(rest) > 1 {
		if n := slices.Index([]string{`\n`, `\t`, `\\`, "$$"}, rest[:2]); n >= 0 {
			out, rest = append(out, "\n\t\\$"[n]), rest[2:]
		} else if group, size := s.group(rest); size == 0 {
			out, rest = append(out, rest[0]), rest[1:]
		} else if rest = rest[size:]; span[2*group] >= 0 {
			out = append(out, text[span[2*group]:span[2*group+1]]...)
		}
	}
	return append(out, rest...)
}

// group reads the reference to a group with which text starts. Its size is 0 if there is none.
func (s *Search) group(text string) (group, size int) {
	names := s.pattern.Groups()
	numbered := func(digits string) (int, bool) {
		n, err := strconv.ParseUint(digits, 10, 16)
		return int(n), err == nil && int(n) < len(names)
	}
	switch {
	case text[0] != '$':
	case text[1] == '&':
		return 0, 2
	case text[1] == '{':
		name, _, closed := strings.Cut(text[2:], "}")
		group, found := numbered(name)
		if !found && name != "" {
			group = slices.Index(names, name)
		}
		if closed && (found || name != "" && group >= 0) {
			return group, len(name) + 3
		}
	default:
		for size := min(3, len(text)); size > 1; size-- {
			if group, found := numbered(text[1:size]); found {
				return group, size
			}
		}
	}
	return 0, 0
}
