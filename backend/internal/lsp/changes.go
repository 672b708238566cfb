package lsp

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"bottega/backend/internal/lsp/protocol"
)

// maxChanges is how many changed files servers are told of at once. Past it, starting over is quicker.
const maxChanges = 10_000

// The protocol's kinds of change to a file.
const (
	fileCreated = iota + 1
	fileChanged
	fileDeleted
)

type change struct {
	path string
	kind int
}

// FilesChanged takes a watcher's report: paths within the workspace, of which a folder stands for all in it, and nil for everything.
func (s *Set) FilesChanged(names []string) {
	s.alsoReader(func(reader *Set) { reader.FilesChanged(names) })
	idle := false
	if s.locked(func() { idle = len(s.servers)+len(s.documents) == 0 }); idle {
		return
	}
	paths, gone := s.expand(names)
	s.mu.Lock()
	defer s.mu.Unlock()
	if names == nil || len(paths)+len(gone) > maxChanges {
		for _, d := range s.documents {
			d.reread()
		}
		s.restart("")
		return
	}
	var changes []change
	for _, path := range gone {
		delete(s.existing, path)
		changes = append(changes, change{path, fileDeleted})
	}
	if len(gone) > 0 {
		s.removed(gone)
	}
	for _, path := range paths {
		// The watcher does not tell a new file from a changed one, and servers do different things for each.
		if !s.existing[path] {
			changes = append(changes, change{path, fileCreated})
		}
		s.existing[path], changes = true, append(changes, change{path, fileChanged})
		if d := s.documents[path]; d != nil {
			d.reread()
		}
	}
	if len(s.existing) > maxChanges {
		clear(s.existing)
	}
	for _, sv := range s.servers {
		sv.tell(changes)
	}
}

func (s *Set) expand(names []string) (files, gone []string) {
	ws := s.options.Workspace
	for _, name := range names {
		path := ws.Abs(filepath.FromSlash(name))
		switch info, err := os.Stat(path); {
		case err != nil:
			gone = append(gone, path)
		case !info.IsDir():
			files = append(files, path)
		case !ws.Ignored(path, true):
			_ = ws.Walk(s.closing, path, func(file string, _ fs.DirEntry) error {
				if files = append(files, file); len(files) > maxChanges {
					return fs.SkipAll
				}
				return nil
			})
		}
	}
	return files, gone
}

// removed forgets files, and all below folders.
func (s *Set) removed(paths []string) {
	gone := map[string]bool{}
	for _, path := range paths {
		gone[path] = true
	}
	isGone := func(path string) bool {
		for !gone[path] && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
		return gone[path]
	}
	for path, d := range s.documents {
		if isGone(path) {
			d.reread()
		}
	}
	for _, sv := range s.servers {
		for _, reports := range []map[string]report{sv.saved, sv.shown} {
			for path := range reports {
				if isGone(path) {
					sv.forget(path)
				}
			}
		}
	}
}

func (sv *server) tell(changes []change) {
	var told []protocol.Object
	for _, c := range changes {
		wasFolder := c.kind == fileDeleted && filepath.Ext(c.path) == ""
		if sv.peer == nil || !wasFolder && !sv.dependsOn(c.path) {
			continue
		}
		told = append(told, protocol.Object{"uri": protocol.URI(c.path), "type": c.kind})
		if d := sv.set.documents[c.path]; d == nil || d.version == 0 || c.kind == fileDeleted {
			sv.epoch++
			delete(sv.saved, c.path)
		}
	}
	if len(told) > 0 {
		sv.peer.Notify("workspace/didChangeWatchedFiles", protocol.Object{"changes": told})
	}
	sv.sync()
}

func (sv *server) dependsOn(path string) bool {
	if sv.DependsOn(path) {
		return true
	}
	matches := func(pattern string) bool {
		return doublestar.MatchUnvalidated(filepath.ToSlash(pattern), filepath.ToSlash(path))
	}
	for _, patterns := range sv.watched {
		if slices.ContainsFunc(patterns, matches) {
			return true
		}
	}
	return false
}
