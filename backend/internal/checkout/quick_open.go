package checkout

import (
	"context"
	"os"
	"slices"
	"strings"

	"bottega/backend/internal/search/fuzzy"
	"bottega/backend/internal/search/searchapi"
)

const maxMatches = 50

// Search is the service that finds files by name or by text, and replaces text.
type Search struct {
	*parts
	typing       fuzzy.Typing
	searching    searching
	replacements replacements
}

// MatchFiles returns the files that fuzzily match a query, best first.
// Recent files, even ignored ones, come first if their name contains the query exactly.
func (s *Search) MatchFiles(ctx context.Context, query string, recent []string) ([]searchapi.FileMatch, error) {
	paths, err := s.list.Paths(ctx)
	if err != nil {
		return nil, err
	}
	query = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(query), s.files.Root()+string(os.PathSeparator)), "./")
	letters := fuzzy.New(query)
	var matches []searchapi.FileMatch
	add := func(path string, isRecent bool) {
		if !slices.ContainsFunc(matches, func(match searchapi.FileMatch) bool { return match.Path == path }) {
			matches = append(matches, searchapi.FileMatch{Path: path, Marks: letters.Marks(path), Recent: isRecent})
		}
	}
	// A path typed in full opens even if it is ignored.
	if typed := s.findFile(".", query); typed != "" {
		add(typed, false)
	}
	for _, n := range letters.Best(recent, maxMatches) {
		name := recent[n][strings.LastIndexByte(recent[n], '/')+1:]
		if strings.Contains(strings.ToLower(name), strings.ToLower(query)) && s.findFile(".", recent[n]) != "" {
			add(recent[n], true)
		}
	}
	for _, n := range s.typing.Best(letters, paths, maxMatches) {
		add(paths[n], false)
	}
	return matches, nil
}
