package brief

import (
	"context"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/rules"
)

// Terminals are the workspace's terminals.
type Terminals interface {
	DescribeShell(context.Context) string
	List() []event.Terminal
	LastOutput(id string) (string, error)
}

// Source is the project as it is now. It serves one message or one step, on one goroutine.
type Source struct {
	Workspace    *workspace.Workspace
	Library      *rules.Library
	Terminals    Terminals
	TerminalsDir string
	// Lints, if set, describes the errors that language servers have reported.
	Lints func() string
	// Mcp, if set, has the MCP servers.
	Mcp Mcp
	// HasLanguageServer reports whether one may run and is installed for the workspace's files.
	HasLanguageServer func(context.Context) bool
	// Declaration finds a symbol in a file.
	Declaration func(ctx context.Context, path, name string) (event.TextRange, error)
	// CanSearch reports whether a web search service is set up.
	CanSearch func() bool
	// Upload returns the bytes of a pasted or dropped file.
	Upload func(event.Upload) ([]byte, error)
	// Picture prepares an image for a model. It returns nil if the data is not an image.
	Picture func(data []byte) (*llm.Image, error)
	// Window, if set, returns the size of the model's context window in tokens.
	Window func() int
	// Warn tells the user of errors, once each.
	Warn func(...string)
}
