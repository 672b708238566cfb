// Package project is an opened folder: its chats, trust, approvals, MCP servers and checkouts.
package project

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/bus"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/config"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/guard/environ"
	"bottega/backend/internal/home"
	"bottega/backend/internal/mcp"
	"bottega/backend/internal/uploads"
	"bottega/backend/internal/web"
	"bottega/backend/internal/worktree"
)

// Options say how to open a project.
type Options struct {
	// Approve, Trust, Watch and Network are as in checkout.Project.
	Approve      setting.Approve
	Trust, Watch bool
	Network      web.Network
	// Version is this release, as MCP servers and trace collectors are told it.
	Version string
}

// Services are what a front end may ask of a project, whichever checkout it shows.
type Services struct {
	Chats       *Chats
	Calls       *Calls
	Mcp         *Mcp
	Events      *Events
	Worktrees   *Worktrees
	Comparisons *Comparisons
	Uploads     uploads.Store
}

// Project is an opened folder. It is safe for concurrent use.
type Project struct {
	Services
	Hosted *Hosted
	// Main is the folder itself.
	Main *checkout.Checkout
	// Shared is what its checkouts have in common.
	Shared    checkout.Project
	version   string
	servers   *servers
	worktrees *worktree.Set
	// opening is held while a worktree opens or closes.
	opening sync.Mutex

	mu       sync.Mutex
	others   []*openWorktree
	attended bool
	closed   bool
}

// Open opens the folder dir.
func Open(h *home.Home, dir string, options Options) (*Project, error) {
	place, err := openPlace(h, dir)
	if err != nil {
		return nil, err
	}
	p := &Project{version: options.Version, servers: &servers{known: map[string]map[string]string{}}}
	p.Shared = checkout.Project{
		Home: h, DataDir: place.DataDir, Store: place.Drafts, Bus: &bus.Bus{}, Keys: &home.Keys{},
		Uploads: uploads.Store(filepath.Join(place.DataDir, "uploads")), Mcp: p.servers, SideCall: host{p}.sideCall,
		Approve: options.Approve, Trust: options.Trust, Watch: options.Watch, Network: options.Network, Version: options.Version,
	}
	for _, variable := range []string{config.BraveKeyVariable, config.TavilyKeyVariable} {
		if key := strings.TrimSpace(os.Getenv(variable)); key != "" {
			p.Shared.Keys.Note(key)
			_ = environ.Conceal(variable) // it may fail where /proc is restricted; the sandbox hides our process in any case
		}
	}
	if p.Main, err = checkout.Open(&p.Shared, place); err != nil {
		return nil, errors.Join(err, place.Drafts.Close())
	}
	p.worktrees = &worktree.Set{
		Root: place.Files.Root(), Dir: filepath.Join(place.DataDir, "worktrees"), Folders: filepath.Join(h.Config.DataDir(), checkout.WorktreesFolder),
		Review: p.Main.Review(), Environment: p.Main.Environment, Untrusted: p.Main.Guard().Trust.UntrustedGit,
	}
	definitions := McpDefinitions{&p.Shared, p.Main.Guard()}
	p.servers.set = mcp.NewSet(mcp.Options{
		Root: place.Files.Root(), Dir: p.Shared.McpDir(), Version: p.version, Entries: p.servers.withAdded(definitions.Entries),
		Environment: p.Main.Environment, Grants: h.Config, Publish: p.Shared.Bus.Notify,
	})
	chats := chat.NewSet(chat.Options{Host: host{p}, Agent: p.hostedAgent, Checked: p.noteCheck, Store: p.Shared.Store, LockDir: filepath.Join(place.DataDir, "running")})
	p.Services = Services{&Chats{chats, p}, &Calls{p}, &Mcp{definitions, p.servers.set}, &Events{p}, &Worktrees{p}, &Comparisons{p}, p.Shared.Uploads}
	p.Hosted = &Hosted{p}
	return p, nil
}

// Subscribe wraps bus.Bus.Subscribe. The first interactive subscriber starts the background work.
func (p *Project) Subscribe(deliver func(event.Event), attends bool) (cancel func()) {
	cancel = p.Shared.Bus.Subscribe(deliver, attends)
	p.mu.Lock()
	defer p.mu.Unlock()
	if attends && !p.attended && !p.closed && p.Shared.Watch {
		p.attended = true
		p.Main.Attend()
		for _, open := range p.others {
			open.Attend()
		}
		p.followSettings(p.servers.followFiles(p.Main))
	}
	return cancel
}

// OnRaise registers a function to call when another window is asked to open this folder.
func (p *Project) OnRaise(heard func()) {
	p.Main.Watcher().OnSignal(home.RaiseFile(p.Shared.DataDir), heard)
}

// Close stops every turn and ends every process that the project started.
func (p *Project) Close() error {
	p.Chats.Close()
	p.mu.Lock()
	wasClosed := p.closed
	p.closed = true
	p.mu.Unlock()
	if wasClosed {
		return nil
	}
	p.opening.Lock()
	defer p.opening.Unlock()
	var err error
	for _, other := range p.others {
		err = errors.Join(err, other.close())
	}
	return errors.Join(err, p.Main.Close(p.servers.close), p.Shared.Store.Close())
}
