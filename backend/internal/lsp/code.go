package lsp

import (
	"context"
	"strings"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

// Code is the service for the editor's code actions, renames, signatures and symbols. It changes no file.
type Code struct{ set *Set }

// Code returns that service.
func (s *Set) Code() *Code { return &Code{s} }

// Signature describes the call around a place, or returns nil.
func (c *Code) Signature(ctx context.Context, path string, at lspapi.Position) (*lspapi.Signature, error) {
	var help protocol.SignatureHelp
	err := c.set.ask(ctx, request{path, "textDocument/signatureHelp", "show signatures", func(can protocol.Capabilities, d *document) any {
		return placed(can.SignatureHelpProvider, d.path, at, nil)
	}}, &help)
	signature := help.Own()
	if signature != nil {
		signature.Docs = clip.Prefix(signature.Docs, maxHover)
	}
	return signature, err
}

// Rename returns the edits that would rename the symbol at a place, in the editor's text where a file is open.
func (c *Code) Rename(ctx context.Context, path string, at lspapi.Position, name string) ([]lspapi.FileEdit, error) {
	c.checked(ctx, path) // until then, a server may answer from a part of the project
	return c.set.rename(ctx, c.set.ask, path, at, name)
}

func (s *Set) rename(ctx context.Context, ask asker, path string, at lspapi.Position, name string) ([]lspapi.FileEdit, error) {
	return s.fileEdits(ctx, ask, func(ask asker) ([]protocol.DocumentChange, error) {
		var edit *protocol.WorkspaceEdit
		err := ask(ctx, request{path, "textDocument/rename", "rename", func(can protocol.Capabilities, d *document) any {
			params := placed(can.RenameProvider, d.path, at, nil)
			if object, offered := params.(protocol.Object); offered {
				object["newName"] = strings.TrimSpace(name)
			}
			return params
		}}, &edit)
		return edit.Steps(), err
	})
}
