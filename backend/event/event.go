// Package event defines the events that the engine sends to its front ends.
// The window, `bottega run --json` and tests all read these values, and the window's TypeScript types are generated from them.
package event

// Type says which fields of an Event are set.
type Type string

// The kinds of event.
const (
	TurnStarted     Type = "turn_started"     // Chat, ItemID: the turn's items start at ItemID, replacing any earlier ones
	ItemChanged     Type = "item"             // Chat, Item: a new item, or a new state of one
	TextDelta       Type = "text_delta"       // Chat, ItemID, Text: more of an assistant or a reasoning item
	CallEnded       Type = "call_ended"       // Chat, Call: a model request has succeeded or failed
	TurnEnded       Type = "turn_ended"       // Chat, Outcome, and Text: the final answer
	ChatsChanged    Type = "chats_changed"    // the list of chats
	SteeringChanged Type = "steering_changed" // Chat: its mode or its queue
	ReviewChanged   Type = "review_changed"   // the pending changes
	FilesChanged    Type = "files_changed"    // Paths; none means that anything may have changed
	TerminalChanged Type = "terminal_changed" // Terminal
	TerminalClosed  Type = "terminal_closed"  // Terminal
)

// Outcome is how a turn ended.
type Outcome string

// The ways in which a turn ends.
const (
	TurnDone    Outcome = "done"
	TurnStopped Outcome = "stopped"
	TurnFailed  Outcome = "failed"
)

// Event is one thing that happened in a workspace.
type Event struct {
	// Seq counts from 1 with no gaps, so a reader can tell when it needs a fresh snapshot.
	Seq  int64  `json:"seq"`
	Type Type   `json:"type"`
	Chat string `json:"chat,omitempty"`
	// Checkout is the path of the working tree whose files, review or terminals have changed, unless it is the main one.
	Checkout string `json:"checkout,omitempty"`
	// Parent is set when Chat is a subagent, whose end shows in its card there and in no TurnEnded.
	Parent   string     `json:"parent,omitempty"`
	Item     *Item      `json:"item,omitempty"`
	ItemID   int        `json:"item_id,omitempty"`
	Text     string     `json:"text,omitempty"`
	Outcome  Outcome    `json:"outcome,omitempty"`
	Paths    []string   `json:"paths,omitempty"`
	Terminal *Terminal  `json:"terminal,omitempty"`
	Call     *ModelCall `json:"call,omitempty"`
}
