package gitapi

// GitTracking is how the current branch compares with the remotes, as of the last fetch.
type GitTracking struct {
	Remotes []string `json:"remotes,omitempty"`
	Branch  string   `json:"branch,omitempty"`
	// Remote and RemoteBranch are where a push goes. Remote is empty if the user has to choose one.
	Remote       string `json:"remote,omitempty"`
	RemoteBranch string `json:"remote_branch,omitempty"`
	// Tip is that branch's commit, and is empty until it is published.
	Tip string `json:"tip,omitempty"`
	// Ahead counts the commits that a push would send, and Behind those that only the remote branch has.
	Ahead  int `json:"ahead,omitempty"`
	Behind int `json:"behind,omitempty"`
	// CanPropose is set when the remote is on a host that may take pull requests, and this is not its default branch.
	CanPropose bool `json:"can_propose,omitempty"`
}

// GitPush says what to push.
type GitPush struct {
	// Branch is the one that the user saw, and must still be the current one.
	Branch string `json:"branch"`
	// Remote, when set, replaces the configured one.
	Remote string `json:"remote,omitempty"`
	// Overwrite forces the push, provided that the remote branch is still at this commit.
	Overwrite string `json:"overwrite,omitempty"`
}

// GitReconcile is how a pull joins two histories that have diverged.
type GitReconcile string

// The ways to reconcile.
const (
	GitAsConfigured GitReconcile = "configured"
	GitByMerge      GitReconcile = "merge"
	GitByRebase     GitReconcile = "rebase"
)

// GitPulled is the result of a pull.
type GitPulled struct {
	Upstream string `json:"upstream"`
	// Commits counts those that the upstream had and the branch lacked.
	Commits int `json:"commits"`
	// Diverged is set when nothing was changed, since the user must choose how to reconcile.
	Diverged bool `json:"diverged,omitempty"`
	// Conflicts counts the files that the user now has to resolve.
	Conflicts int `json:"conflicts,omitempty"`
}

// GitPromptKind says how a prompt is answered.
type GitPromptKind string

// The kinds of prompt.
const (
	GitAsksText    GitPromptKind = "text"
	GitAsksSecret  GitPromptKind = "secret"
	GitAsksConsent GitPromptKind = "consent" // the answer is "yes"
	GitTells       GitPromptKind = "notice"  // it takes no answer, as when a security key must be touched
)

// GitPrompt is a question from git or ssh. Its ID is 0 while there is none.
type GitPrompt struct {
	ID   int           `json:"id"`
	Kind GitPromptKind `json:"kind,omitempty"`
	Text string        `json:"text,omitempty"`
}

// PullRequest is one that exists on a forge.
type PullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
}

// PullRequestText is a pull request's title and description.
type PullRequestText struct {
	Title string `json:"title"`
	Body  string `json:"body"`
}

// PullRequestPlan is what creating a pull request from the current branch would do.
type PullRequestPlan struct {
	Branch string `json:"branch"`
	// Base is a remote branch, such as origin/main, and Repository its forge's host and path.
	Base       string `json:"base"`
	Repository string `json:"repository"`
	Commits    int    `json:"commits"`
	// Text is made of the commits' messages.
	Text PullRequestText `json:"text"`
	// Tool is "gh" or "glab". Without one, the forge's page is opened, and Reason says why.
	Tool     string       `json:"tool,omitempty"`
	Reason   string       `json:"reason,omitempty"`
	Existing *PullRequest `json:"existing,omitempty"`
}

// PullRequestPage is the forge's own form for a pull request.
type PullRequestPage struct {
	URL string `json:"url"`
	// LacksBody is set when the address could not carry the description.
	LacksBody bool `json:"lacks_body,omitempty"`
}
