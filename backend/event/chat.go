package event

// Chat is a row of the chat list.
type Chat struct {
	ID        string `json:"id"`
	Title     string `json:"title"`
	UpdatedMS int64  `json:"updated_ms"`
	Running   bool   `json:"running,omitempty"`
	// Worktree names the one in which it runs, unless that is the main checkout.
	Worktree string `json:"worktree,omitempty"`
	// Agent is the title of the hosted agent that answers in it, if one does.
	Agent string `json:"agent,omitempty"`
	// Waiting is set while a tool call needs the user's answer.
	Waiting bool `json:"waiting,omitempty"`
	// Needs says what it is waiting for.
	Needs string `json:"needs,omitempty"`
	// Failed is set when its last turn ended in an error.
	Failed bool `json:"failed,omitempty"`
	// Subagents are the ids of those that are running.
	Subagents []string `json:"subagents,omitempty"`
	// PullRequest is the latest that was created from its work.
	PullRequest PullRequest `json:"pull_request,omitzero"`
	// Excerpt is what a search found in it.
	Excerpt string `json:"excerpt,omitempty"`
}

// Transcript is a chat as the user sees it, current as of event Seq.
type Transcript struct {
	Seq   int64  `json:"seq"`
	Items []Item `json:"items,omitempty"`
}

// ItemKind says who or what an Item comes from.
type ItemKind string

// The kinds of item.
const (
	UserItem      ItemKind = "user"
	AssistantItem ItemKind = "assistant"
	ReasoningItem ItemKind = "reasoning"
	ToolItem      ItemKind = "tool"
	NoticeItem    ItemKind = "notice"
	ErrorItem     ItemKind = "error"
)

// Item is one entry of a transcript. IDs rise within a chat, and turns count from 1.
type Item struct {
	ID       int       `json:"id"`
	Turn     int       `json:"turn"`
	Kind     ItemKind  `json:"kind"`
	Text     string    `json:"text,omitempty"`
	Attached *Attached `json:"attached,omitempty"`
	Comments []Comment `json:"comments,omitempty"`
	Tool     *ToolCall `json:"tool,omitempty"`
	// Paused is set on an error that only the spending cap caused.
	Paused bool `json:"paused,omitempty"`
	// SignIn is set on an error that signing in to the hosted agent would fix.
	SignIn bool `json:"sign_in,omitempty"`
	// RetryAtMS is set on a notice of a wait, to the Unix time at which the request goes again.
	RetryAtMS int64 `json:"retry_at_ms,omitempty"`
	// Mode is set on a message that was sent in a mode that only reads.
	Mode Mode `json:"mode,omitempty"`
	// Plan is set on the answer that ends a turn in Plan mode.
	Plan bool `json:"plan,omitempty"`
}
