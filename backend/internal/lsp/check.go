package lsp

import (
	"context"
	"errors"
	"slices"
	"sync"

	"bottega/backend/fault"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/lsp/lspapi"
)

const (
	// maxAsked is how many files a server is asked about at once.
	maxAsked = 16
	// silentShare is the share of the usual timeout that a server gets while it is unresponsive.
	silentShare = 10
)

// Result is a server's diagnostics for a file as it is saved.
type Result struct {
	Path     string
	Server   string
	Problems []lspapi.Problem
	// Unsaved is set if the editor has other text for it.
	Unsaved bool
	// Err says why the file was not checked. Its problems are then unknown.
	Err error
}

// Check waits for the diagnostics of files as they are on disk now, starting servers as needed. It returns a result for each.
func (s *Set) Check(ctx context.Context, paths []string) []Result {
	s.Reconfigure()
	ctx, cancel := context.WithTimeout(ctx, s.waits.answer)
	defer cancel()
	return s.check(ctx, paths)
}

func (s *Set) check(ctx context.Context, paths []string) []Result {
	complete := s.options.SyncFiles(ctx)
	results := make([]Result, len(paths))
	var due []*Result
	for n, path := range paths {
		results[n].Path, due = path, append(due, &results[n])
	}
	for range 2 { // a server that ends meanwhile is started once more
		groups := s.assign(due, complete)
		var asking sync.WaitGroup
		for sv, group := range groups {
			asking.Go(func() {
				defer fault.Survive("a check by a language server")
				sv.check(ctx, group)
			})
		}
		asking.Wait()
		due = nil
		for sv, group := range groups {
			s.locked(func() {
				if sv.failure != nil && (sv.peer != nil || errors.Is(sv.failure, errStopped)) && ctx.Err() == nil {
					due = append(due, group...)
				}
			})
		}
	}
	return results
}

// assign finds each file's server, and makes sure that the server knows of the disk as it is.
func (s *Set) assign(results []*Result, watched bool) map[*server][]*Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, sv := range slices.Clone(s.servers) {
		if sv.Installed(sv.root) != sv.installed {
			sv.log.Note("Restarting, because packages have been installed or removed")
			sv.retire(errStopped)
			s.serveBuffers()
		}
	}
	for path, d := range s.documents {
		if !watched || slices.ContainsFunc(results, func(r *Result) bool { return r.Path == path }) {
			d.reread()
		}
	}
	groups := map[*server][]*Result{}
	for _, r := range results {
		sv, err := s.serverFor(r.Path)
		if r.Err = err; err == nil {
			r.Server, r.Err, groups[sv] = sv.Name, errStopped, append(groups[sv], r)
		}
	}
	return groups
}

func (sv *server) check(ctx context.Context, results []*Result) {
	s, silent := sv.set, false
	if s.locked(func() { silent = sv.silent }); silent {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.waits.answer/silentShare)
		defer cancel()
	}
	documents := make([]*document, len(results))
	open := func() bool {
		for n, r := range results {
			documents[n] = sv.take(r.Path)
			r.Unsaved, r.Err = documents[n].unsaved(), documents[n].unreadable
		}
		sv.checks++
		sv.sync()
		return true
	}
	err := sv.awaitBuild(ctx)
	if err == nil {
		err = sv.await(ctx, open)
	}
	if err != nil {
		err = sv.explain(ctx, err)
		for _, r := range results {
			r.Err = err
		}
		return
	}
	defer s.locked(func() {
		sv.checks--
		sv.slow = sv.slow && ctx.Err() != nil
		sv.sync()
	})
	var asking sync.WaitGroup
	room := make(chan struct{}, maxAsked)
	for n, r := range results {
		if r.Err != nil {
			continue
		}
		room <- struct{}{}
		r.Err = errStopped
		asking.Go(func() {
			defer fault.Survive("a check by a language server")
			defer func() { <-room }()
			problems, err := sv.diagnose(ctx, documents[n])
			if err == nil {
				s.locked(func() { err = sv.whyUnchecked(problems) })
			}
			r.Problems, r.Err = sorted(problems), sv.explain(ctx, err)
		})
	}
	asking.Wait()
}

// Handles reports whether some server is defined for a file, be it installed or not.
func (s *Set) Handles() func(path string) bool {
	definitions := s.options.Config().Definitions
	return func(path string) bool {
		_, ok := catalog.For(definitions, path)
		return ok
	}
}
