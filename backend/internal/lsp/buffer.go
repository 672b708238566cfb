package lsp

import (
	"errors"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

var errOutOfStep = errors.New("the editor's text has not been sent; send all of it")

// SetBuffer says what the editor has for a file, and starts its server if that may be.
func (s *Set) SetBuffer(path string, revision int, text string) {
	path = s.options.Workspace.Abs(path)
	s.Reconfigure()
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.document(path)
	d.reread()
	s.edit(d, revision, text)
	s.serveBuffer(d)
	s.announce(event.ProblemsChanged) // they may be known already
}

// ChangeBuffer makes the next revision of the editor's text. The changes are in order, and have their ranges in the last one.
func (s *Set) ChangeBuffer(path string, revision int, changes []lspapi.TextChange) error {
	path = s.options.Workspace.Abs(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.documents[path]
	if d == nil || d.buffer == nil || d.buffer.revision != revision-1 {
		return errOutOfStep
	}
	if s.edit(d, revision, protocol.Apply(d.buffer.text, changes)); d.server != nil {
		d.server.sync()
	}
	if !d.unsaved() {
		s.announce(event.ProblemsChanged) // the editor has caught up with the disk, whose problems may be known
	}
	return nil
}

// typingPause is how long typing must pause before changes are sent to a server, unless a request comes first.
const typingPause = 200 * time.Millisecond

// FollowBuffer is SetBuffer for a text that changes with every key. It keeps the caller's string, not a copy.
func (s *Set) FollowBuffer(path string, revision int, text string) {
	s.mu.Lock()
	d := s.documents[s.options.Workspace.Abs(path)]
	if d == nil || d.buffer == nil {
		s.mu.Unlock()
		s.SetBuffer(path, revision, text)
		return
	}
	defer s.mu.Unlock()
	s.edit(d, revision, text)
	edited := d.buffer
	time.AfterFunc(typingPause, func() {
		s.locked(func() {
			if d.buffer == edited && d.server != nil && s.closing.Err() == nil {
				d.server.sync()
				s.announce(event.ProblemsChanged) // those of this text may be known already
			}
		})
	})
}

func (s *Set) edit(d *document, revision int, text string) {
	d.buffer = &buffer{text: text, revision: revision, unsaved: text != d.disk}
	if d.server != nil {
		d.server.take(d.path)
	}
}

// CloseBuffer says that the editor no longer has a file.
func (s *Set) CloseBuffer(path string) {
	path = s.options.Workspace.Abs(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := s.documents[path]; d != nil && d.server != nil {
		d.buffer, d.server.used = nil, time.Now()
		d.server.sync()
		s.announce(event.ProblemsChanged) // a report may have been owed
	} else {
		delete(s.documents, path)
	}
}

func (s *Set) serveBuffers() {
	for _, d := range s.documents {
		if d.buffer != nil && d.server == nil {
			s.serveBuffer(d)
		}
	}
}

// serveBuffer leaves it to Status and to the editor's requests to say why there is no server.
func (s *Set) serveBuffer(d *document) {
	if sv, err := s.serverFor(d.path); err == nil {
		sv.take(d.path)
		sv.sync()
	}
}

// BufferProblems returns the diagnostics of the editor's text.
func (s *Set) BufferProblems(path string) (found lspapi.BufferProblems) {
	path = s.options.Workspace.Abs(path)
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.documents[path]
	switch {
	case d == nil || d.buffer == nil:
	case d.server == nil:
		found.Revision = d.buffer.revision
	default:
		if r, ok := d.server.shown[path]; ok && r.text == d.buffer.text {
			list := d.server.withBuilt(path, r.problems, !d.unsaved())
			found = lspapi.BufferProblems{Revision: d.buffer.revision, List: list[:min(len(list), maxListed)]}
		}
	}
	return found
}
