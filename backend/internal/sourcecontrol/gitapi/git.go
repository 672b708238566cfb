// Package gitapi defines the request and response types of the git pane.
package gitapi

// GitArea says which two versions of a file are compared.
type GitArea string

// The areas.
const (
	GitStaged    GitArea = "staged"    // HEAD and the index
	GitUnstaged  GitArea = "unstaged"  // the index and the disk
	GitConflicts GitArea = "conflicts" // our side of a merge and the disk
	GitCommitted GitArea = "commit"    // a commit's first parent and the commit
	GitSinceBase GitArea = "branch"    // the commit at which the branch left its base, and the disk
)

// GitStatus is the state of the repository that a workspace lies in.
type GitStatus struct {
	Repository bool `json:"repository"`
	// NoGit is set when the git program is missing, and so nothing can be changed.
	NoGit bool `json:"no_git,omitempty"`
	// Branch is empty when HEAD is detached, and Head before the first commit.
	Branch   string `json:"branch,omitempty"`
	Head     string `json:"head,omitempty"`
	Upstream string `json:"upstream,omitempty"`
	Ahead    int    `json:"ahead,omitempty"`
	Behind   int    `json:"behind,omitempty"`
	// Operation is what git is in the middle of, such as "merge". Message is what it proposes for the commit.
	Operation string     `json:"operation,omitempty"`
	Message   string     `json:"message,omitempty"`
	Conflicts GitChanges `json:"conflicts"`
	Staged    GitChanges `json:"staged"`
	Unstaged  GitChanges `json:"unstaged"`
	// CanUndo is set when there is a discard to undo.
	CanUndo bool `json:"can_undo,omitempty"`
}

// GitChanges are the files of an area, by path. Total may be more than are listed.
type GitChanges struct {
	Files []GitChange `json:"files,omitempty"`
	Total int         `json:"total"`
}

// GitBranchChanges are all that a branch has changed since it left its base, committed or not.
type GitBranchChanges struct {
	Base    string     `json:"base"`
	Commits int        `json:"commits"`
	Changes GitChanges `json:"changes"`
}

// GitChange is a file that differs. Paths are relative to the workspace, and start with ../ outside it.
type GitChange struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	// Mark is M, A, D, R, U for untracked, or ! for a conflict.
	Mark string `json:"mark"`
}

// GitCommit is a commit of the history.
type GitCommit struct {
	ID      string `json:"id"`
	Author  string `json:"author"`
	TimeMs  int64  `json:"time_ms"`
	Message string `json:"message"`
}

// GitBranch is a local branch, or a remote one that has no local branch of its name.
type GitBranch struct {
	Name    string `json:"name"`
	Remote  bool   `json:"remote,omitempty"`
	Current bool   `json:"current,omitempty"`
	TimeMs  int64  `json:"time_ms"`
}

// GitChatChanges is what staging one chat's changes does.
type GitChatChanges struct {
	Chat  string   `json:"chat"`
	Files []string `json:"files,omitempty"`
	// Shared are the files in which some of its changes stay unstaged, since others have edited the same lines.
	Shared []string `json:"shared,omitempty"`
}

// GitBlame is who last changed each line that a file has in HEAD.
type GitBlame struct {
	// Commits have the first line of their message alone.
	Commits []GitCommit `json:"commits,omitempty"`
	// Lines has an index into Commits for each line.
	Lines []int `json:"lines,omitempty"`
}
