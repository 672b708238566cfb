// Package checkout is one working tree of a project: its files, review, terminals, git, language servers, index and tools.
package checkout

import (
	"context"
	"path/filepath"
	"sync"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/bus"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/editor"
	"bottega/backend/internal/guard/sandbox"
	"bottega/backend/internal/home"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/review"
	"bottega/backend/internal/sourcecontrol"
	"bottega/backend/internal/store"
	"bottega/backend/internal/terminal"
	"bottega/backend/internal/uploads"
	"bottega/backend/internal/web"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/filelist"
	"bottega/backend/internal/workspace/watch"
)

// Project is what the checkouts of one project share.
type Project struct {
	Home *home.Home
	// DataDir holds the project's chats, trust and approval rules.
	DataDir string
	Store   *store.Chats
	Bus     *bus.Bus
	Keys    *home.Keys
	Uploads uploads.Store
	Mcp     Mcp
	// Approve, if set, overrides the approval setting.
	Approve setting.Approve
	// Trust allows the programs that a checkout defines when it opens to run, without storing that decision.
	Trust bool
	// Watch starts a file watcher. One-off commands leave it unset.
	Watch bool
	// Version is this release.
	Version string
	// Network is used for all web requests.
	Network web.Network
	// SideCall asks a chat's models outside its turns.
	SideCall func(context.Context, SideCall, func(llm.Delta)) (llm.Message, error)

	mainTerminals *terminal.Set
}

// SideCall is a model call outside any turn. It adds nothing to the history.
type SideCall struct {
	// Chat shows the call in its inspector and its spending. It need not have a turn yet.
	Chat    string
	Purpose event.CallPurpose
	// Request builds the request for whichever model of the chain is being tried.
	Request func(llm.Profile) (llm.Request, error)
}

// Place says which working tree to open.
type Place struct {
	Files *workspace.Workspace
	// DataDir holds its review, terminals and index.
	DataDir string
	// Drafts holds its unsaved text and the window's state.
	Drafts *store.Chats
	// Name marks its events. The main checkout has none.
	Name string
	// Start is set for a worktree.
	Start review.Start
	// SetupLog, if set, has the output of its setup, which the model may read.
	SetupLog string
	// Reverted, if set, is told of the files that a reject has changed, or a restore to a checkpoint.
	Reverted func(ctx context.Context, paths []string, checkpoint int64) error
}

// parts are the lower layers on which a checkout's services are built.
type parts struct {
	project   *Project
	files     *workspace.Workspace
	dataDir   string
	drafts    *store.Chats
	name      string
	reverted  func(ctx context.Context, paths []string, checkpoint int64) error
	guard     *Guard
	watcher   *watch.Watcher // nil without Project.Watch
	review    *review.Review
	terminals *terminal.Set
	servers   *sandbox.Servers
	list      *filelist.List
}

// Services are what a front end may ask of a checkout.
type Services struct {
	Folder    *Folder
	Tree      *Tree
	Search    *Search
	Index     *Index
	Languages *Languages
	Changes   *Changes
	Terminals *Terminals
	Commits   *Commits
	Mentions  *Mentions
	Documents *editor.Documents
	Open      *editor.Open
	Inline    *editor.Inline
	Snippets  *editor.Snippets
	Presence  *Presence
	Preview   *Preview

	Predictions *editor.Predictions
}

// Checkout is one open working tree. It is safe for concurrent use.
type Checkout struct {
	*parts
	Services
	Repository   *sourcecontrol.Repository
	PullRequests *PullRequests
	host         *host
}

// Open is quick: each part does its slow work in the background, or when it is first used.
func Open(project *Project, place Place) (*Checkout, error) {
	p := &parts{project: project, files: place.Files, dataDir: place.DataDir, drafts: place.Drafts, name: place.Name, reverted: place.Reverted}
	if project.Watch {
		p.watcher = watch.New(p.files, p.dataDir)
	}
	var err error
	if p.review, err = review.Open(review.Options{Workspace: p.files, Dir: p.dataDir, Watcher: p.watcher, UserBusy: p.userBusySince, Start: place.Start}); err != nil {
		p.closeWatcher()
		return nil, err
	}
	p.guard, p.list = NewGuard(project, p.files, p.dataDir), filelist.New(p.files, p.watcher)
	if place.SetupLog != "" {
		p.guard.gate.Readable = append(p.guard.gate.Readable, place.SetupLog)
	}
	h := &host{parts: p, index: &Index{parts: p}}
	p.terminals = h.newTerminals()
	p.guard.gate.TerminalAccess = p.terminals.Access
	p.servers = p.guard.Sandbox.Servers(p.terminals.SandboxListens)
	h.languages, h.web, h.agents = newLanguages(p), newWebAccess(p), h.newAgents()
	repository := sourcecontrol.New(sourcecontrol.Options{
		Workspace: p.files, Dir: filepath.Join(p.dataDir, "git"),
		Environment: p.terminals.Environment, Untrusted: p.guard.Trust.UntrustedGit, Write: p.review.UserWriter().Write,
		UntrustedTransfer: p.guard.Trust.UntrustedTransfer, Review: p.review,
	})
	documents, open := editor.New(editor.Options{
		Files: p.files, Store: p.drafts, Write: p.review.UserWriter().Write, Follow: p.follow, Servers: h.languages.servers, Publish: p.publish,
	})
	h.documents, h.presence = documents, newPresence(h)
	return &Checkout{parts: p, host: h, Repository: repository, PullRequests: &PullRequests{p, repository}, Services: Services{
		Folder: &Folder{p}, Tree: &Tree{p}, Search: &Search{parts: p}, Index: h.index, Languages: h.languages,
		Changes: newChanges(p), Terminals: &Terminals{p}, Commits: &Commits{p, repository}, Mentions: &Mentions{p, h.languages},
		Documents: documents, Open: open, Snippets: p.newSnippets(), Predictions: h.newPredictions(open), Presence: h.presence,
		Preview: &Preview{h.web},
		Inline:  editor.NewInline(editor.InlineOptions{Rules: h.rulesFor, Ask: p.askInline, Publish: p.publish, Open: open}),
	}}, nil
}

// Attend starts the background work that keeps the window's views up to date. Command-line runs skip it to save CPU.
// It needs Project.Watch, and must be called at most once.
func (c *Checkout) Attend() {
	c.review.Listen(func() { c.notify(event.ReviewChanged) })
	c.watcher.Subscribe(func(paths []string) {
		c.project.Bus.Notify(event.Event{Type: event.FilesChanged, Checkout: c.name, Paths: paths})
	})
	c.watcher.OnRepository(func() { c.notify(event.GitChanged) })
	c.watcher.Start()
	c.review.Prepare()
	if c.name == "" { // an idle worktree runs no process
		c.terminals.Warm()
	}
}

// ForChats is the checkout as a turn sees it.
func (c *Checkout) ForChats() chat.Checkout { return c.host }

// Files are its paths and ignore rules.
func (c *Checkout) Files() *workspace.Workspace { return c.files }

// Guard is its gate, sandbox and trust.
func (c *Checkout) Guard() *Guard { return c.guard }

// Review is its journal.
func (c *Checkout) Review() *review.Review { return c.review }

// Watcher is nil without Project.Watch.
func (c *Checkout) Watcher() *watch.Watcher { return c.watcher }

// Environment is for a program that the user has set up, such as a server.
func (c *Checkout) Environment(ctx context.Context) ([]string, error) { return c.childEnvironment(ctx) }

// Close ends every process that the checkout started. Its turns must have ended. beside runs while the servers stop.
func (c *Checkout) Close(beside ...func()) error {
	c.Presence.close()
	c.Open.StoreUnsaved() // the window has already asked about any that fail
	editor.Settle(c.Predictions)
	var closing sync.WaitGroup
	for _, end := range append(beside, c.Index.close, c.Languages.servers.Close, c.host.web.browsers.Close, c.Repository.Close, c.host.agents.Close) {
		closing.Go(fault.Contained("closing a part of the folder", end))
	}
	closing.Wait()
	c.servers.Close()
	c.terminals.Close()
	c.guard.Sandbox.Close()
	defer c.closeWatcher()
	return c.review.Close()
}

func (p *parts) closeWatcher() {
	if p.watcher != nil {
		p.watcher.Close()
	}
}

// follow watches a folder for changes, even if it is ignored.
func (p *parts) follow(dir string) {
	if p.watcher != nil && p.files.Ignored(dir, true) {
		p.watcher.Follow(dir)
	}
}

func (p *parts) publish(e event.Event) {
	e.Checkout = p.name
	p.project.Bus.Publish(e)
}

func (p *parts) notify(change event.Type) {
	p.project.Bus.Notify(event.Event{Type: change, Checkout: p.name})
}

// childEnvironment first notes the API keys that are in the environment, since a server may start before any has been used.
func (p *parts) childEnvironment(ctx context.Context) ([]string, error) {
	for n, provider := range p.project.Home.Config.Settings().Providers {
		if provider.Key == setting.KeyEnvironment || provider.Key == setting.KeyInFile {
			if key, err := p.project.Home.Config.Key(provider.BaseURL, n == 0); err == nil {
				p.project.Keys.Note(key)
			}
		}
	}
	return p.terminals.Environment(ctx)
}
