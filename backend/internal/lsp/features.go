package lsp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
	"bottega/backend/internal/lsp/rpc"
)

const (
	maxLocations = 1000
	maxHover     = 20_000
)

// request is a question about the editor's text.
type request struct {
	path, method string
	// does names the feature, for the error from a server that lacks it.
	does string
	// params returns nil if the server does not offer it. It is called under the lock.
	params func(can protocol.Capabilities, d *document) any
}

// asker puts a request to its file's server.
type asker func(ctx context.Context, r request, result any) error

func (s *Set) ask(ctx context.Context, r request, result any) error {
	return s.askAbout(ctx, r, false, result)
}

// askAbout waits until the server has the editor's text, or else the saved one.
func (s *Set) askAbout(ctx context.Context, r request, saved bool, result any) (err error) {
	ctx, cancel := context.WithTimeout(ctx, s.waits.answer)
	defer cancel()
	r.path = s.options.Workspace.Abs(r.path)
	var sv *server
	var d *document
	s.locked(func() {
		if d = s.documents[r.path]; !saved && (d == nil || d.buffer == nil) {
			err = errOutOfStep
		} else if sv, err = s.serverFor(r.path); err == nil {
			d = sv.take(r.path)
			sv.sync()
		}
	})
	for err == nil {
		var answer rpc.Answer
		closed := false
		err = sv.await(ctx, func() bool { // during a check the server has the saved text
			var wanted string
			if wanted, closed = d.wanted(saved); !closed && (d.version == 0 || d.text != wanted) {
				return false
			}
			if params := r.params(sv.can, d); params != nil && !closed {
				answer = sv.peer.Ask(r.method, params)
			}
			return true
		})
		switch {
		case err != nil:
		case closed:
			return errors.New("the file has been closed or deleted")
		case answer == nil:
			return fmt.Errorf("%s cannot %s", sv.Name, r.does)
		default:
			if err = answer(ctx, result); !rpc.IsSuperseded(err) {
				return sv.explain(ctx, err)
			}
			err = pause(ctx, retryDelay)
		}
	}
	if sv != nil {
		err = sv.explain(ctx, err)
	}
	return err
}

// placed returns the parameters of a question about one place, or nil unless it is offered.
func placed(offered protocol.Offer, path string, at lspapi.Position, context protocol.Object) any {
	if !offered {
		return nil
	}
	params := protocol.About(path)
	if params["position"] = protocol.At(at); context != nil {
		params["context"] = context
	}
	return params
}

// Hover returns Markdown on what is at a place, or "".
func (s *Set) Hover(ctx context.Context, path string, at lspapi.Position) (string, error) {
	var hover struct {
		Contents protocol.OneOrMany[protocol.Markdown]
	}
	err := s.ask(ctx, request{path, "textDocument/hover", "describe code", func(can protocol.Capabilities, d *document) any {
		return placed(can.HoverProvider, d.path, at, nil)
	}}, &hover)
	var text string
	for _, part := range hover.Contents {
		text += string(part) + "\n\n"
	}
	return strings.TrimSpace(clip.Prefix(text, maxHover)), err
}

// Complete returns what may be typed at a place. Unless the user has asked, it does so only within a word or after one of the server's triggers.
func (s *Set) Complete(ctx context.Context, path string, at lspapi.Position, explicit bool) (lspapi.Completions, error) {
	const invoked, triggered = 1, 2
	var list protocol.CompletionList
	var typed string
	resolvable, unwanted := false, false
	err := s.ask(ctx, request{path, "textDocument/completion", "complete code", func(can protocol.Capabilities, d *document) any {
		if can.CompletionProvider == nil {
			return nil
		}
		typed, resolvable = protocol.WordBefore(d.text, at), can.CompletionProvider.ResolveProvider
		why, before := protocol.Object{"triggerKind": invoked}, d.text[:protocol.Offset(d.text, at)]
		if typed == "" && !explicit {
			triggers := can.CompletionProvider.TriggerCharacters
			n := slices.IndexFunc(triggers, func(trigger string) bool { return strings.HasSuffix(before, trigger) })
			if unwanted = n < 0; unwanted {
				return nil
			}
			why = protocol.Object{"triggerKind": triggered, "triggerCharacter": triggers[n]}
		}
		return placed(true, d.path, at, why)
	}}, &list)
	if unwanted {
		return lspapi.Completions{}, nil
	}
	return list.Own(typed, resolvable), err
}

// Resolve fills in the completion that has a token.
func (s *Set) Resolve(ctx context.Context, path, token string) (lspapi.Completion, error) {
	if !json.Valid([]byte(token)) {
		return lspapi.Completion{}, errors.New("that completion token is not valid")
	}
	var item protocol.CompletionItem
	err := s.ask(ctx, request{path, "completionItem/resolve", "", func(protocol.Capabilities, *document) any { return json.RawMessage(token) }}, &item)
	return item.Own(), err
}

// Definition finds where the name at a place is defined.
func (s *Set) Definition(ctx context.Context, path string, at lspapi.Position) (lspapi.Locations, error) {
	return s.locate(ctx, s.ask, s.shownText, definitionRequest(path, at))
}

func definitionRequest(path string, at lspapi.Position) request {
	return request{path, "textDocument/definition", "find definitions", func(can protocol.Capabilities, d *document) any {
		return placed(can.DefinitionProvider, d.path, at, nil)
	}}
}

// References finds where the name at a place is defined or used.
func (s *Set) References(ctx context.Context, path string, at lspapi.Position) (lspapi.Locations, error) {
	return s.locate(ctx, s.ask, s.shownText, referencesRequest(path, at))
}

func referencesRequest(path string, at lspapi.Position) request {
	return request{path, "textDocument/references", "find references", func(can protocol.Capabilities, d *document) any {
		return placed(can.ReferencesProvider, d.path, at, protocol.Object{"includeDeclaration": true})
	}}
}

func (s *Set) locate(ctx context.Context, ask asker, textOf func(path string) string, r request) (lspapi.Locations, error) {
	var found protocol.OneOrMany[protocol.Location]
	err := ask(ctx, r, &found)
	var list []lspapi.Location
	for _, l := range found {
		if path, where := protocol.Path(cmp.Or(l.TargetURI, l.URI)), cmp.Or(l.TargetSelectionRange, l.Range); path != "" && where != nil {
			list = append(list, lspapi.Location{Path: path, Range: where.Own()})
		}
	}
	slices.SortFunc(list, func(a, b lspapi.Location) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Range.Start.Line-b.Range.Start.Line, a.Range.Start.Column-b.Range.Start.Column)
	})
	list = slices.Compact(list)
	locations := lspapi.Locations{List: list[:min(len(list), maxLocations)], Total: len(list)}
	var path string
	var lines []string
	for n := range locations.List {
		l := &locations.List[n]
		if l.Path != path {
			path, lines = l.Path, strings.Split(textOf(l.Path), "\n")
		}
		if l.Path, _ = s.options.Workspace.Rel(l.Path); l.Range.Start.Line <= len(lines) {
			l.Preview = firstLine(lines[l.Range.Start.Line-1])
		}
	}
	return locations, err
}

func (s *Set) shownText(path string) (text string) {
	s.locked(func() {
		if d := s.documents[path]; d != nil && d.buffer != nil {
			text = d.buffer.text
		}
	})
	if text == "" {
		return savedText(path)
	}
	return text
}

// Format returns the changes that would format the editor's text.
func (s *Set) Format(ctx context.Context, path string, indent int, spaces bool) ([]lspapi.TextChange, error) {
	var edits []protocol.TextEdit
	err := s.ask(ctx, request{path, "textDocument/formatting", "format code", func(can protocol.Capabilities, d *document) any {
		if !can.DocumentFormattingProvider {
			return nil
		}
		params := protocol.About(d.path)
		params["options"] = protocol.Object{"tabSize": indent, "insertSpaces": spaces}
		return params
	}}, &edits)
	return protocol.Changes(edits), err
}
