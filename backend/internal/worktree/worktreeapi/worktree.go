// Package worktreeapi defines the request and response types of worktrees.
package worktreeapi

import "bottega/backend/internal/review/reviewapi"

// Setup is how far a worktree's setup commands have got. It is empty if the project has none.
type Setup string

// The states of a setup.
const (
	SetupRunning   Setup = "running"
	SetupDone      Setup = "done"
	SetupFailed    Setup = "failed"
	SetupStopped   Setup = "stopped"
	SetupUntrusted Setup = "untrusted"
)

// Check is the result of the check command of a comparison. It is empty if none has run.
type Check string

// The results of a check.
const (
	CheckPassed Check = "passed"
	CheckFailed Check = "failed"
)

// Worktree is a second checkout of the project that Bottega has made.
type Worktree struct {
	Name string `json:"name"`
	// Path is the folder that corresponds to the project's, and the name of its checkout.
	Path string `json:"path"`
	// Chat is the latest chat that was started in it.
	Chat string `json:"chat,omitempty"`
	// From is the branch that it started from, and Branch the one that was created from its work.
	From   string `json:"from,omitempty"`
	Branch string `json:"branch,omitempty"`
	Setup  Setup  `json:"setup,omitempty"`
	Check  Check  `json:"check"`
	// Group is the same for the worktrees of one comparison.
	Group     string `json:"group,omitempty"`
	CreatedMS int64  `json:"created_ms"`
	UsedMS    int64  `json:"used_ms"`
	AppliedMS int64  `json:"applied_ms,omitempty"`
	// Removed is set while its folder is gone and its work is saved.
	Removed bool `json:"removed,omitempty"`
}

// NewWorktree asks for a worktree.
type NewWorktree struct {
	// Name, if empty, is made from Topic, such as the first message, and numbered if that is taken.
	Name  string `json:"name,omitempty"`
	Topic string `json:"topic,omitempty"`
	// From is a branch to start from. Without one, it starts from the files as they are, uncommitted work included.
	From string `json:"from,omitempty"`
	// Chat, if set, is a new chat that will run in it.
	Chat  string `json:"chat,omitempty"`
	Group string `json:"group,omitempty"`
}

// WorktreeFile is a file that differs from the worktree's start, or from its last apply.
type WorktreeFile struct {
	Path    string               `json:"path"`
	Status  reviewapi.FileStatus `json:"status"`
	Added   int                  `json:"added"`
	Removed int                  `json:"removed"`
}

// Applied is the outcome of an apply. If there are Conflicts, nothing has changed.
type Applied struct {
	Files     []string `json:"files,omitempty"`
	Conflicts []string `json:"conflicts,omitempty"`
	// LeftOut are changes that stay in the worktree alone: ignored files, very large ones and new repositories.
	LeftOut []string `json:"left_out,omitempty"`
}

// Conflicts are the files of a worktree into which the main checkout's conflicting changes have been merged.
type Conflicts struct {
	// Marked files now hold conflict markers.
	Marked []string `json:"marked,omitempty"`
	// Whole files cannot be merged by line. They are unchanged, and the next apply replaces the main checkout's with them.
	Whole []string `json:"whole,omitempty"`
	// Prompt asks an agent to resolve them.
	Prompt string `json:"prompt,omitempty"`
}

// NewBranch asks for a branch with a worktree's work.
type NewBranch struct {
	Branch string `json:"branch"`
	// Message describes the work that is not committed yet.
	Message string `json:"message"`
	// IncludeMine also commits the user's uncommitted work that came along into the worktree.
	IncludeMine bool `json:"include_mine,omitempty"`
}

// Branched is the outcome of creating a branch. If there are Conflicts, there is no branch.
type Branched struct {
	// Conflicts are files in which the work builds on the user's uncommitted changes, so that it needs IncludeMine.
	Conflicts []string `json:"conflicts,omitempty"`
	// Mine are, with Conflicts, all the files whose uncommitted changes IncludeMine would commit.
	Mine []string `json:"mine,omitempty"`
	// LeftOut are changes that are in no commit: very large files, new repositories and changes inside submodules.
	LeftOut []string `json:"left_out,omitempty"`
}

// Forked is a new chat in a new worktree.
type Forked struct {
	Chat     string   `json:"chat"`
	Worktree Worktree `json:"worktree"`
}
