package event

// Message is what the user sends.
type Message struct {
	Text     string    `json:"text"`
	Comments []Comment `json:"comments,omitempty"`
	Uploads  []Upload  `json:"uploads,omitempty"`
	// Editor is absent where there is no window.
	Editor *Editor `json:"editor,omitempty"`
}

// Editor is what the user is looking at.
type Editor struct {
	Open []string `json:"open,omitempty"`
	// Recent are files that were viewed and are no longer open, the latest first.
	Recent []string `json:"recent,omitempty"`
	Cursor *Cursor  `json:"cursor,omitempty"`
}

// Cursor is the user's place in the file on screen. Lines count from 1.
type Cursor struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Selection string `json:"selection,omitempty"`
}

// Upload is a pasted or dropped file, which the engine has stored.
type Upload struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	IsImage bool   `json:"is_image,omitempty"`
}

// Comment is the user's remark on lines of a diff.
type Comment struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	// Removed is set when the lines are from the file as it was before the change.
	Removed bool   `json:"removed,omitempty"`
	Code    string `json:"code"`
	Text    string `json:"text"`
}

// Attached is what went with a message besides its words.
type Attached struct {
	Mentions []Mention `json:"mentions,omitempty"`
	Uploads  []Upload  `json:"uploads,omitempty"`
}

// MentionKind says what a Mention stands for.
type MentionKind string

// The things that @ and / can name.
const (
	FileMention     MentionKind = "file"
	FolderMention   MentionKind = "folder"
	SymbolMention   MentionKind = "symbol"
	RuleMention     MentionKind = "rule"
	TerminalMention MentionKind = "terminal"
	DiffMention     MentionKind = "diff"
	CommandMention  MentionKind = "command"
	SkillMention    MentionKind = "skill"
	// ActionMention is a command that the window runs itself, without a message to the model.
	ActionMention MentionKind = "action"
)

// Mention is something that a message names, or could name.
type Mention struct {
	Kind MentionKind `json:"kind"`
	// Text is what to type, with its @ or /.
	Text string `json:"text"`
	// Path is the file behind it, if there is one.
	Path   string `json:"path,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Problem says why the model got none of it, or only a part.
	Problem string `json:"problem,omitempty"`
}
