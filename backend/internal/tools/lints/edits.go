package lints

import (
	"context"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/lsp"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/workspace"
)

// Unrequested reports to the model hold at most maxUnasked errors, in at most maxUnaskedText bytes.
const (
	maxUnasked     = 20
	maxUnaskedText = 4000
)

// AfterEdits wraps a tool so that each edit's result lists the errors that it introduced. follower returns nil while no server may run.
func AfterEdits(t tool.Tool, ws *workspace.Workspace, follower func() *lsp.Follower) tool.Tool {
	return t.Wrap(func(call tool.Call) tool.Call {
		if !call.Edits {
			return call
		}
		edit, paths := call.Run, call.Effects.Writes
		call.Run = func(ctx context.Context, update func(event.ToolView)) (tool.Result, error) {
			f := follower()
			if f == nil {
				return edit(ctx, update)
			}
			f.BeforeEdit(ctx, paths)
			result, err := edit(ctx, update)
			if err == nil {
				if text := DescribeNew(ws, f.AfterEdit(ctx, paths)); text != "" {
					result.Text += "\n\n" + text
				}
			}
			return result, err
		}
		return call
	})
}

// DescribeNew describes the errors that have come since a chat's edits. It returns "" for none.
func DescribeNew(ws *workspace.Workspace, newErrors lsp.NewErrors) string {
	text := Known(ws, newErrors.Errors)
	switch {
	case text == "":
		return ""
	case newErrors.Unsure:
		return "The language server reports errors in the files you edited. Some may be older than your edits:\n" + text
	}
	return "The language server reports new errors since you edited:\n" + text
}

// Known lists the first of some errors, except for those in hidden files.
func Known(ws *workspace.Workspace, errors []lspapi.Problem) string {
	if len(errors) == 0 {
		return ""
	}
	hiding := ws.HidingRules()
	hidden := func(p lspapi.Problem) bool { return hiding.Hidden(ws.Abs(p.Path), false) }
	return list(slices.DeleteFunc(errors, hidden), maxUnasked, maxUnaskedText)
}
