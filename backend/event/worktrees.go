package event

import "bottega/backend/internal/worktree/worktreeapi"

// WorktreesChanged says that the list of worktrees, or the state of one, has changed.
const WorktreesChanged Type = "worktrees_changed"

// The requests and answers of worktrees.
//
//nolint:revive // each is described where it is declared
type (
	Worktree     = worktreeapi.Worktree
	NewWorktree  = worktreeapi.NewWorktree
	WorktreeFile = worktreeapi.WorktreeFile
	NewBranch    = worktreeapi.NewBranch
)
