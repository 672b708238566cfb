package lsp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

// Saved answers questions about one file while its server has every file as it is on disk.
type Saved struct {
	set  *Set
	path string
	// Text is the file's.
	Text string
}

// AskSaved starts a file's server if need be, and keeps the editor's unsaved text from it until work returns.
func (s *Set) AskSaved(ctx context.Context, path string, work func(Saved) error) error {
	s.Reconfigure()
	ctx, cancel := context.WithTimeout(ctx, s.waits.answer)
	defer cancel()
	result := &Result{Path: path}
	for sv := range s.assign([]*Result{result}, s.options.SyncFiles(ctx)) {
		return sv.askSaved(ctx, path, work)
	}
	return result.Err
}

func (sv *server) askSaved(ctx context.Context, path string, work func(Saved) error) error {
	var d *document
	var unreadable error
	saved := Saved{set: sv.set, path: path}
	err := sv.await(ctx, func() bool {
		if sv.usesCargo() && !sv.cargo.loaded {
			return false
		}
		d = sv.take(path)
		saved.Text, unreadable = d.disk, d.unreadable
		sv.checks++
		sv.sync()
		return true
	})
	if err != nil {
		return sv.explain(ctx, err)
	}
	defer sv.set.locked(func() {
		sv.checks--
		sv.sync()
	})
	if unreadable != nil {
		return unreadable
	}
	// Until it has checked a file, a server may answer from a part of the project.
	if _, err := sv.diagnose(ctx, d); err != nil {
		return sv.explain(ctx, err)
	}
	return work(saved)
}

func (v Saved) ask(ctx context.Context, r request, result any) error {
	return v.set.askAbout(ctx, r, true, result)
}

func savedText(path string) string {
	text, _ := readText(path) // a place needs no preview
	return text
}

// Definition finds where the name at a place is defined.
func (v Saved) Definition(ctx context.Context, at lspapi.Position) (lspapi.Locations, error) {
	return v.set.locate(ctx, v.ask, savedText, definitionRequest(v.path, at))
}

// References finds where the name at a place is defined or used.
func (v Saved) References(ctx context.Context, at lspapi.Position) (lspapi.Locations, error) {
	return v.set.locate(ctx, v.ask, savedText, referencesRequest(v.path, at))
}

// Rename returns the edits that would rename the symbol at a place.
func (v Saved) Rename(ctx context.Context, at lspapi.Position, name string) ([]lspapi.FileEdit, error) {
	return v.set.rename(ctx, v.ask, v.path, at, name)
}

// Declaration finds a symbol in a saved file, by the end of its qualified name. It starts no server.
func (s *Set) Declaration(ctx context.Context, path, name string) (found lspapi.TextRange, err error) {
	running := false
	if s.locked(func() { running = len(s.quick([]string{path})) > 0 }); !running {
		return found, errors.New("no language server is running for it")
	}
	err = s.AskSaved(ctx, path, func(saved Saved) error {
		symbols, err := outline(ctx, saved.ask, path)
		best := 0
		for _, symbol := range symbols {
			if fit := nameFit(symbol.Qualified, name); fit > best {
				best, found = fit, symbol.Range
			}
		}
		if err == nil && best == 0 {
			return fmt.Errorf("it does not declare %s", name)
		}
		return err
	})
	return found, err
}

// nameFit prefers the same name to one that has more before it. Last comes one that has less, as when a package is named too.
func nameFit(qualified, wanted string) int {
	switch {
	case qualified == wanted:
		return 3
	case strings.HasSuffix(qualified, "."+wanted):
		return 2
	case strings.HasSuffix(wanted, "."+qualified):
		return 1
	}
	return 0
}

// Find returns the place of a name on a line, or of the last part of a qualified name.
func (v Saved) Find(line int, name string) (lspapi.Position, error) {
	lines := strings.Split(v.Text, "\n")
	if line >= 1 && line <= len(lines) {
		if column := protocol.WordColumn(lines[line-1], name); column > 0 {
			return lspapi.Position{Line: line, Column: column}, nil
		}
	}
	nearest := 0
	for n, text := range lines {
		if protocol.WordColumn(text, name) > 0 && (nearest == 0 || max(n+1-line, line-n-1) < max(nearest-line, line-nearest)) {
			nearest = n + 1
		}
	}
	if nearest == 0 {
		return lspapi.Position{}, fmt.Errorf("%q does not occur in the file", name)
	}
	return lspapi.Position{}, fmt.Errorf("%q is not on line %d. The nearest line that has it is %d", name, line, nearest)
}
