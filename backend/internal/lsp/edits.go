package lsp

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

const (
	maxEditedFiles = 1000
	// editAttempts is how often a server is asked for an edit whose files it may have misread.
	editAttempts = 3
)

// fileEdits returns each file that a server wants changed, with the text that its edits refer to.
// A server reads closed files itself, and may use another encoding or an older text.
// If it may have done so, it is sent the file and asked again.
func (s *Set) fileEdits(ctx context.Context, ask asker, produce func(asker) ([]protocol.DocumentChange, error)) ([]lspapi.FileEdit, error) {
	for range editAttempts {
		e := &editSet{set: s, begun: time.Now()}
		s.options.SyncFiles(ctx)
		steps, err := produce(e.noting(ask))
		for n := 0; err == nil && n < len(steps); n++ {
			err = e.add(steps[n])
		}
		if err != nil {
			return nil, err
		}
		if len(e.doubtful) == 0 {
			return e.result(), nil
		}
		s.locked(func() {
			for _, path := range e.doubtful {
				if e.server.failure == nil {
					e.server.take(path).reread()
				}
			}
			e.server.sync()
		})
	}
	return nil, fmt.Errorf("the files keep changing, or over %d of them are ignored by git or not in plain UTF-8, so nothing was changed", maxDocuments)
}

// editSet gathers one answer's edits.
type editSet struct {
	set   *Set
	begun time.Time
	// sent are the texts that the server had from us when it was first asked.
	server   *server
	sent     map[string]string
	edits    []lspapi.FileEdit
	doubtful []string
}

func (e *editSet) noting(ask asker) asker {
	return func(ctx context.Context, r request, result any) error {
		params, first := r.params, e.sent == nil
		r.params = func(can protocol.Capabilities, d *document) any {
			if first && d.server != nil {
				e.server, e.sent = d.server, map[string]string{}
				for _, open := range d.server.documents() {
					if open.version > 0 {
						e.sent[open.path] = open.text
					}
				}
			}
			return params(can, d)
		}
		return ask(ctx, r, result)
	}
}

func (e *editSet) add(step protocol.DocumentChange) error {
	if step.Kind != "" && step.Kind != "create" {
		return errors.New("this would also move or delete a file, which is not supported, so nothing was changed")
	}
	ws, path := e.set.options.Workspace, protocol.Path(step.URI+step.TextDocument.URI)
	resolved, err := ws.Resolve(path)
	name, inside := ws.Rel(resolved)
	if path == "" || err != nil || !inside {
		return fmt.Errorf("this would change %s, which is outside the folder, so nothing was changed", path)
	}
	changes := protocol.Changes(step.Edits)
	slices.SortStableFunc(changes, func(a, b lspapi.TextChange) int { return protocol.Compare(a.Range.Start, b.Range.Start) })
	if n := slices.IndexFunc(e.edits, func(edit lspapi.FileEdit) bool { return edit.Path == name }); n >= 0 {
		follow(&e.edits[n], changes)
		return nil
	}
	if len(e.edits) == maxEditedFiles {
		return fmt.Errorf("this would change over %d files, which is the limit, so nothing was changed", maxEditedFiles)
	}
	edit := lspapi.FileEdit{Path: name, Changes: changes}
	if _, err := os.Lstat(path); step.Kind == "create" && errors.Is(err, fs.ErrNotExist) {
		edit.Create = true
	} else if step.Kind == "create" {
		return fmt.Errorf("this would create %s, which already exists, so nothing was changed", name)
	} else if edit.Before, err = e.textOf(path, changes); err != nil {
		return fmt.Errorf("%s cannot be changed: %w", name, err)
	}
	e.edits = append(e.edits, edit)
	return nil
}

// follow adds changes that have their ranges in the result of the earlier ones.
func follow(edit *lspapi.FileEdit, changes []lspapi.TextChange) {
	if len(edit.Changes) == 0 || slices.Equal(edit.Changes, changes) { // a file that is also reached through a link comes twice
		edit.Changes = changes
		return
	}
	whole := lspapi.TextRange{Start: lspapi.Position{Line: 1, Column: 1}, End: lspapi.Position{Line: strings.Count(edit.Before, "\n") + 2, Column: 1}}
	edit.Changes = []lspapi.TextChange{{Range: whole, Text: protocol.Apply(After(*edit), changes)}}
}

func (e *editSet) textOf(path string, changes []lspapi.TextChange) (string, error) {
	if text, sent := e.sent[path]; sent {
		return text, nil
	}
	text, err := readText(path)
	if err != nil {
		return "", err
	}
	raw, err := os.ReadFile(path)
	info, statErr := os.Stat(path)
	changed := err != nil || statErr != nil || info.ModTime().After(e.begun)
	if changed || e.set.options.Workspace.Ignored(path, false) || readsOtherwise(string(raw), text, changes) {
		e.doubtful = append(e.doubtful, path)
	}
	return text, nil
}

// readsOtherwise reports whether a changed line, read as UTF-8, is not what the editor shows.
func readsOtherwise(raw, text string, changes []lspapi.TextChange) bool {
	theirs, ours := strings.Split(raw, "\n"), strings.Split(text, "\n")
	differs := func(p lspapi.Position) bool {
		return p.Line <= len(ours) && strings.TrimSuffix(theirs[p.Line-1], "\r") != ours[p.Line-1]
	}
	return len(theirs) != len(ours) || slices.ContainsFunc(changes, func(c lspapi.TextChange) bool { return differs(c.Range.Start) || differs(c.Range.End) })
}

func (e *editSet) result() []lspapi.FileEdit {
	edits := slices.DeleteFunc(e.edits, func(edit lspapi.FileEdit) bool { return After(edit) == edit.Before })
	slices.SortFunc(edits, func(a, b lspapi.FileEdit) int { return strings.Compare(a.Path, b.Path) })
	return edits
}

// After is the text that an edit leaves.
func After(edit lspapi.FileEdit) string { return protocol.Apply(edit.Before, edit.Changes) }
