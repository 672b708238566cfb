package trust

import (
	"context"
	"maps"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/workspace"
)

// Worktree is the trust that work in a worktree needs: in the main checkout's definitions, since its
// MCP servers run there, and in those of its own that differ. A decision on the latter holds only for it.
type Worktree struct{ Main, Own Trust }

// worktreeAnswers holds the digests of the definitions that a worktree does not share with the main checkout.
type worktreeAnswers struct {
	Trusted  []string `json:"trusted,omitempty"`
	Declined []string `json:"declined,omitempty"`
}

// Describe says what would run, and whether it may.
func (w Worktree) Describe(ctx context.Context) event.Trust {
	described, _, _ := w.describe(ctx)
	return described
}

func (w Worktree) describe(ctx context.Context) (described, main event.Trust, differing []string) {
	main, shared := w.Main.describe(ctx)
	own, digests, problems := w.Own.all(ctx)
	var given answers
	_ = w.Own.file().Read(&given) // main has the problem
	described = main
	described.Problems = append(described.Problems, problems...)
	for n, definition := range own {
		if slices.Contains(shared, digests[n]) {
			continue
		}
		differing = append(differing, digests[n])
		shown := definition.Program
		shown.Source += " in this worktree"
		described.Programs = append(described.Programs, shown)
		if w.Own.trusts(definition) {
			continue
		}
		if described.Trusted = false; !slices.Contains(given.Worktrees[w.Own.Workspace.Root()].Declined, digests[n]) {
			described.Decided = false
			described.Changes = append(described.Changes, w.Own.outline(definition).Title+" in this worktree differs from the main folder.")
		}
	}
	described.Fingerprint = digest(slices.Concat(shared, differing)...)
	return described, main, differing
}

// Decide stores the decision on the definitions that have this fingerprint.
func (w Worktree) Decide(ctx context.Context, fingerprint string, trusted bool) error {
	described, main, differing := w.describe(ctx)
	if described.Fingerprint != fingerprint {
		return errJustChanged
	}
	// Declining what differs does not revoke the trust in the rest.
	if trusted || described.Trusted || !main.Trusted {
		if err := w.Main.Decide(ctx, main.Fingerprint, trusted); err != nil || len(differing) == 0 {
			return err
		}
	}
	answer := worktreeAnswers{Declined: differing}
	if trusted {
		answer = worktreeAnswers{Trusted: differing}
	}
	var given answers
	return w.Own.file().Renew(&given, func() map[string]any {
		all := map[string]worktreeAnswers{}
		maps.Copy(all, given.Worktrees)
		maps.DeleteFunc(all, func(root string, _ worktreeAnswers) bool { return !workspace.Exists(root) })
		all[w.Own.Workspace.Root()] = answer
		return map[string]any{"worktrees": all}
	})
}
