// Package reviewapi defines review's request and response types.
package reviewapi

// FileStatus is what a change did to a file.
type FileStatus string

// The kinds of change. A move is a deletion and an addition.
const (
	FileAdded    FileStatus = "added"
	FileModified FileStatus = "modified"
	FileDeleted  FileStatus = "deleted"
)

// ContentKind selects how a file is drawn.
type ContentKind string

// The kinds of content. All but text and notebooks change as one hunk.
const (
	TextContent     ContentKind = "text"
	NotebookContent ContentKind = "notebook"
	ImageContent    ContentKind = "image"
	BinaryContent   ContentKind = "binary"
	LinkContent     ContentKind = "link"
	LargeContent    ContentKind = "large"
)

// Review is everything that waits for the user's decision, ordered by path.
type Review struct {
	Files []PendingFile `json:"files,omitempty"`
	// Warnings name what is not covered, and so could not be reverted.
	Warnings []string `json:"warnings,omitempty"`
	// Loss is the warning, if any, that lists what commands have destroyed permanently.
	Loss string `json:"loss,omitempty"`
	// Undo describes the accept, reject or restore that Undo would reverse, if there is one.
	Undo string `json:"undo,omitempty"`
}

// PendingFile sums up how a file differs from its baseline.
type PendingFile struct {
	Path    string      `json:"path"`
	Status  FileStatus  `json:"status"`
	Kind    ContentKind `json:"kind"`
	Hunks   int         `json:"hunks"`
	Added   int         `json:"added"`
	Removed int         `json:"removed"`
	// Version names the baseline and the disk state together, and changes when either does.
	Version string `json:"version"`
	// Commands changed this file, oldest first.
	Commands []string `json:"commands,omitempty"`
	// Mixed is set when a hunk holds an edit of the user's.
	Mixed bool `json:"mixed,omitempty"`
	// Unknown is set when it is mixed because the author of a change is not known.
	Unknown bool `json:"unknown,omitempty"`
	// Committed is set when the agent has committed the file as it is now.
	Committed bool `json:"committed,omitempty"`
	// Sources made its pending changes, oldest first. They are absent from a FileDiff.
	Sources []Source `json:"sources,omitempty"`
	// LastTurn is set when the file changed since the latest checkpoint.
	LastTurn bool `json:"last_turn,omitempty"`
	// MovedFrom (on the added file) and MovedTo (on the deleted one) pair the halves of a move.
	MovedFrom string `json:"moved_from,omitempty"`
	MovedTo   string `json:"moved_to,omitempty"`
	// OldMode and NewMode are octal permissions, set only when they differ.
	OldMode string `json:"old_mode,omitempty"`
	NewMode string `json:"new_mode,omitempty"`
}

// Source is a chat's edits in one turn, or one command of that turn.
type Source struct {
	Chat string `json:"chat"`
	// Checkpoint names the turn, and Turn counts it from 1. Both are 0 if it is no longer known.
	Checkpoint int64 `json:"checkpoint,omitempty"`
	Turn       int   `json:"turn,omitempty"`
	// LastTurn is set when that is the chat's latest.
	LastTurn bool `json:"last_turn,omitempty"`
	// Command is 0 for edits, and Text is the command's start.
	Command int64  `json:"command,omitempty"`
	Text    string `json:"text,omitempty"`
}

// Scope narrows review to some sources. A file is then compared with what it would be without their
// changes. The zero Scope holds every source.
type Scope struct {
	Chat       string `json:"chat,omitempty"`
	Checkpoint int64  `json:"checkpoint,omitempty"`
	LastTurn   bool   `json:"last_turn,omitempty"`
	Command    int64  `json:"command,omitempty"`
	// Edits leaves out every command.
	Edits bool `json:"edits,omitempty"`
}

// Holds reports whether a source lies within the scope.
func (s Scope) Holds(source Source) bool {
	return (s.Chat == "" || s.Chat == source.Chat) && (s.Checkpoint == 0 || s.Checkpoint == source.Checkpoint) &&
		(!s.LastTurn || source.LastTurn) && (s.Command == 0 || s.Command == source.Command) && (!s.Edits || source.Command == 0)
}

// FileDiff is all that is needed to draw a pending file.
type FileDiff struct {
	File PendingFile `json:"file"`
	// Before and After are the decoded text with "\n" endings, a link's target, or an image's data URL.
	// For the added half of a move, Before is the old file, and the move is one decision.
	Before     string `json:"before"`
	After      string `json:"after"`
	BeforeSize int64  `json:"before_size"`
	AfterSize  int64  `json:"after_size"`
	Hunks      []Hunk `json:"hunks,omitempty"`
	// Cells show an added or a deleted notebook, whose one hunk is the whole file.
	Cells []CellChange `json:"cells,omitempty"`
	// Notes name differences that the text does not show, such as line endings or the encoding.
	Notes []string `json:"notes,omitempty"`
}

// LineChange replaces OldCount lines from OldStart with NewCount lines from NewStart. Starts count from 0.
type LineChange struct {
	OldStart int `json:"old_start"`
	OldCount int `json:"old_count"`
	NewStart int `json:"new_start"`
	NewCount int `json:"new_count"`
}

// Hunk is the smallest thing that can be accepted or rejected: an unbroken run of changed lines,
// a notebook's cell, a change of mode, or the whole of any other file.
type Hunk struct {
	Lines LineChange  `json:"lines"`
	Cell  *CellChange `json:"cell,omitempty"`
	// Mode is set on the hunk that changes permissions, which comes last.
	Mode  bool `json:"mode,omitempty"`
	Mixed bool `json:"mixed,omitempty"`
}

// CellChange is a hunk of a notebook.
type CellChange struct {
	// Index counts from 0, and is -1 for the notebook's own metadata.
	Index  int          `json:"index"`
	Type   string       `json:"type"`
	Status FileStatus   `json:"status"`
	Before string       `json:"before"`
	After  string       `json:"after"`
	Lines  []LineChange `json:"lines,omitempty"`
	// Note names what changed besides the source, such as "outputs cleared".
	Note string `json:"note,omitempty"`
}

// Target is what an accept or a reject applies to.
type Target struct {
	Path string `json:"path"`
	// Hunk counts from 1; 0 means the whole file.
	Hunk int `json:"hunk,omitempty"`
	// Version, when set, is the one that the user saw. A file that has changed since is refused.
	Version string `json:"version,omitempty"`
	// Scope is the one within which hunks are counted and decided. It is the same for all of a file's targets.
	Scope Scope `json:"scope,omitzero"`
}

// RefusalReason is why a file was left as it is.
type RefusalReason string

// The reasons for a refusal.
const (
	RefusedStale    RefusalReason = "stale"
	RefusedConflict RefusalReason = "conflict" // it would discard the user's edit; force overrides
	RefusedFailed   RefusalReason = "failed"
)

// Conflict is what a decision would discard besides the change that it names.
type Conflict string

// The kinds of conflict.
const (
	EditConflict    Conflict = "edit"    // an edit of the user's
	UnknownConflict Conflict = "unknown" // a change whose author is not known
	OtherConflict   Conflict = "other"   // a later change by an agent, or a file's only copy
)

// Refusal is a file that a decision left untouched.
type Refusal struct {
	Path    string        `json:"path"`
	Reason  RefusalReason `json:"reason"`
	Message string        `json:"message"`
	// Conflict says what would be discarded, where that is the reason.
	Conflict Conflict `json:"conflict,omitempty"`
}

// Decided is the result of an accept, a reject, a restore or an undo.
type Decided struct {
	// ID names an accept, a reject or a restore that changed something, for undoing it later.
	ID      int64     `json:"id,omitempty"`
	Paths   []string  `json:"paths,omitempty"`
	Refused []Refusal `json:"refused,omitempty"`
	// Warnings say what it could not bring back, or that it was made on another branch.
	Warnings []string `json:"warnings,omitempty"`
}

// RestorePlan says what a restore would do.
type RestorePlan struct {
	Files []RestoreFile `json:"files,omitempty"`
	// Branch and CurrentBranch are set when the checkpoint was made on another git branch.
	Branch        string `json:"branch,omitempty"`
	CurrentBranch string `json:"current_branch,omitempty"`
}

// RestoreFile is what a restore would do to one file, from how it is now.
type RestoreFile struct {
	Path    string     `json:"path"`
	Status  FileStatus `json:"status"`
	Added   int        `json:"added"`
	Removed int        `json:"removed"`
	// Conflict is set when restoring would discard an edit of the user's.
	Conflict bool `json:"conflict,omitempty"`
	// Unknown is set when that is a change whose author is not known.
	Unknown bool `json:"unknown,omitempty"`
	// Patch is a unified diff of the change, cut when long.
	Patch string `json:"patch,omitempty"`
}
