// Package textsearch is the window's search: it finds each match in a workspace, and works out replacements.
package textsearch

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"bottega/backend/internal/search/grep"
	"bottega/backend/internal/search/regex"
	"bottega/backend/internal/search/searchapi"
	"bottega/backend/internal/workspace"
)

// Search is a checked query.
type Search struct {
	ws               *workspace.Workspace
	query            searchapi.TextQuery
	pattern          *grep.Pattern
	include, exclude []string
}

// New checks a query.
func New(ws *workspace.Workspace, query searchapi.TextQuery) (s *Search, err error) {
	if query.Text == "" {
		return nil, errors.New("type the text to search for")
	}
	s = &Search{ws: ws, query: query}
	options := grep.Options{IgnoreCase: !query.MatchCase, Multiline: spansLines(query), Ripgrep: grep.FindRipgrep(ws.Root())}
	if s.pattern, err = grep.Compile(expression(query), options); errors.Is(err, grep.ErrLineBreak) {
		err = errors.New(`write a line break as \n`)
	}
	if err == nil {
		s.include, err = globs(query.Include)
	}
	if err == nil {
		s.exclude, err = globs(query.Exclude)
	}
	return s, err
}

func spansLines(query searchapi.TextQuery) bool {
	return strings.Contains(query.Text, "\n") || query.Regex && strings.Contains(strings.ReplaceAll(query.Text, `\\`, ""), `\n`)
}

func expression(query searchapi.TextQuery) string {
	switch {
	case query.Regex && query.WholeWord:
		return `\b(?:` + query.Text + `)\b`
	case query.Regex:
		return query.Text
	}
	edge := func(r rune, _ int) string {
		if query.WholeWord && regex.IsWord(r) {
			return `\b`
		}
		return ""
	}
	return edge(utf8.DecodeRuneInString(query.Text)) + regexp.QuoteMeta(query.Text) + edge(utf8.DecodeLastRuneInString(query.Text))
}

// globs reads patterns with commas between them. Each also stands for all that lies in a folder that it matches.
func globs(list string) (patterns []string, err error) {
	depth := 0
	parts := strings.FieldsFunc(list, func(r rune) bool {
		depth += strings.Count(string(r), "{") - strings.Count(string(r), "}")
		return r == ',' && depth == 0
	})
	for _, part := range parts {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		if !doublestar.ValidatePattern(part) {
			return nil, fmt.Errorf("%q is not a valid glob; close each [ and {, or put a backslash before it", part)
		}
		glob, anchored := strings.CutPrefix(part, "/")
		if rest, found := strings.CutPrefix(glob, "./"); found {
			glob = rest
		} else if !anchored {
			glob = "**/" + glob
		}
		glob = strings.TrimSuffix(glob, "/")
		patterns = append(patterns, glob, strings.TrimPrefix(glob+"/**", "/"))
	}
	return patterns, nil
}

func (s *Search) wants(path string) bool {
	matches := func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) }
	return (s.include == nil || slices.ContainsFunc(s.include, matches)) && !slices.ContainsFunc(s.exclude, matches)
}
