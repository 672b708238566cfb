// Package search has the tools that find files: Glob by name, and Grep by content.
package search

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/workspace"
	"bottega/backend/plural"
)

const (
	// pageSize leaves room under the limit of a result for notes and reminders.
	pageSize = tool.MaxResult - 8000
	// pageEntries is how many files or matches a result holds unless the call says otherwise.
	pageEntries = 500
	// maxLinks is how many files the window offers to open.
	maxLinks = 50
)

// compileGlob returns a test of the absolute paths below dir. A pattern may be written from dir
// or from the workspace root.
func compileGlob(ws *workspace.Workspace, dir, pattern string) (func(abs string) bool, error) {
	glob, negated := strings.CutPrefix(strings.TrimSpace(pattern), "!")
	for _, top := range []string{dir, ws.Root(), "."} {
		if rest, found := strings.CutPrefix(glob, filepath.ToSlash(top)+"/"); found {
			glob = "/" + rest
			break
		}
	}
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	if glob == "" || !doublestar.ValidatePattern(glob) {
		return nil, fmt.Errorf("%q is not a valid glob. Close each [ and {, or put a backslash before it; * matches every file", pattern)
	}
	glob, anchored := strings.CutPrefix(glob, "/")
	if !anchored {
		glob = "**/" + glob
	}
	// Brackets may be part of a name, as they are in the routes of several web frameworks.
	literal := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(glob)
	matchesFrom := func(top, abs string) bool {
		rel, inside := workspace.Within(top, abs)
		return inside && (doublestar.MatchUnvalidated(glob, rel) || literal != glob && doublestar.MatchUnvalidated(literal, rel))
	}
	matches := func(abs string) bool { return matchesFrom(dir, abs) || dir != ws.Root() && matchesFrom(ws.Root(), abs) }
	if !negated {
		return matches, nil
	}
	return func(abs string) bool {
		for len(abs) > len(dir) && !matches(abs) { // as in ripgrep, a folder is left out with all that it holds
			abs = filepath.Dir(abs)
		}
		return len(abs) <= len(dir)
	}, nil
}

// page is the text of a result, which stays under its size.
type page struct {
	strings.Builder
	size int
}

// newPage uses less than pageSize for a model with a small context window.
func newPage(ctx context.Context) *page { return &page{size: min(pageSize, tool.PageSize(ctx))} }

// add appends a line, if there is room for it.
func (p *page) add(line string) bool {
	if p.Len()+len(line) >= p.size {
		return false
	}
	p.WriteString(line + "\n")
	return true
}

func countFiles(count int) string   { return plural.Count(count, "file") }
func countMatches(count int) string { return plural.Count(count, "match") }
