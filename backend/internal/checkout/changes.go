package checkout

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"bottega/backend/internal/review"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/workspace"
	"bottega/backend/plural"
)

// Changes is the service that reviews the agents' changes.
type Changes struct {
	*parts
	// underOldPaths is computed only once, because it reads a file for every folder ever opened.
	underOldPaths func() []string
}

func newChanges(p *parts) *Changes {
	c := &Changes{parts: p}
	c.underOldPaths = sync.OnceValue(c.findPendingUnderOldPaths)
	return c
}

// Pending is everything that waits for the user's decision.
func (c *Changes) Pending(ctx context.Context) (reviewapi.Review, error) {
	return c.PendingIn(ctx, reviewapi.Scope{})
}

// PendingIn is what waits for a decision within a scope.
func (c *Changes) PendingIn(ctx context.Context, scope reviewapi.Scope) (reviewapi.Review, error) {
	pending, err := c.review.Pending(ctx, scope)
	checkpoints := map[string][]int64{}
	for _, file := range pending.Files {
		for n, source := range file.Sources {
			if _, known := checkpoints[source.Chat]; !known {
				checkpoints[source.Chat], _ = c.project.Store.Checkpoints(source.Chat) // after an error, its turns have no numbers
			}
			file.Sources[n].Turn = slices.Index(checkpoints[source.Chat], source.Checkpoint) + 1
		}
	}
	return pending, err
}

// PendingOverview is PendingIn, and for the whole review also warns of what PendingElsewhere finds.
func (c *Changes) PendingOverview(ctx context.Context, scope reviewapi.Scope) (reviewapi.Review, error) {
	pending, err := c.PendingIn(ctx, scope)
	if scope == (reviewapi.Scope{}) {
		pending.Warnings = append(pending.Warnings, c.PendingElsewhere()...)
	}
	return pending, err
}

// Diff is all that is needed to draw a pending file.
func (c *Changes) Diff(ctx context.Context, path string) (reviewapi.FileDiff, error) {
	return c.DiffIn(ctx, path, reviewapi.Scope{})
}

// DiffIn is Diff for the changes within a scope.
func (c *Changes) DiffIn(ctx context.Context, path string, scope reviewapi.Scope) (reviewapi.FileDiff, error) {
	return c.review.Diff(ctx, path, scope)
}

// Loss returns a warning about files that commands have destroyed permanently, or "".
func (c *Changes) Loss() (string, error) { return c.review.Loss() }

// DismissLosses stops review from warning of what commands have destroyed so far.
func (c *Changes) DismissLosses(ctx context.Context) error { return c.review.DismissLosses(ctx) }

// Accept keeps the targets, or everything when there are none.
func (c *Changes) Accept(ctx context.Context, targets []reviewapi.Target) (reviewapi.Decided, error) {
	return c.review.Accept(ctx, targets)
}

// Reject reverts the targets, or everything when there are none. Only with force does it discard an edit of the user's.
func (c *Changes) Reject(ctx context.Context, targets []reviewapi.Target, force bool) (reviewapi.Decided, error) {
	rejected, err := c.review.Reject(ctx, targets, force)
	return rejected, cmp.Or(err, c.tellReverted(ctx, rejected, 0))
}

// Restore reverts what a chat has changed since a checkpoint.
func (c *Checkout) Restore(ctx context.Context, chat string, checkpoint int64, force bool) (reviewapi.Decided, error) {
	restored, err := c.review.Restore(ctx, chat, checkpoint, force)
	return restored, cmp.Or(err, c.tellReverted(ctx, restored, checkpoint))
}

func (p *parts) tellReverted(ctx context.Context, decided reviewapi.Decided, checkpoint int64) error {
	if p.reverted == nil {
		return nil
	}
	return p.reverted(ctx, decided.Paths, checkpoint)
}

// Undo reverts the latest accept, reject or restore.
func (c *Changes) Undo(ctx context.Context, force bool) (reviewapi.Decided, error) {
	return c.review.Undo(ctx, force)
}

// UndoDecision reverts the accept, reject or restore with this ID, whatever has been decided since.
func (c *Changes) UndoDecision(ctx context.Context, id int64, force bool) (reviewapi.Decided, error) {
	return c.review.UndoDecision(ctx, id, force)
}

// UndoRestore reverts the latest restore.
func (c *Changes) UndoRestore(ctx context.Context, force bool) (reviewapi.Decided, error) {
	return c.review.UndoRestore(ctx, force)
}

// ReviewPath is the name that review has for a path, which is absolute or relative to the workspace.
func (c *Changes) ReviewPath(path string) (string, error) {
	abs, err := c.files.ResolveEntry(path)
	rel, _ := c.files.Rel(abs)
	// A deleted a.txt and an added A.txt are two changes, even on a disk that takes them for one file.
	if given, _ := c.files.Rel(c.files.Abs(path)); workspace.SameName(given, rel) {
		return given, err
	}
	return rel, err
}

// PendingElsewhere reports pending changes to this folder's files that are held by another review: that of a parent
// folder, or of a path from which this folder was copied or moved to another disk.
func (c *Changes) PendingElsewhere() (warnings []string) {
	for root := c.files.Root(); root != filepath.Dir(root); {
		root = filepath.Dir(root)
		if dir, known := c.project.Home.Config.ExistingDir(root); known {
			if count := review.CountPending(dir); count > 0 {
				warnings = append(warnings, fmt.Sprintf("%s has %s to review. Open that folder to see them.", root, plural.Count(count, "pending file")))
			}
		}
	}
	return append(warnings, c.underOldPaths()...)
}

func (c *Changes) findPendingUnderOldPaths() (warnings []string) {
	for _, place := range c.project.Home.Config.Places() {
		if !workspace.Exists(place.Root) && place.Dir != c.dataDir && review.PendingIn(place.Dir, c.files.Root()) {
			warnings = append(warnings, fmt.Sprintf("This folder seems to have been moved from %s, which has %s to review. Move it back there to see them.",
				place.Root, plural.Count(review.CountPending(place.Dir), "pending file")))
		}
	}
	return warnings
}
