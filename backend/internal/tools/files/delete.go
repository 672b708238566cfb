package files

import (
	_ "embed" // for the description

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/workspace"
)

//go:embed delete.md
var deleteDescription string

type deleteArgs struct {
	Path string `json:"path"`
}

// Delete is the tool that removes a file or a link, or ends a terminal.
func Delete(ws *workspace.Workspace, writer Writer, terminals Terminals) tool.Tool {
	return tool.Define("Delete", deleteDescription, func(args deleteArgs) (tool.Call, error) {
		abs, err := resolveWith(ws, ws.ResolveEntry, args.Path)
		if err != nil {
			return tool.Call{}, err
		}
		if id, users, ok := terminals.Lookup(abs); ok {
			return terminal{terminals, id, users}.end(), nil
		}
		return editor{ws: ws, writer: writer}.call([]string{abs}, func(d *draft) error { return d.remove(abs) }, tool.Edit{Path: abs, Deletes: true}), nil
	})
}
