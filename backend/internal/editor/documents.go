// Package editor is the Go side of the window's editor: open documents, saving and inline edits.
package editor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"bottega/backend/event"
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/review"
	"bottega/backend/internal/store"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/buffer"
	"bottega/backend/internal/workspace/git"
)

// Options are what the editor needs of its checkout.
type Options struct {
	Files *workspace.Workspace
	// Store keeps the unsaved text.
	Store *store.Chats
	// Write changes files as the user.
	Write func(context.Context, []review.Edit) error
	// Follow has the changes in a folder reported, even if it is ignored.
	Follow  func(dir string)
	Servers Servers
	Publish func(event.Event)
}

// Documents is the service that reads and saves the editor's files, and keeps their unsaved text.
type Documents struct {
	options Options
	open    *Open
}

// New makes the services.
func New(options Options) (*Documents, *Open) {
	d := &Documents{options: options}
	d.open = &Open{documents: d, byPath: map[string]*open{}}
	return d, d.open
}

// Document reads a file for the window. Of one that is binary or over 10 MB it returns the start.
func (d *Documents) Document(name string) (editorapi.Document, error) {
	document, err := d.DocumentSince(name, "")
	if document.Missing {
		return document, workspace.PlainError(name, fs.ErrNotExist)
	}
	return document, err
}

// DocumentSince is Document for a caller that has some version, and to which a missing file is no error.
func (d *Documents) DocumentSince(name, version string) (editorapi.Document, error) {
	abs := d.options.Files.Abs(name)
	document, err := buffer.Read(abs, version)
	document.Path, _ = d.options.Files.Rel(abs)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		document.Missing = true
	case errors.Is(err, fs.ErrPermission):
		return document, workspace.PlainError(name, err)
	case err != nil:
		return document, fmt.Errorf("cannot read %s: %w", name, err)
	case version == "":
		d.options.Follow(filepath.Dir(abs))
	}
	return document, nil
}

// Save writes the editor's text as the user's own change, unless the file has changed meanwhile.
func (d *Documents) Save(ctx context.Context, saving editorapi.Saving) (editorapi.Saved, error) {
	abs, err := d.options.Files.Resolve(saving.Path)
	if err != nil {
		return editorapi.Saved{}, err
	}
	edit := review.Edit{Path: abs, Create: saving.Version == ""}
	if !edit.Create {
		edit.Before, err = os.ReadFile(abs)
		if errors.Is(err, fs.ErrNotExist) || err == nil && buffer.Version(edit.Before) != saving.Version {
			return editorapi.Saved{Stale: true}, nil
		} else if err != nil {
			return editorapi.Saved{}, workspace.PlainError(saving.Path, err)
		}
	}
	data, document, err := buffer.Encode(d.options.Files.Abs(saving.Path), edit.Before, saving)
	if err != nil {
		return editorapi.Saved{Unencodable: err.Error()}, nil
	}
	edit.After, document.Path = data, saving.Path
	if err := d.options.Write(ctx, []review.Edit{edit}); errors.Is(err, review.ErrChanged) {
		return editorapi.Saved{Stale: true}, nil
	} else if err != nil {
		return editorapi.Saved{}, err
	}
	return editorapi.Saved{Document: &document}, nil
}

// Merge joins unsaved text with a change on disk. Both come from base.
func (*Documents) Merge(base, mine, theirs string) editorapi.Merged {
	return buffer.Merge(base, mine, theirs)
}

// Committed is a file's text in HEAD. The text is left out if it has the known id.
func (d *Documents) Committed(ctx context.Context, name, known string) (editorapi.Committed, error) {
	abs, err := d.options.Files.Resolve(name)
	repo := git.Open(filepath.Dir(abs))
	if err != nil || repo == nil {
		return editorapi.Committed{}, err
	}
	path, _ := workspace.Within(repo.Top(), abs)
	blobs, err := repo.Blobs(ctx, repo.QuickHead(), []string{path})
	blob := blobs[path]
	if err != nil || blob.ID == "" || blob.ID == known {
		return editorapi.Committed{ID: blob.ID}, err
	}
	data, err := repo.Read(ctx, blob)
	if err != nil || len(data) > buffer.MaxSize {
		return editorapi.Committed{}, err
	}
	if text, err := textfile.Plain(data); err == nil {
		return editorapi.Committed{ID: blob.ID, Text: string(text)}, nil
	}
	return editorapi.Committed{}, nil
}
