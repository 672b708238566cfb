package review

import (
	"context"

	"bottega/backend/internal/review/version"
)

// ChatEdit is one change that a chat made to a file, whatever was decided about it since.
type ChatEdit struct {
	Chat string
	// Order grows with time, across files.
	Order         int64
	Before, After version.State
}

// Edited returns the paths of the files that a chat has changed, as far back as the journal goes. The chat "" is any.
func (r *Review) Edited(ctx context.Context, chat string) (paths []string, err error) {
	err = r.current(ctx, func(t *txn) error {
		if chat == "" {
			paths, err = t.ledger.Edited()
		} else {
			paths, err = t.ledger.ChangedBy(chat, 0)
		}
		return err
	})
	return paths, err
}

// EditsTo returns the chats' changes to one of those files, oldest first, and their contents by hash.
func (r *Review) EditsTo(ctx context.Context, path string) (edits []ChatEdit, contents map[string][]byte, err error) {
	contents = map[string][]byte{}
	err = r.update(ctx, func(t *txn) error {
		history, err := t.ledger.History(path, 0)
		if err != nil {
			return err
		}
		tracker := t.tracker(path)
		for _, entry := range history {
			if entry.ByAnyChat() {
				edits = append(edits, ChatEdit{entry.Chat, entry.ID, entry.Before.Disk, entry.After})
				contents[entry.Before.Disk.Hash], contents[entry.After.Hash] = tracker.Data(entry.Before.Disk), tracker.Data(entry.After)
			}
		}
		return tracker.Err()
	})
	return edits, contents, err
}
