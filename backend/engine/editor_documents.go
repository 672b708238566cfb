package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"bottega/backend/event"
	"bottega/backend/internal/review"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/buffer"
	"bottega/backend/internal/workspace/git"
)

// Document reads a file for the window. Of one that is binary or over 10 MB it gives the start.
func (w *Workspace) Document(name string) (event.Document, error) {
	document, err := w.DocumentSince(name, "")
	if document.Missing {
		return document, plainFileError(name, fs.ErrNotExist)
	}
	return document, err
}

// DocumentSince is Document for a caller that has some version, and to which a missing file is no error.
func (w *Workspace) DocumentSince(name, version string) (event.Document, error) {
	abs := w.files.Abs(name)
	document, err := buffer.Read(abs, version)
	document.Path, _ = w.files.Rel(abs)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		document.Missing = true
	case errors.Is(err, fs.ErrPermission):
		return document, plainFileError(name, err)
	case err != nil:
		return document, fmt.Errorf("cannot read %s: %w", name, err)
	case version == "" && w.watcher != nil && w.files.Ignored(filepath.Dir(abs), true):
		w.watcher.Follow(filepath.Dir(abs))
	}
	return document, nil
}

// Save writes the editor's text as the user's own change, unless the file has changed meanwhile.
func (w *Workspace) Save(ctx context.Context, saving event.Saving) (event.Saved, error) {
	abs, err := w.files.Resolve(saving.Path)
	if err != nil {
		return event.Saved{}, err
	}
	edit := review.Edit{Path: abs, Create: saving.Version == ""}
	if !edit.Create {
		edit.Before, err = os.ReadFile(abs)
		if errors.Is(err, fs.ErrNotExist) || err == nil && buffer.Version(edit.Before) != saving.Version {
			return event.Saved{Stale: true}, nil
		} else if err != nil {
			return event.Saved{}, plainFileError(saving.Path, err)
		}
	}
	data, document, err := buffer.Encode(w.files.Abs(saving.Path), edit.Before, saving)
	if err != nil {
		return event.Saved{Unencodable: err.Error()}, nil
	}
	edit.After, document.Path = data, saving.Path
	if err := w.review.UserWriter().Write(ctx, []review.Edit{edit}); errors.Is(err, review.ErrChanged) {
		return event.Saved{Stale: true}, nil
	} else if err != nil {
		return event.Saved{}, err
	}
	return event.Saved{Document: &document}, nil
}

// Merge joins unsaved text with a change on disk. Both come from base.
func Merge(base, mine, theirs string) event.Merged { return buffer.Merge(base, mine, theirs) }

// Committed is a file's text in HEAD. The text is left out if it has the known id.
func (w *Workspace) Committed(ctx context.Context, name, known string) (event.Committed, error) {
	abs, err := w.files.Resolve(name)
	repo := git.Open(filepath.Dir(abs))
	if err != nil || repo == nil {
		return event.Committed{}, err
	}
	path, _ := workspace.Within(repo.Top(), abs)
	blobs, err := repo.Blobs(ctx, repo.QuickHead(), []string{path})
	blob := blobs[path]
	if err != nil || blob.ID == "" || blob.ID == known {
		return event.Committed{ID: blob.ID}, err
	}
	data, err := repo.Read(ctx, blob)
	if err != nil || len(data) > buffer.MaxSize {
		return event.Committed{}, err
	}
	if text, err := textfile.Plain(data); err == nil {
		return event.Committed{ID: blob.ID, Text: string(text)}, nil
	}
	return event.Committed{}, nil
}
