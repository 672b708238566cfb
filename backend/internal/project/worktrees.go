package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/worktree"
	"bottega/backend/internal/worktree/worktreeapi"
)

// maxWorktrees is how many keep their folders. Past it, those that were used longest ago are removed, with their work saved.
const maxWorktrees = 15

// Worktrees is the service for the project's other checkouts.
type Worktrees struct{ project *Project }

func (w *Worktrees) changed() { w.project.Shared.Bus.Notify(event.Event{Type: event.WorktreesChanged}) }

// Worktrees lists them, removed ones too, the most recently used first. It starts no process.
func (w *Worktrees) Worktrees() ([]worktreeapi.Worktree, error) {
	all, err := w.project.worktrees.List()
	for n := range all {
		if w.project.setupOf(all[n].Name).running() {
			all[n].Setup = worktreeapi.SetupRunning
		}
	}
	return all, err
}

// WorktreeChanges lists the files that differ from a worktree's start, or from its last apply.
func (w *Worktrees) WorktreeChanges(ctx context.Context, name string) ([]worktreeapi.WorktreeFile, error) {
	return w.project.worktrees.Changes(ctx, name)
}

// WorktreeDiskUse is the size in bytes of a worktree's files, or of what is saved of them.
func (w *Worktrees) WorktreeDiskUse(ctx context.Context, name string) (int64, error) {
	return w.project.worktrees.DiskUse(ctx, name)
}

// CreateWorktree returns once the files are there. The setup then runs, and a turn waits for it.
func (w *Worktrees) CreateWorktree(ctx context.Context, request worktreeapi.NewWorktree) (worktreeapi.Worktree, error) {
	if err := w.checkNew(request.Chat); err != nil {
		return worktreeapi.Worktree{}, err
	}
	return w.create(ctx, worktree.Request{NewWorktree: request})
}

func (w *Worktrees) checkNew(chat string) error {
	turns, err := w.project.Shared.Store.Turns(chat)
	if turns > 0 {
		return errors.New("a chat cannot move to another checkout once it has started; start a new chat, or fork this one")
	}
	return err
}

func (w *Worktrees) create(ctx context.Context, request worktree.Request) (worktreeapi.Worktree, error) {
	defer w.changed()
	made, warnings, err := w.project.worktrees.Create(ctx, request)
	if err == nil && request.Chat != "" {
		err = w.project.Shared.Store.SetWorktree(request.Chat, made.Name)
	}
	if err != nil {
		return made, err
	}
	open, err := w.project.openWorktree(made.Name)
	if err != nil {
		return made, err
	}
	open.Guard().Warn(warnings...)
	w.tidy(ctx, open)
	made.Setup, err = w.setUp(ctx, open)
	return made, err
}

// tidy removes the least recently used worktrees beyond maxWorktrees. It skips any that are open in some process.
func (w *Worktrees) tidy(ctx context.Context, newest *openWorktree) {
	all, _ := w.project.worktrees.List() // a damaged record is left alone
	all = slices.DeleteFunc(all, func(old worktreeapi.Worktree) bool { return old.Removed })
	for _, old := range all[min(len(all), maxWorktrees):] {
		if w.project.worktrees.Remove(ctx, old.Name) == nil {
			newest.Guard().Warn(fmt.Sprintf("A project keeps at most %d worktrees, so %s was removed. Its work is saved, and it can be restored.", maxWorktrees, old.Name))
		}
	}
}

// UseWorktree assigns a new chat to the named worktree, creating it if needed.
func (w *Worktrees) UseWorktree(ctx context.Context, chat, name string) error {
	if current, err := w.project.Shared.Store.Worktree(chat); err != nil || strings.EqualFold(current, name) {
		return err
	}
	if err := w.checkNew(chat); err != nil {
		return err
	}
	if _, err := w.project.worktrees.Get(name); errors.Is(err, worktree.ErrUnknown) {
		_, err = w.create(ctx, worktree.Request{NewWorktree: worktreeapi.NewWorktree{Name: name, Chat: chat}})
		return err
	}
	open, err := w.project.openWorktree(name)
	if err != nil {
		return err
	}
	defer w.changed()
	return cmp.Or(w.project.Shared.Store.SetWorktree(chat, open.name), w.project.worktrees.Note(ctx, name, func(used *worktreeapi.Worktree) { used.Chat = chat }))
}

// whileIdle runs work unless an agent is working in the worktree, in any process. None starts meanwhile.
func (w *Worktrees) whileIdle(name string, work func(worktreeapi.Worktree) error) error {
	described, err := w.project.worktrees.Get(name)
	if err != nil {
		return err
	}
	chats, err := w.project.Shared.Store.ChatsIn(described.Name)
	if err != nil {
		return err
	}
	began := false
	run := func() error { began = true; return work(described) }
	for _, chat := range chats {
		inner := run
		run = func() error { return w.project.Chats.WhileIdle(chat, inner) }
	}
	defer w.changed()
	if err = run(); err != nil && !began {
		return fmt.Errorf("an agent is working in the worktree %s; wait for it or stop it", described.Name)
	}
	return err
}

// ApplyWorktree merges a worktree's work into the main checkout, where it waits for review. It brings what has changed
// since the last apply or, with fromStart, everything. A conflict changes nothing.
func (w *Worktrees) ApplyWorktree(ctx context.Context, name string, fromStart bool) (applied worktreeapi.Applied, err error) {
	err = w.whileIdle(name, func(described worktreeapi.Worktree) error {
		open, err := w.project.openWorktree(name)
		if err != nil {
			return err
		}
		applied, err = w.project.worktrees.Apply(ctx, name, fromStart, authorOf(described))
		if err != nil || len(applied.Conflicts) > 0 {
			return err
		}
		// The applied changes are now pending in the main checkout, so accept them here.
		pending, err := open.Changes.Pending(ctx)
		var moved []reviewapi.Target
		for _, file := range pending.Files {
			if open.Files().Ignored(open.Files().Abs(file.Path), false) {
				applied.LeftOut = append(applied.LeftOut, file.Path)
			} else if !slices.Contains(applied.LeftOut, file.Path) {
				moved = append(moved, reviewapi.Target{Path: file.Path})
			}
		}
		if len(moved) > 0 {
			_, err = open.Changes.Accept(ctx, moved)
		}
		return err
	})
	return applied, err
}

func authorOf(described worktreeapi.Worktree) string {
	return cmp.Or(described.Chat, "worktree "+described.Name)
}

// MergeIntoWorktree brings the main checkout's side of each conflict into the worktree, for an agent or the user to resolve.
func (w *Worktrees) MergeIntoWorktree(ctx context.Context, name string) (conflicts worktreeapi.Conflicts, err error) {
	err = w.whileIdle(name, func(described worktreeapi.Worktree) error {
		open, err := w.project.openWorktree(name)
		if err == nil {
			conflicts, err = w.project.worktrees.MergeMain(ctx, name, worktree.Target{Review: open.Review(), Chat: authorOf(described)})
		}
		return err
	})
	return conflicts, err
}

// CreateWorktreeBranch commits a worktree's work to a new branch, without the user's uncommitted work, and checks that out there.
func (w *Worktrees) CreateWorktreeBranch(ctx context.Context, name string, request worktreeapi.NewBranch) (branched worktreeapi.Branched, err error) {
	err = w.whileIdle(name, func(worktreeapi.Worktree) error {
		branched, err = w.project.worktrees.CreateBranch(ctx, name, request)
		return err
	})
	return branched, err
}

// RemoveWorktree ends a worktree's processes, saves all of its work, and removes its folder.
func (w *Worktrees) RemoveWorktree(ctx context.Context, name string) error {
	return w.whileIdle(name, func(worktreeapi.Worktree) error {
		return w.project.whileClosed(name, func() error { return w.project.worktrees.Remove(ctx, name) })
	})
}

// RestoreWorktree brings a removed worktree back. Its generated folders need its setup to run again.
func (w *Worktrees) RestoreWorktree(ctx context.Context, name string) error {
	defer w.changed()
	return w.project.worktrees.Restore(ctx, name)
}

// DeleteWorktree permanently discards a removed worktree's saved work. Its chats continue in the main checkout.
func (w *Worktrees) DeleteWorktree(ctx context.Context, name string) error {
	return w.whileIdle(name, func(described worktreeapi.Worktree) error {
		if err := w.project.worktrees.Delete(ctx, name); err != nil {
			return err
		}
		if dir, known := w.project.Shared.Home.Config.ExistingDir(described.Path); known {
			_ = os.RemoveAll(dir) // a leftover only wastes disk space
		}
		defer w.project.Shared.Bus.Notify(event.Event{Type: event.ChatsChanged})
		return w.project.Shared.Store.LeaveWorktree(described.Name)
	})
}
