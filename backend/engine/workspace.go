package engine

import (
	"context"

	"bottega/backend/event"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/editor"
	"bottega/backend/internal/project"
	"bottega/backend/internal/search/index"
	"bottega/backend/internal/uploads"
	"bottega/backend/internal/workspace/buffer"
)

// Purpose says how much of a workspace to start.
type Purpose int

// The purposes for which a workspace is opened.
const (
	// ForReview opens a workspace to read the pending changes or make one decision. Nothing runs in the background.
	ForReview Purpose = iota
	// ForRun runs turns with nobody available to answer approvals.
	ForRun
	// ForWindow runs turns with a user who can answer approvals.
	ForWindow
	// ForClients acts as ForWindow while a client follows the events, and otherwise as ForRun.
	ForClients
)

// Options say how to open a workspace.
type Options struct {
	Purpose Purpose
	// Approve, if set, overrides the approval setting.
	Approve event.Approve
	// Trust allows the programs that the workspace currently defines to run, without storing that decision.
	Trust bool
	// OnEvent gets every event, in order. It must be quick, and must not call the Workspace.
	OnEvent func(event.Event)
}

// These aliases keep the embedded fields private.
type (
	chats       = project.Chats
	calls       = project.Calls
	approvals   = project.Approvals
	mcpSettings = project.Mcp
	worktrees   = project.Worktrees
	comparisons = project.Comparisons
	attachments = uploads.Store
	folder      = checkout.Folder
	tree        = checkout.Tree
	fileSearch  = checkout.Search
	searchIndex = checkout.Index
	languages   = checkout.Languages
	changes     = checkout.Changes
	terminals   = checkout.Terminals
	commits     = checkout.Commits
	mentions    = checkout.Mentions
	documents   = editor.Documents
	inlineEdits = editor.Inline
)

// Workspace is an open folder with its chats, review and terminals. It is safe for concurrent use.
type Workspace struct {
	*chats
	*calls
	*approvals
	*mcpSettings
	*worktrees
	*comparisons
	attachments
	*folder
	*tree
	*fileSearch
	*searchIndex
	*languages
	*changes
	*terminals
	*commits
	*mentions
	*documents
	*inlineEdits
	core *project.Project
	// in is the checkout whose services these are.
	in *checkout.Checkout
}

// Open opens the folder dir.
func (h *Home) Open(dir string, options Options) (*Workspace, error) {
	p, err := project.Open(h.core, dir, project.Options{
		Approve: options.Approve, Trust: options.Trust, Watch: options.Purpose != ForReview, Network: h.network, Version: Version,
	})
	if err != nil {
		return nil, err
	}
	if options.OnEvent == nil {
		options.OnEvent = func(event.Event) {}
	}
	p.Subscribe(options.OnEvent, options.Purpose == ForWindow)
	return workspaceOf(p, p.Main), nil
}

func workspaceOf(p *project.Project, c *checkout.Checkout) *Workspace {
	return &Workspace{
		p.Chats, p.Calls, p.Approvals(c), p.Mcp, p.Worktrees, p.Comparisons, p.Uploads,
		c.Folder, c.Tree, c.Search, c.Index, c.Languages, c.Changes, c.Terminals, c.Commits, c.Mentions, c.Documents, c.Inline, p, c,
	}
}

// Checkout returns a view of the workspace for the worktree at this path: the same chats, with the worktree's files, review and terminals.
// The view closes, and the returned context ends, when w closes or the worktree is removed.
func (w *Workspace) Checkout(path string) (*Workspace, context.Context, error) {
	c, err := w.core.OpenCheckout(path)
	if err != nil {
		return nil, nil, err
	}
	return workspaceOf(w.core, c), c.Lifetime(), nil
}

// Services returns this folder's services, keyed by the prefix of their method names.
func (w *Workspace) Services() map[string][]any {
	return map[string][]any{
		"": {
			w.core.Events, w.chats, w.calls, w.approvals, w.mcpSettings, w.worktrees, w.comparisons, w.attachments, w.folder, w.tree, w.fileSearch,
			w.searchIndex, w.languages, w.changes, w.terminals, w.commits, w.mentions, w.documents, w.in.Open, w.inlineEdits,
			w.in.Predictions,
			w.in.Presence,
			w.in.Preview,
			w.core.Hosted,
		},
		"Git":      {w.in.Repository, w.in.Repository.Remotes, w.in.PullRequests},
		"Language": {struct{ LanguageServers }{w.LanguageServers()}, w.in.LanguageServers().Code(), w.in.Snippets},
	}
}

// AddMcpServers adds MCP servers until the workspace closes. They need no trust, and override other servers with the same name.
func (w *Workspace) AddMcpServers(servers map[string]event.McpDefinition) {
	w.core.AddMcpServers(servers)
}

// Close stops every turn and ends every process that the workspace started.
func (w *Workspace) Close() error { return w.core.Close() }

// Git returns the workspace's repository, which need not exist yet.
func (w *Workspace) Git() Git { return w.in.Repository }

// LanguageServers returns the workspace's servers. It starts none.
func (w *Workspace) LanguageServers() LanguageServers { return w.in.LanguageServers() }

// OnKnock registers a function to call when another window is asked to open this folder.
func (w *Workspace) OnKnock(heard func()) { w.core.OnRaise(heard) }

// UploadFile is Upload for a file on this machine's disk.
func (w *Workspace) UploadFile(path string) (event.Upload, error) {
	return uploads.File(w.attachments, path)
}

// RevealEntry shows a file or folder in this machine's file manager, which keeps running after the workspace closes.
func (w *Workspace) RevealEntry(ctx context.Context, name string) error {
	return w.in.Reveal(ctx, name)
}

// ErrNoChanges is what FindBugs returns when nothing has changed.
var ErrNoChanges = checkout.ErrNoChanges

// FollowWorktreeSetup passes the output of a worktree's setup to show, and returns when that has ended.
func (w *Workspace) FollowWorktreeSetup(ctx context.Context, name string, show func(string)) error {
	return w.core.FollowSetup(ctx, name, show)
}

// NewChatID returns the ID for a new chat, which is created by its first message.
func NewChatID() string { return new(chats).NewChatID() }

// Merge joins unsaved text with a change on disk. Both come from base.
func Merge(base, mine, theirs string) event.Merged { return buffer.Merge(base, mine, theirs) }

// CheckSearch validates the arguments of a semantic search.
func CheckSearch(query string, limit int) error {
	return index.Request{Query: query, Limit: limit}.Check()
}
