package lsp

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
	"bottega/backend/internal/textfile"
)

const (
	maxFile = 4 << 20
	// maxDocuments is how many files stay open in a server, besides those in the editor and in a running check.
	maxDocuments = 50
)

// document is a file that is open in a server, in the editor, or in both.
type document struct {
	path string
	// disk is its text as saved, unless unreadable says why there is none.
	disk       string
	unreadable error
	buffer     *buffer
	used       time.Time

	server *server
	// text is what the server has, as version, since epoch. Version is 0 while it has none.
	text           string
	version, epoch int
	// reopened is set while the version is the first since the file was opened. justSaved is set until the server is told of a save.
	reopened, justSaved bool
	// pushes counts the server's reports on this version, and pushed is the latest.
	pushes int
	pushed []lspapi.Problem
}

// buffer is the editor's text. While it has no unsaved edits, the disk's text is used, because the editor will reload it.
type buffer struct {
	text     string
	revision int
	unsaved  bool
}

func (d *document) unsaved() bool { return d.buffer != nil && d.buffer.unsaved }

// wanted is the text that a question is about: the editor's, or else the saved one.
func (d *document) wanted(saved bool) (text string, gone bool) {
	if saved || d.buffer == nil {
		return d.disk, !saved || d.unreadable != nil
	}
	return d.buffer.text, d.unreadable != nil && !d.unsaved()
}

func readText(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > maxFile:
		return "", fmt.Errorf("it is over %d MiB, the limit for language servers", maxFile>>20)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = textfile.Plain(data)
	}
	return string(data), err
}

// reread reports whether the file has changed.
func (d *document) reread() bool {
	text, err := readText(d.path)
	changed := text != d.disk || (err == nil) != (d.unreadable == nil)
	d.disk, d.unreadable, d.justSaved = text, err, d.justSaved || changed
	if d.unsaved() && err == nil && d.buffer.text == text {
		d.buffer.unsaved = false
	}
	return changed
}

func (s *Set) document(path string) *document {
	if s.documents[path] == nil {
		d := &document{path: path}
		d.disk, d.unreadable = readText(path)
		s.documents[path] = d
	}
	return s.documents[path]
}

// documents lists the server's files, the latest used first.
func (sv *server) documents() (own []*document) {
	for _, d := range sv.set.documents {
		if d.server == sv {
			own = append(own, d)
		}
	}
	slices.SortFunc(own, func(a, b *document) int { return b.used.Compare(a.used) })
	return own
}

// take assigns a file to the server, which receives it at the next sync.
func (sv *server) take(path string) *document {
	if d := sv.set.documents[path]; d != nil && d.server != nil && d.server != sv {
		d.server.drop(d) // a root marker was added or removed
	}
	d := sv.set.document(path)
	d.server, d.used = sv, time.Now()
	return d
}

func (sv *server) drop(d *document) {
	sv.closeFile(d)
	if !sv.Pushes || d.unreadable != nil {
		sv.forget(d.path)
	}
	if d.server = nil; d.buffer == nil {
		delete(sv.set.documents, d.path)
	}
}

func (sv *server) closeFile(d *document) {
	if d.version > 0 && sv.failure == nil {
		sv.peer.Notify("textDocument/didClose", protocol.About(d.path))
	}
	d.version, d.pushes = 0, 0
}

// sync gives the server the text that it should have of each of its files.
func (sv *server) sync() {
	if sv.peer == nil || sv.failure != nil {
		return
	}
	var sent []*document
	changed, spare := false, 0
	for _, d := range sv.documents() {
		text, edited := d.disk, d.unsaved() && sv.checks == 0
		if edited {
			text = d.buffer.text
		}
		if d.buffer == nil {
			spare++
		}
		switch {
		case d.unreadable != nil && d.buffer == nil, spare > maxDocuments && d.buffer == nil && sv.checks == 0:
			sv.drop(d)
			continue
		case d.unreadable != nil && !edited:
			sv.closeFile(d)
			sv.forget(d.path)
			continue
		case d.version == 0 || d.text != text:
			changed, sent = changed || d.version > 0 || edited, append(sent, d)
			sv.send(d, text)
		}
		if d.justSaved && text == d.disk {
			if changed, d.justSaved = true, false; sv.can.WantsSaves() {
				sv.peer.Notify("textDocument/didSave", protocol.About(d.path))
			}
		}
	}
	if changed {
		sv.epoch++
	}
	for _, d := range sent {
		d.epoch = sv.epoch
	}
	diverged := slices.ContainsFunc(sv.documents(), (*document).unsaved)
	if sv.diverged && !diverged && sv.Pushes {
		maps.Copy(sv.saved, sv.shown)
	}
	sv.diverged = diverged
	sv.refreshSoon()
	sv.markActive()
}

// send gives the whole text, which every server takes, so that the two sides cannot drift apart.
func (sv *server) send(d *document, text string) {
	sv.lastVersion++
	d.reopened = d.version == 0
	d.text, d.version, d.epoch, d.pushes = text, sv.lastVersion, sv.epoch, 0
	file := protocol.Object{"uri": protocol.URI(d.path), "version": d.version}
	if d.reopened {
		file["languageId"], file["text"] = sv.Language(d.path), text
		sv.peer.Notify("textDocument/didOpen", protocol.Object{"textDocument": file})
	} else {
		sv.peer.Notify("textDocument/didChange", protocol.Object{"textDocument": file, "contentChanges": []protocol.Object{{"text": text}}})
	}
}
