package lsp

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/proc/serverlog"
)

// kind is what is remembered of one definition's servers.
type kind struct {
	log serverlog.Log
	// wantedIn is the root in which one was last wanted.
	wantedIn string
	crashes  []time.Time
	failure  error
}

func (s *Set) kind(name string) *kind {
	if s.kinds[name] == nil {
		s.kinds[name] = &kind{}
	}
	return s.kinds[name]
}

// place returns a file's definition and root, and its server if that exists.
func (s *Set) place(path string) (d catalog.Definition, root string, sv *server, err error) {
	d, ok := catalog.For(s.config.Definitions, path)
	if !ok {
		if extension := filepath.Ext(path); extension != "" {
			return d, "", nil, fmt.Errorf("%w for %s files", ErrNoServer, extension)
		}
		return d, "", nil, fmt.Errorf("%w for files of this name", ErrNoServer)
	}
	if d.Disabled {
		return d, "", nil, fmt.Errorf("%s is turned off under language_servers in the settings", d.Name)
	}
	_, inside := s.options.Workspace.Rel(path)
	if inside {
		root = d.Root(s.options.Workspace.Root(), path)
	}
	// A library's file goes to the server that was last used, which has probably led there.
	for _, other := range s.servers {
		if other.Name == d.Name && (!inside || other.root == root) && (sv == nil || other.used.After(sv.used)) {
			sv = other
		}
	}
	if !inside && sv == nil {
		err = fmt.Errorf("%s runs only for files of this folder", d.Name)
	}
	return d, root, sv, err
}

// serverFor starts a file's server in the background, unless it exists.
func (s *Set) serverFor(path string) (*server, error) {
	d, root, sv, err := s.place(path)
	if sv != nil {
		sv.used = time.Now()
	}
	if sv != nil || err != nil {
		return sv, err
	}
	k := s.kind(d.Name)
	if k.wantedIn != root {
		k.wantedIn = root
		s.announce(event.LanguagesChanged)
	}
	k.crashes = slices.DeleteFunc(k.crashes, func(at time.Time) bool { return time.Since(at) > crashWindow })
	switch {
	case !s.config.Trusted:
		return nil, ErrUntrusted
	case s.closing.Err() != nil:
		return nil, errors.New("the folder has been closed")
	case len(k.crashes) >= maxCrashes:
		return nil, k.failure
	}
	return s.launch(d, root), nil
}
