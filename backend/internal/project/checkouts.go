package project

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/chat"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/home"
	"bottega/backend/internal/store"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/worktree/worktreeapi"
)

var errClosed = errors.New("the folder has been closed")

// openWorktree is a worktree's checkout, with what must be freed after it.
type openWorktree struct {
	*checkout.Checkout
	name    string
	drafts  *store.Chats
	release func()
	// setup is nil until its setup has been started.
	setup *setupRun
}

func (o *openWorktree) close() error {
	o.setup.stop()
	defer o.release()
	return errors.Join(o.Close(), o.drafts.Close())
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

// OpenCheckout opens the worktree that has this path, unless it is open. It closes with the project, or when it is removed.
func (p *Project) OpenCheckout(path string) (*checkout.Checkout, error) {
	for _, open := range p.openCheckouts() {
		if open.Files().Root() == path {
			return open, nil
		}
	}
	all, _ := p.worktrees.List() // a damaged record has no path
	at := slices.IndexFunc(all, func(w worktreeapi.Worktree) bool { return w.Path == path })
	if at < 0 {
		return nil, fmt.Errorf("%s is not a worktree of this project", path)
	}
	open, err := p.openWorktree(all[at].Name)
	if err != nil {
		return nil, err
	}
	return open.Checkout, nil
}

func (p *Project) findOpen(name string) *openWorktree {
	p.mu.Lock()
	defer p.mu.Unlock()
	if at := slices.IndexFunc(p.others, func(open *openWorktree) bool { return strings.EqualFold(open.name, name) }); at >= 0 {
		return p.others[at]
	}
	return nil
}

func (p *Project) openWorktree(name string) (*openWorktree, error) {
	if open := p.findOpen(name); open != nil {
		return open, nil
	}
	p.opening.Lock()
	defer p.opening.Unlock()
	if open := p.findOpen(name); open != nil {
		return open, nil
	}
	described, release, err := p.worktrees.Hold(context.Background(), name)
	if err != nil {
		return nil, err
	}
	place, err := openPlace(p.Shared.Home, described.Path)
	if err != nil {
		release()
		return nil, err
	}
	place.Name, place.Start, place.SetupLog = place.Files.Root(), p.worktrees.Start(name), p.worktrees.LogPath(name)
	place.Reverted = func(ctx context.Context, paths []string, checkpoint int64) error {
		return p.worktrees.Reverted(ctx, name, paths, checkpoint)
	}
	open := &openWorktree{name: described.Name, drafts: place.Drafts, release: release}
	if open.Checkout, err = checkout.Open(&p.Shared, place); err != nil {
		release()
		return nil, errors.Join(err, place.Drafts.Close())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errors.Join(errClosed, open.close())
	}
	if p.others = append(p.others, open); p.attended {
		open.Attend()
	}
	return open, nil
}

// whileClosed ends a worktree's processes, and keeps it from being opened until work returns.
func (p *Project) whileClosed(name string, work func() error) error {
	p.opening.Lock()
	defer p.opening.Unlock()
	if open := p.findOpen(name); open != nil {
		p.mu.Lock()
		p.others = slices.DeleteFunc(slices.Clone(p.others), func(other *openWorktree) bool { return other == open })
		p.mu.Unlock()
		chat.EndSessionsIn(p.Chats.Set, open.ForChats())
		if err := open.close(); err != nil {
			return err
		}
	}
	return work()
}

// checkoutOf returns the checkout in which a chat runs.
func (p *Project) checkoutOf(chat string) (*checkout.Checkout, error) {
	name, err := p.Shared.Store.Worktree(chat)
	if err != nil || name == "" {
		return p.Main, err
	}
	open, err := p.openWorktree(name)
	if err != nil {
		return nil, err
	}
	return open.Checkout, nil
}

func (p *Project) openCheckouts() []*checkout.Checkout {
	p.mu.Lock()
	defer p.mu.Unlock()
	all := []*checkout.Checkout{p.Main}
	for _, open := range p.others {
		all = append(all, open.Checkout)
	}
	return all
}
