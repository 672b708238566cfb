package lsp

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"bottega/backend/internal/lsp/lspapi"
)

// Status describes each kind of server. It starts none.
func (s *Set) Status(ctx context.Context) ([]lspapi.LanguageServer, error) {
	s.Reconfigure()
	env, err := s.options.Environment(ctx)
	if err != nil {
		return nil, err
	}
	var config Config
	s.locked(func() { config = s.config })
	var all []lspapi.LanguageServer
	for _, d := range config.Definitions {
		status := lspapi.LanguageServer{Name: d.Name, Extensions: slices.Sorted(maps.Keys(d.Languages)), Install: d.Install, State: lspapi.LanguageIdle}
		var root string
		s.locked(func() { root = s.describe(&status) })
		search, confined := s.search(d, root, env, config.Confine)
		words, err := d.Find(search)
		status.Command, status.Sandboxed = strings.Join(words, " "), confined
		if d.Disabled {
			status.State = lspapi.LanguageOff
		} else if err != nil && status.Roots == nil {
			status.State, status.Problem = lspapi.LanguageMissing, err.Error()
		}
		all = append(all, status)
	}
	return all, nil
}

// describe fills in what the servers of a kind are doing, and returns the root in which one was last wanted.
func (s *Set) describe(status *lspapi.LanguageServer) (root string) {
	k := s.kind(status.Name)
	if status.Wanted = k.wantedIn != ""; k.failure != nil {
		status.State, status.Problem = lspapi.LanguageFailed, k.failure.Error()
	}
	for _, sv := range s.servers {
		if sv.Name != status.Name || !sv.found {
			continue
		}
		name, _ := s.options.Workspace.Rel(sv.root)
		if status.Roots, status.Problem = append(status.Roots, name), ""; sv.peer == nil {
			status.State = lspapi.LanguageStarting
		} else if status.State != lspapi.LanguageStarting {
			status.State = lspapi.LanguageRunning
		}
	}
	return cmp.Or(k.wantedIn, s.options.Workspace.Root())
}

// Log is the end of what the servers with a name have printed.
func (s *Set) Log(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.kind(name).log.String()
}
