package lsp

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
	"bottega/backend/internal/lsp/rpc"
)

const (
	maxOutline = 5000
	// maxFound is how many of the workspace's symbols each server may add to a list.
	maxFound = 100
	// maxSurveyed is how many files are looked at to learn which servers a workspace has a use for.
	maxSurveyed = 5000
)

// Outline lists the symbols of the editor's text.
func (c *Code) Outline(ctx context.Context, path string) ([]lspapi.CodeSymbol, error) {
	return outline(ctx, c.set.ask, path)
}

func outline(ctx context.Context, ask asker, path string) ([]lspapi.CodeSymbol, error) {
	var tree []protocol.Symbol
	err := ask(ctx, request{path, "textDocument/documentSymbol", "list symbols", func(can protocol.Capabilities, d *document) any {
		if !can.DocumentSymbolProvider {
			return nil
		}
		return protocol.About(d.path)
	}}, &tree)
	flat := protocol.Outline(tree)
	for n := range flat {
		flat[n].Path = path
	}
	return flat[:min(len(flat), maxOutline)], err
}

// Symbols finds the workspace's symbols by a part of their names. If no server is running, it starts those that the files call for.
func (c *Code) Symbols(ctx context.Context, query string) ([]lspapi.CodeSymbol, error) {
	s := c.set
	s.Reconfigure()
	ctx, cancel := context.WithTimeout(ctx, s.waits.answer)
	defer cancel()
	var err error
	if len(s.started()) == 0 {
		err = errors.New("no language server is installed for this folder's files")
		s.survey(ctx, func(path string) bool {
			s.locked(func() {
				var sv *server
				if sv, err = s.serverFor(path); err == nil {
					sv.take(path) // some know of a project only through an open file
				}
			})
			return true
		})
	}
	var servers []*server
	if s.locked(func() { servers = slices.Clone(s.servers) }); len(servers) == 0 {
		return nil, err
	}
	return s.findSymbols(ctx, servers, query)
}

// RunningSymbols is Symbols from the servers that are running and answer before ctx ends.
func (s *Set) RunningSymbols(ctx context.Context, query string) []lspapi.CodeSymbol {
	found, _ := s.findSymbols(ctx, s.started(), query)
	return found
}

func (s *Set) started() (servers []*server) {
	s.locked(func() {
		servers = slices.DeleteFunc(slices.Clone(s.servers), func(sv *server) bool { return sv.peer == nil })
	})
	return servers
}

// findSymbols fails only if it finds nothing. Names that start with the query come first.
func (s *Set) findSymbols(ctx context.Context, servers []*server, query string) (found []lspapi.CodeSymbol, failure error) {
	answers := make([]rpc.Answer, len(servers))
	for n, sv := range servers {
		failure = cmp.Or(failure, sv.await(ctx, func() bool {
			if sv.sync(); sv.can.WorkspaceSymbolProvider {
				answers[n] = sv.peer.Ask("workspace/symbol", protocol.Object{"query": query})
			}
			return true
		}))
	}
	for _, answer := range answers {
		var symbols []protocol.Symbol
		if answer != nil {
			failure = cmp.Or(answer(ctx, &symbols), failure)
		}
		room := len(found) + maxFound
		for _, symbol := range symbols {
			own, inside := symbol.Own(), false
			if own.Path, inside = s.options.Workspace.Rel(own.Path); inside && len(found) < room && !slices.Contains(found, own) {
				found = append(found, own)
			}
		}
	}
	if len(found) == 0 && errors.Is(failure, context.DeadlineExceeded) {
		return nil, errors.New("the language servers did not respond in time. They may still be loading the project, so try again later")
	} else if len(found) == 0 {
		return nil, failure
	}
	fit := func(symbol lspapi.CodeSymbol) int {
		return protocol.Fit(strings.ToLower(symbol.Name[strings.LastIndexByte(symbol.Name, '.')+1:]), strings.ToLower(query))
	}
	slices.SortStableFunc(found, func(a, b lspapi.CodeSymbol) int { return fit(b) - fit(a) })
	return found, nil
}

// survey visits one file for each installed server that the workspace has a use for, until visit returns false. It starts none.
func (s *Set) survey(ctx context.Context, visit func(path string) bool) {
	config, ws := s.options.Config(), s.options.Workspace
	env, err := s.options.Environment(ctx)
	if err != nil {
		return
	}
	seen, tried, installed := 0, map[string]bool{}, map[string]bool{}
	_ = ws.Walk(ctx, ws.Root(), func(path string, entry fs.DirEntry) error { // what cannot be listed calls for no server
		if seen++; seen > maxSurveyed {
			return fs.SkipAll
		}
		d, handled := catalog.For(config.Definitions, path)
		if !handled || d.Disabled || installed[d.Name] || !entry.Type().IsRegular() {
			return nil
		}
		root := d.Root(ws.Root(), path)
		if tried[d.Name+root] {
			return nil
		}
		search, _ := s.search(d, root, env, config.Confine)
		_, err := d.Find(search)
		if tried[d.Name+root], installed[d.Name] = true, err == nil; err == nil && !visit(path) {
			return fs.SkipAll
		}
		return nil
	})
}

// Available reports whether a server may run, and is installed for some file of the workspace. It starts none.
func (s *Set) Available(ctx context.Context) (available bool) {
	if !s.options.Config().Trusted {
		return false
	}
	if available = len(s.started()) > 0; !available {
		s.survey(ctx, func(string) bool {
			available = true
			return false
		})
	}
	return available
}
