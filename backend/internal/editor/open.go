package editor

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
	"unicode/utf16"

	"bottega/backend/event"
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/editor/predict"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

// storeDelay is how long unsaved text may wait in memory before it is stored.
const storeDelay = 300 * time.Millisecond

var errOutOfStep = errors.New("the editor's text has changed in the meantime; try again")

// Servers are the language servers, which are given the same text that is saved.
type Servers interface {
	FollowBuffer(path string, revision int, text string)
	CloseBuffer(path string)
}

// DocumentEdit makes the next revision of an open document.
type DocumentEdit struct {
	Path     string `json:"path"`
	Revision int    `json:"revision"`
	// Text is the whole text. Without it, Changes apply to the last revision, or with a Version to that version of the file.
	Text    *string             `json:"text,omitempty"`
	Version string              `json:"version,omitempty"`
	Changes []lspapi.TextChange `json:"changes,omitempty"`
	// Clean is set when the text is the file's. Otherwise Base, if set, is the file's text from which it now comes.
	Clean bool    `json:"clean,omitempty"`
	Base  *string `json:"base,omitempty"`
	// Encoding and Ending are the Document's, for a save after the file has gone.
	Encoding string `json:"encoding,omitempty"`
	Ending   string `json:"ending,omitempty"`
	// Served makes the language servers follow the text.
	Served bool `json:"served,omitempty"`
}

// open is the one copy in Go of a document that the editor has.
type open struct {
	editorapi.Unsaved
	revision      int
	clean, served bool
	// due is running while the store lacks this revision, and failure is why it still does.
	due     *time.Timer
	failure error
}

// Open is the service for the documents that the editor has open. Saving, the language servers and inline edits read them,
// and the store keeps the unsaved ones.
type Open struct {
	documents *Documents
	mu        sync.Mutex
	byPath    map[string]*open
	history   predict.History
}

// EditDocument fails if it cannot tell to which text the changes apply. The caller then sends the whole text.
func (o *Open) EditDocument(edit DocumentEdit) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	d, known := o.byPath[edit.Path]
	if !known {
		d = &open{Unsaved: editorapi.Unsaved{Path: edit.Path}}
	}
	switch {
	case edit.Text != nil:
		d.Text = *edit.Text
	case edit.Version != "":
		file, err := o.documents.Document(edit.Path)
		if err != nil || file.Version != edit.Version {
			return errOutOfStep
		}
		d.Base, d.Text = file.Content, file.Content
	case !known || d.revision != edit.Revision-1:
		return errOutOfStep
	}
	if len(edit.Changes) > 0 {
		before := d.Text
		// Changes that come with a new base are the disk's, and not the user's.
		if d.Text = protocol.Apply(before, edit.Changes); edit.Base == nil && (!edit.Clean || d.Text == d.Base) {
			o.history.Note(edit.Path, before, d.Text)
		} else {
			o.history.Forget(edit.Path)
		}
	} else if edit.Text != nil || edit.Version != "" {
		o.history.Forget(edit.Path)
	}
	if edit.Clean {
		d.Base = d.Text
	} else if edit.Base != nil {
		d.Base = *edit.Base
	}
	wasClean := d.clean
	o.byPath[edit.Path], d.revision, d.clean, d.Encoding, d.Ending = d, edit.Revision, edit.Clean, edit.Encoding, edit.Ending
	o.serve(d, edit.Served)
	if d.clean && !wasClean { // saved text must not reappear as unsaved, however soon the window closes
		o.store(d)
	} else if !d.clean && d.due == nil {
		d.due = time.AfterFunc(storeDelay, func() { o.StoreUnsaved() })
	}
	return nil
}

func (o *Open) serve(d *open, served bool) {
	if served {
		o.documents.options.Servers.FollowBuffer(d.Path, d.revision, d.Text)
	} else if d.served {
		o.documents.options.Servers.CloseBuffer(d.Path)
	}
	d.served = served
}

// store reports a failure once, however many keystrokes follow.
func (o *Open) store(d *open) {
	if d.due != nil {
		d.due.Stop()
	}
	options, failed := o.documents.options, d.failure != nil
	if d.due = nil; d.clean {
		d.failure = options.Store.DropUnsaved(d.Path)
	} else if d.failure = options.Store.KeepUnsaved(d.Unsaved); d.failure != nil && !failed {
		options.Publish(event.Event{Type: event.UnsavedNotKept, Paths: []string{d.Path}, Text: d.failure.Error()})
	}
}

// StoreUnsaved brings the store up to date, and returns the files whose unsaved text it could not take.
func (o *Open) StoreUnsaved() (notStored []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for path, d := range o.byPath {
		if d.due != nil || d.failure != nil {
			o.store(d)
		}
		if d.failure != nil && !d.clean {
			notStored = append(notStored, path)
		}
	}
	slices.Sort(notStored)
	return notStored
}

// CloseDocument leaves any unsaved text in the store.
func (o *Open) CloseDocument(path string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if d := o.byPath[path]; d != nil {
		if d.due != nil || d.failure != nil {
			o.store(d)
		}
		o.serve(d, false)
		delete(o.byPath, path)
	}
}

func (o *Open) text(path string, revision int) (string, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if d := o.byPath[path]; d != nil && d.revision == revision {
		return d.Text, nil
	}
	return "", errOutOfStep
}

// SaveDocument is Save for a revision of an open document, in place of saving.Text. length is that of the editor's own text,
// in UTF-16 units. If the two are out of step, the result is Stale, and the next edit must bring the whole text.
func (o *Open) SaveDocument(ctx context.Context, saving editorapi.Saving, revision, length int) (saved editorapi.Saved, err error) {
	saving.Text, err = o.text(saving.Path, revision)
	for _, r := range saving.Text {
		length -= utf16.RuneLen(r)
	}
	if err != nil || length != 0 {
		o.CloseDocument(saving.Path)
		return editorapi.Saved{Stale: true}, nil
	}
	return o.documents.Save(ctx, saving)
}

// unsavedPaths adds to the stored ones those that have only just been edited.
func (o *Open) unsavedPaths(stored []string) []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	for path, d := range o.byPath {
		if !d.clean {
			stored = append(stored, path)
		}
	}
	slices.Sort(stored)
	return slices.Compact(stored)
}
