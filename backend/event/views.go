package event

// SettingsChanged says that the settings file has been written, by the window or by anything else.
const SettingsChanged Type = "settings_changed"

// The events sent while a model writes an inline edit. ItemID is the edit's id.
const (
	InlineEditDelta   Type = "inline_edit_delta"   // ItemID, Text: more of the reply
	InlineEditRetried Type = "inline_edit_retried" // ItemID, Text: why the reply starts again
)

// UnsavedNotKept has Paths, whose unsaved text could not be stored, and Text: why.
const UnsavedNotKept Type = "unsaved_not_kept"

// InlineCall is the purpose of a call for an inline edit.
const InlineCall CallPurpose = "inline"

// IndexChanged says that the search index has a new IndexStatus.
const IndexChanged Type = "index_changed"

// GitChanged says that the index, a branch or the state of a merge may have changed.
const GitChanged Type = "git_changed"

// CommitCall is the purpose of a call that drafts a commit message.
const CommitCall CallPurpose = "commit"

// PullRequestCall is the purpose of a call that drafts a pull request.
const PullRequestCall CallPurpose = "pull request"

// The events from language servers.
const (
	ProblemsChanged  Type = "problems_changed"  // the diagnostics of some file
	LanguagesChanged Type = "languages_changed" // the state of a server, or the folder's trust in them
)

// LintView is the card of ReadLints.
const LintView ViewKind = "lints"

// CommandChanges is what a command has done to the workspace.
type CommandChanges struct {
	Files []FileLink `json:"files,omitempty"`
	// Lost names what it changed or deleted that cannot be brought back.
	Lost []string `json:"lost,omitempty"`
}
