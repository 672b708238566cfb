package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

const organizeImports = "source.organizeImports"

// editingKinds are the kinds of action that change code, in the order of the menu. The rest open pages or run tests.
var editingKinds = []string{"quickfix", "", "refactor", organizeImports, "source.fixAll", "source.addMissingImports", "source.removeUnusedImports"}

func rank(a protocol.CodeAction) int {
	if a.IsPreferred && a.Is("quickfix") {
		return 0
	}
	return 1 + slices.IndexFunc(editingKinds, a.Is)
}

// CodeActions lists the fixes for the problems in a range, and then the refactorings.
func (c *Code) CodeActions(ctx context.Context, path string, within lspapi.TextRange) (list []lspapi.CodeAction, err error) {
	actions, _, err := c.actions(ctx, c.set.ask, path, within, nil)
	for _, action := range actions {
		if own := (lspapi.CodeAction{Title: action.Title, Kind: action.Kind}); !slices.Contains(list, own) {
			list = append(list, own)
		}
	}
	return list, err
}

// CodeActionEdits returns the edits of one of the CodeActions.
func (c *Code) CodeActionEdits(ctx context.Context, path string, within lspapi.TextRange, chosen lspapi.CodeAction) ([]lspapi.FileEdit, error) {
	return c.set.fileEdits(ctx, c.set.ask, func(ask asker) ([]protocol.DocumentChange, error) {
		actions, sv, err := c.actions(ctx, ask, path, within, nil)
		if err != nil {
			return nil, err
		}
		n := slices.IndexFunc(actions, func(a protocol.CodeAction) bool { return a.Title == chosen.Title && a.Kind == chosen.Kind })
		if n < 0 {
			return nil, errors.New("the code has changed, and this action no longer applies")
		}
		return sv.stepsOf(ctx, ask, path, actions[n])
	})
}

// OrganizeImports returns the edits that sort a file's imports, and add or remove some as its server sees fit.
func (c *Code) OrganizeImports(ctx context.Context, path string) ([]lspapi.FileEdit, error) {
	return c.set.fileEdits(ctx, c.set.ask, func(ask asker) ([]protocol.DocumentChange, error) {
		start := lspapi.Position{Line: 1, Column: 1}
		actions, sv, err := c.actions(ctx, ask, path, lspapi.TextRange{Start: start, End: start}, []string{organizeImports})
		n := slices.IndexFunc(actions, func(a protocol.CodeAction) bool { return a.Is(organizeImports) })
		if n < 0 {
			return nil, err
		}
		return sv.stepsOf(ctx, ask, path, actions[n])
	})
}

func (c *Code) actions(ctx context.Context, ask asker, path string, within lspapi.TextRange, only []string) (actions []protocol.CodeAction, sv *server, err error) {
	const invoked = 1
	why := protocol.Object{"triggerKind": invoked, "diagnostics": []json.RawMessage{}}
	if only != nil {
		why["only"] = only
	} else if found := diagnostics(c.checked(ctx, path), within); found != nil {
		why["diagnostics"] = found
	}
	var can protocol.Capabilities
	err = ask(ctx, request{path, "textDocument/codeAction", "offer code actions", func(offered protocol.Capabilities, d *document) any {
		if sv, can = d.server, offered; !can.CodeActionProvider.Offer {
			return nil
		}
		params := protocol.About(d.path)
		params["range"], params["context"] = protocol.Range{Start: protocol.At(within.Start), End: protocol.At(within.End)}, why
		return params
	}}, &actions)
	actions = slices.DeleteFunc(actions, func(a protocol.CodeAction) bool {
		// A command that the server does not list is meant for one editor's extension.
		works := a.Edit != nil || can.Executes(a.Command.Command) || a.Command.Command == "" && can.CodeActionProvider.Resolves
		return !works || a.Disabled != nil || !slices.ContainsFunc(editingKinds, a.Is)
	})
	slices.SortStableFunc(actions, func(a, b protocol.CodeAction) int { return rank(a) - rank(b) })
	return actions, sv, err
}

// checked waits until the server has checked the editor's current text, and returns its problems.
func (c *Code) checked(ctx context.Context, path string) []lspapi.Problem {
	s := c.set
	known := s.BufferProblems(path)
	var d *document
	var sv *server
	s.locked(func() {
		if d = s.documents[s.options.Workspace.Abs(path)]; d != nil && d.server != nil && d.server.checks == 0 {
			sv = d.server
			sv.sync()
		}
	})
	if sv != nil && known.Revision == 0 {
		ctx, cancel := context.WithTimeout(ctx, s.waits.answer)
		defer cancel()
		known.List, _ = sv.diagnose(ctx, d) // the request that follows says what is wrong
	}
	return known.List
}

// diagnostics are the problems that touch a range, or else its lines, in the server's own words.
func diagnostics(problems []lspapi.Problem, within lspapi.TextRange) (found []json.RawMessage) {
	var onLines []json.RawMessage
	for _, p := range problems {
		if protocol.Compare(p.Range.Start, within.End) <= 0 && protocol.Compare(within.Start, p.Range.End) <= 0 {
			found = append(found, json.RawMessage(p.Raw))
		} else if p.Range.Start.Line <= within.End.Line && within.Start.Line <= p.Range.End.Line {
			onLines = append(onLines, json.RawMessage(p.Raw))
		}
	}
	if found == nil {
		return onLines
	}
	return found
}

// stepsOf gets an action's edit: from the action, by resolving it, or by having the server run its command.
func (sv *server) stepsOf(ctx context.Context, ask asker, path string, action protocol.CodeAction) ([]protocol.DocumentChange, error) {
	if raw := action.Raw; action.Edit == nil && action.Command.Command == "" {
		err := ask(ctx, request{path, "codeAction/resolve", "", func(protocol.Capabilities, *document) any { return raw }}, &action)
		if err != nil {
			return nil, err
		}
	}
	if action.Edit != nil || action.Command.Command == "" {
		return action.Edit.Steps(), nil
	}
	var steps []protocol.DocumentChange
	err := sv.await(ctx, func() bool {
		free := sv.collected == nil
		if free {
			sv.collected = &steps
		}
		return free
	})
	if err != nil {
		return nil, sv.explain(ctx, err)
	}
	err = ask(ctx, request{path, "workspace/executeCommand", "", func(protocol.Capabilities, *document) any { return action.Command }}, nil)
	sv.set.locked(func() {
		sv.collected = nil
		sv.markActive()
	})
	if len(steps) > 0 {
		return steps, nil // what failed after the edit is a request that only some editor's extension knows
	}
	return nil, err
}

// collect answers a server's request to edit files. It is accepted only as the result of a command that the user chose.
func (sv *server) collect(edit *protocol.WorkspaceEdit) protocol.Object {
	if sv.collected != nil {
		*sv.collected = append(*sv.collected, edit.Steps()...)
	}
	return protocol.Object{"applied": sv.collected != nil}
}
