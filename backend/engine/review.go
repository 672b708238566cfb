package engine

import (
	"context"
	"slices"
	"strings"

	"bottega/backend/event"
)

// Pending is everything that waits for the user's decision.
func (w *Workspace) Pending(ctx context.Context) (event.Review, error) {
	return w.PendingIn(ctx, event.Scope{})
}

// PendingIn is what waits for a decision within a scope.
func (w *Workspace) PendingIn(ctx context.Context, scope event.Scope) (event.Review, error) {
	pending, err := w.review.Pending(ctx, scope)
	checkpoints := map[string][]int64{}
	for _, file := range pending.Files {
		for n, source := range file.Sources {
			if _, known := checkpoints[source.Chat]; !known {
				checkpoints[source.Chat], _ = w.store.Checkpoints(source.Chat) // or else its turns have no numbers
			}
			file.Sources[n].Turn = slices.Index(checkpoints[source.Chat], source.Checkpoint) + 1
		}
	}
	return pending, err
}

// Diff is all that is needed to draw a pending file.
func (w *Workspace) Diff(ctx context.Context, path string) (event.FileDiff, error) {
	return w.DiffIn(ctx, path, event.Scope{})
}

// DiffIn is Diff for the changes within a scope.
func (w *Workspace) DiffIn(ctx context.Context, path string, scope event.Scope) (event.FileDiff, error) {
	return w.review.Diff(ctx, path, scope)
}

// Loss is the warning of what commands have destroyed for good, or "".
func (w *Workspace) Loss() (string, error) { return w.review.Loss() }

// DismissLosses stops review from warning of what commands have destroyed so far.
func (w *Workspace) DismissLosses(ctx context.Context) error { return w.review.DismissLosses(ctx) }

// Accept keeps the targets, or everything when there are none.
func (w *Workspace) Accept(ctx context.Context, targets []event.Target) (event.Decided, error) {
	return w.review.Accept(ctx, targets)
}

// Reject takes back the targets, or everything when there are none. Only with force does it discard an edit of the user's.
func (w *Workspace) Reject(ctx context.Context, targets []event.Target, force bool) (event.Decided, error) {
	return w.review.Reject(ctx, targets, force)
}

// Undo takes back the latest accept, reject or restore.
func (w *Workspace) Undo(ctx context.Context, force bool) (event.Decided, error) {
	return w.review.Undo(ctx, force)
}

// UndoDecision reverts the accept, reject or restore with this ID, whatever has been decided since.
func (w *Workspace) UndoDecision(ctx context.Context, id int64, force bool) (event.Decided, error) {
	return w.review.UndoDecision(ctx, id, force)
}

// PlanRestore says what Restore would do.
func (w *Workspace) PlanRestore(ctx context.Context, chat string, turn int) (event.RestorePlan, error) {
	checkpoint, err := w.checkpoint(chat, turn)
	if err != nil {
		return event.RestorePlan{}, err
	}
	return w.review.PlanRestore(ctx, chat, checkpoint)
}

// Restore takes back a chat's changes from a turn onward, accepted or not. Turn 0 is the last.
func (w *Workspace) Restore(ctx context.Context, chat string, turn int, force bool) (restored event.Decided, err error) {
	err = w.chats.WhileIdle(chat, func() error {
		restored, err = w.restore(ctx, chat, turn, force)
		return err
	})
	return restored, err
}

func (w *Workspace) restore(ctx context.Context, chat string, turn int, force bool) (event.Decided, error) {
	checkpoint, err := w.checkpoint(chat, turn)
	if err != nil {
		return event.Decided{}, err
	}
	return w.review.Restore(ctx, chat, checkpoint, force)
}

// UndoRestore takes back the latest restore.
func (w *Workspace) UndoRestore(ctx context.Context, force bool) (event.Decided, error) {
	return w.review.UndoRestore(ctx, force)
}

func (w *Workspace) checkpoint(chat string, turn int) (_ int64, err error) {
	if turn == 0 {
		if turn, err = w.store.Turns(chat); err != nil {
			return 0, err
		}
	}
	return w.store.Checkpoint(chat, turn)
}

// ReviewPath is the name that review has for a path, which is absolute or relative to the workspace.
func (w *Workspace) ReviewPath(path string) (string, error) {
	abs, err := w.files.ResolveEntry(path)
	rel, _ := w.files.Rel(abs)
	// A deleted a.txt and an added A.txt are two changes, even on a disk that takes them for one file.
	if given, _ := w.files.Rel(w.files.Abs(path)); strings.EqualFold(given, rel) {
		return given, err
	}
	return rel, err
}
