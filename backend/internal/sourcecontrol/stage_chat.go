package sourcecontrol

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"bottega/backend/internal/review"
	"bottega/backend/internal/review/version"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace/git"
)

// share is one chat's part of a file's unstaged changes.
type share struct {
	delta git.Delta
	*comparison
	// edits are the chat's, oldest first, in the comparison's form.
	edits []review.ChatEdit
}

// staged returns the index's version plus the chat's changes that are still on disk. shared is set if some are left out,
// because they cannot be separated from someone else's.
func (h share) staged() (state version.State, shared bool) {
	replayed, without := h.before, h.after
	for n, edit := range h.edits {
		replayed, _ = h.contents.Merge(edit.Before, replayed, edit.After)
		undone := h.edits[len(h.edits)-1-n]
		without, _ = h.contents.Merge(undone.After, undone.Before, without)
	}
	hunks := h.contents.Compare(h.before, replayed)
	standing := hunks.Overlaps(h.after)
	for n, changedSince := range standing {
		standing[n] = !changedSince
	}
	state = hunks.Apply(standing)
	return state, slices.Contains(h.contents.Compare(state, h.after).Overlaps(without), true)
}

// adopt returns a state from review's journal in the form of the comparison's two sides.
func (c comparison) adopt(state version.State, data []byte) version.State {
	switch {
	case !state.Kept():
		return state
	case state.Kind == version.Link:
		return stateOf(c.contents, data, filemode.Symlink)
	case c.conversion == crlfDropped:
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	// Permissions that git sees no change in may be ones that it ignores.
	if c.before.Mode == c.after.Mode {
		return c.contents.File(data, c.after.Mode)
	} else if state.Mode&0o100 != 0 {
		return stateOf(c.contents, data, filemode.Executable)
	}
	return stateOf(c.contents, data, filemode.Regular)
}

// eachShare visits what a chat, or with "" each chat, has done to the unstaged files.
func (s session) eachShare(ctx context.Context, chat string, visit func(chat string, h share) error) error {
	state, err := s.repo.State(ctx)
	if err != nil {
		return err
	}
	paths, err := s.Review.Edited(ctx, chat)
	if err != nil {
		return err
	}
	edited := map[string]string{}
	for _, path := range paths {
		edited[s.Workspace.Abs(path)] = path
	}
	for _, delta := range state.Unstaged {
		path, found := edited[s.abs(delta.Path)]
		if !found {
			continue
		}
		edits, contents, err := s.Review.EditsTo(ctx, path)
		c, failure := s.compare(ctx, delta)
		if err = cmp.Or(err, failure); err != nil {
			return err
		}
		byChat := map[string][]review.ChatEdit{}
		for _, edit := range edits {
			if chat == "" || edit.Chat == chat {
				edit.Before, edit.After = c.adopt(edit.Before, contents[edit.Before.Hash]), c.adopt(edit.After, contents[edit.After.Hash])
				byChat[edit.Chat] = append(byChat[edit.Chat], edit)
			}
		}
		for author, edits := range byChat {
			if err := visit(author, share{delta, &c, edits}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s session) note(changes *gitapi.GitChatChanges, h share) (state version.State) {
	state, shared := h.staged()
	if state != h.before {
		changes.Files = append(changes.Files, s.shown(h.delta.Path))
	}
	if shared {
		changes.Shared = append(changes.Shared, s.shown(h.delta.Path))
	}
	return state
}

// ChatChanges lists the chats that have changes to stage, the latest first.
func (r *Repository) ChatChanges(ctx context.Context) (all []gitapi.GitChatChanges, err error) {
	s, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	byChat, latest := map[string]gitapi.GitChatChanges{}, map[string]int64{}
	err = s.eachShare(ctx, "", func(chat string, h share) error {
		changes := byChat[chat]
		s.note(&changes, h)
		changes.Chat, latest[chat] = chat, max(latest[chat], h.edits[len(h.edits)-1].Order)
		byChat[chat] = changes
		return nil
	})
	all = slices.SortedFunc(maps.Values(byChat), func(a, b gitapi.GitChatChanges) int { return cmp.Compare(latest[b.Chat], latest[a.Chat]) })
	return slices.DeleteFunc(all, func(changes gitapi.GitChatChanges) bool { return len(changes.Files) == 0 }), err
}

// StageChat stages the hunks that a chat made, accepted or not, and leaves those of the user and of other chats.
func (r *Repository) StageChat(ctx context.Context, chat string) (changes gitapi.GitChatChanges, err error) {
	if changes.Chat = chat; chat == "" {
		return changes, errors.New("choose a chat first")
	}
	err = r.change(ctx, func(ctx context.Context, s session) error {
		var whole []git.Delta
		err := s.eachShare(ctx, chat, func(_ string, h share) error {
			switch state := s.note(&changes, h); state {
			case h.before:
			case h.after:
				whole = append(whole, h.delta)
			default:
				return s.index(ctx, selection{deltas: []git.Delta{h.delta}, part: h.comparison}, state)
			}
			return nil
		})
		if err != nil {
			return err
		}
		return s.add(ctx, whole)
	})
	return changes, err
}
