package project

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/review/disk"
	"bottega/backend/internal/store"
	"bottega/backend/internal/workspace/arrange"
	"bottega/backend/internal/worktree"
	"bottega/backend/internal/worktree/worktreeapi"
)

// ForkChat starts a new chat with the turns before one message, in a new worktree without the changes that the chat
// has made since. The chat and its checkout stay as they are.
func (w *Worktrees) ForkChat(ctx context.Context, id string, turn int) (forked worktreeapi.Forked, err error) {
	p, chats := w.project, w.project.Shared.Store
	in, checkpoint, err := p.Chats.checkpoint(id, turn)
	if err != nil {
		return forked, err
	}
	files, err := in.Review().Rewound(ctx, id, checkpoint)
	entry, err2 := chats.Entry(id)
	source, err3 := chats.Worktree(id)
	choice, err4 := chats.ModelChoice(id)
	if err := cmp.Or(err, err2, err3, err4); err != nil {
		return forked, err
	}
	forked.Chat = chat.NewID()
	forked.Worktree, err = w.create(ctx, worktree.Request{
		NewWorktree: worktreeapi.NewWorktree{Topic: entry.Title, Chat: forked.Chat}, Source: source,
		Rewind: func(root string) error { return overwrite(root, files) },
	})
	if err == nil {
		err = p.worktrees.Reverted(ctx, forked.Worktree.Name, slices.Collect(maps.Keys(files)), checkpoint)
	}
	if err != nil {
		return forked, err
	}
	defer p.Shared.Bus.Notify(event.Event{Type: event.ChatsChanged})
	return forked, cmp.Or(chats.Fork(store.Turn{Chat: id, Number: turn}, forked.Chat, entry.Title+" (fork)"), chats.SetModelChoice(forked.Chat, choice))
}

// overwrite replaces files without saving them, so it is only for a new worktree, which holds nothing but copies.
func overwrite(root string, files map[string]disk.Content) error {
	for path := range files {
		abs := filepath.Join(root, filepath.FromSlash(path))
		if info, _ := (disk.Folders{}).Stat(abs); info.Exists { // never true for a path through a symlink
			if err := arrange.RemoveAll(abs); err != nil {
				return err
			}
		}
	}
	for path, content := range files {
		abs := filepath.Join(root, filepath.FromSlash(path))
		if content.Exists {
			if err := (&disk.Replacement{Path: abs, Temp: disk.TempFor(abs), New: content}).Apply(); err != nil {
				return err
			}
		}
	}
	return nil
}
