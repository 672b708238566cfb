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
	"bottega/backend/internal/store"
	"bottega/backend/internal/uploads"
	"bottega/backend/internal/web"
	"bottega/backend/internal/workspace"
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
	Chats     *Chats
	Calls     *Calls
	Approvals *Approvals
	Mcp       *Mcp
	Events    *Events
	Uploads   uploads.Store
}

// Project is an opened folder. It is safe for concurrent use.
type Project struct {
	Services
	// Main is the folder itself.
	Main *checkout.Checkout
	// Shared is what its checkouts have in common.
	Shared  checkout.Project
	version string
	servers *servers
	// places holds the checkout of each chat that does not run in Main.
	places sync.Map

	mu        sync.Mutex
	checkouts []*checkout.Checkout
	// drafts are the stores of the other checkouts.
	drafts   []*store.Chats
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
		Approve: options.Approve, Trust: options.Trust, Watch: options.Watch, Network: options.Network,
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
	p.checkouts = []*checkout.Checkout{p.Main}
	definitions := McpDefinitions{&p.Shared, p.Main.Guard()}
	p.servers.set = mcp.NewSet(mcp.Options{
		Root: place.Files.Root(), Dir: p.Shared.McpDir(), Version: p.version, Entries: definitions.Entries,
		Environment: p.Main.Environment, Grants: h.Config, Publish: p.Shared.Bus.Notify,
	})
	chats := chat.NewSet(chat.Options{Host: host{p}, Store: p.Shared.Store, LockDir: filepath.Join(place.DataDir, "running")})
	p.Services = Services{&Chats{chats, p}, &Calls{p}, &Approvals{p}, &Mcp{definitions, p.servers.set}, &Events{p}, p.Shared.Uploads}
	return p, nil
}

func openPlace(h *home.Home, dir string) (place checkout.Place, err error) {
	if place.Files, err = workspace.Open(dir); err != nil {
		return place, err
	}
	if place.DataDir, err = h.DataDirOf(h.Config.KnownAs(place.Files.Root(), dir)); err != nil {
		return place, err
	}
	place.Drafts, err = store.OpenChats(place.DataDir)
	return place, err
}

// OpenCheckout opens another working tree of the project, unless it is open. It closes with the project.
func (p *Project) OpenCheckout(dir string) (*checkout.Checkout, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errors.New("the folder has been closed")
	}
	place, err := openPlace(p.Shared.Home, dir)
	if err != nil {
		return nil, err
	}
	place.Name = place.Files.Root()
	for _, open := range p.checkouts {
		if open.Files().Root() == place.Name {
			return open, place.Drafts.Close()
		}
	}
	opened, err := checkout.Open(&p.Shared, place)
	if err != nil {
		return nil, errors.Join(err, place.Drafts.Close())
	}
	p.checkouts, p.drafts = append(p.checkouts, opened), append(p.drafts, place.Drafts)
	if p.attended {
		opened.Attend()
	}
	return opened, nil
}

// Place has a new chat run in a checkout for as long as the project is open.
func (p *Project) Place(chat string, in *checkout.Checkout) { p.places.Store(chat, in) }

func (p *Project) checkoutOf(chat string) *checkout.Checkout {
	if in, placed := p.places.Load(chat); placed {
		return in.(*checkout.Checkout)
	}
	return p.Main
}

func (p *Project) openCheckouts() []*checkout.Checkout {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.checkouts
}

// Subscribe is bus.Bus.Subscribe. The first subscriber that attends begins the background work.
func (p *Project) Subscribe(deliver func(event.Event), attends bool) (cancel func()) {
	cancel = p.Shared.Bus.Subscribe(deliver, attends)
	p.mu.Lock()
	defer p.mu.Unlock()
	if attends && !p.attended && !p.closed && p.Shared.Watch {
		p.attended = true
		for _, open := range p.checkouts {
			open.Attend()
		}
		p.followSettings(p.servers.followFiles(p.Main))
	}
	return cancel
}

// OnRaise has heard called when another window is asked to open this folder.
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
	err := p.Main.Close(p.servers.close)
	for n, other := range p.checkouts[1:] {
		err = errors.Join(err, other.Close(), p.drafts[n].Close())
	}
	return errors.Join(err, p.Shared.Store.Close())
}
