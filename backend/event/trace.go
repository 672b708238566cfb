package event

import "encoding/json"

// CallPurpose says why a model was called.
type CallPurpose string

// The purposes of a call.
const (
	AgentCall    CallPurpose = "agent"
	SummaryCall  CallPurpose = "summary"
	SubagentCall CallPurpose = "subagent"
	TitleCall    CallPurpose = "title"
)

// Attempt says how a call follows from a failed one.
type Attempt string

// The ways to try again.
const (
	RetryAttempt    Attempt = "retry"    // the same model
	FallbackAttempt Attempt = "fallback" // the next in the chain
)

// Usage counts tokens. The cache counts are parts of the input, and reasoning is a part of the output.
type Usage struct {
	Input      int `json:"input_tokens"`
	CacheRead  int `json:"cache_read_tokens"`
	CacheWrite int `json:"cache_write_tokens"`
	Output     int `json:"output_tokens"`
	Reasoning  int `json:"reasoning_tokens"`
	// Estimated is set when the server gave no counts.
	Estimated bool `json:"estimated,omitempty"`
}

// ModelCall is one request to a model, with what came of it. Lists leave out the fields from Parts on.
type ModelCall struct {
	// ID counts a chat's calls from 1.
	ID int `json:"id"`
	// Turn is 0 once an edited message has replaced the call's turn.
	Turn    int         `json:"turn"`
	Purpose CallPurpose `json:"purpose"`
	// Agent is the id of the subagent that made the call, if one did.
	Agent    string `json:"agent,omitempty"`
	Provider string `json:"provider"`
	Model    string `json:"model"`
	// AnsweredBy is the model that the server named, when that is another.
	AnsweredBy   string  `json:"answered_by,omitempty"`
	API          API     `json:"api"`
	Attempt      Attempt `json:"attempt,omitempty"`
	Error        string  `json:"error,omitempty"`
	StartedMS    int64   `json:"started_ms"`
	FirstTokenMS int64   `json:"first_token_ms,omitempty"`
	DurationMS   int64   `json:"duration_ms"`
	Usage        Usage   `json:"usage"`
	// Cost is in US dollars, and absent when no price is known.
	Cost *float64 `json:"cost,omitempty"`
	// Saved is how much more the same tokens would have cost with the last model of the chain.
	Saved float64 `json:"saved,omitempty"`

	Parts   []RequestPart   `json:"parts,omitempty"`
	Change  *RequestChange  `json:"change,omitempty"`
	Request json.RawMessage `json:"request,omitempty"`
	Reply   *ModelReply     `json:"reply,omitempty"`
	// Response is the body as it arrived.
	Response string `json:"response,omitempty"`
}

// RequestPart is an estimate of the tokens that one part of a request took.
type RequestPart struct {
	Group  PartGroup `json:"group"`
	Name   string    `json:"name"`
	Tokens int       `json:"tokens"`
}

// PartGroup sorts the parts of a request.
type PartGroup string

// The groups of parts.
const (
	PromptPart  PartGroup = "prompt"
	ToolsPart   PartGroup = "tools"
	ContextPart PartGroup = "context" // what the first message says of the workspace, such as its rules
	HistoryPart PartGroup = "history"
)

// RequestChange compares a request's messages with those of the last call that had the same purpose and agent.
type RequestChange struct {
	Since int `json:"since"`
	// Kept is how many messages start both requests. After them, Removed messages were replaced by Added ones.
	Kept    int `json:"kept"`
	Removed int `json:"removed"`
	Added   int `json:"added"`
	// Setup is set when something else differs, such as the model or the tools.
	Setup bool `json:"setup,omitempty"`
}

// ModelReply is a response put together from its stream.
type ModelReply struct {
	Reasoning string      `json:"reasoning,omitempty"`
	Text      string      `json:"text,omitempty"`
	Calls     []ReplyCall `json:"calls,omitempty"`
}

// ReplyCall is a tool call in a reply.
type ReplyCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Tally adds up calls.
type Tally struct {
	Calls int `json:"calls"`
	// Models are those that answered the agent, in order.
	Models []string `json:"models,omitempty"`
	Usage  Usage    `json:"usage"`
	Cost   *float64 `json:"cost,omitempty"`
	Saved  float64  `json:"saved,omitempty"`
	// Unpriced counts the answered calls that Cost leaves out.
	Unpriced int `json:"unpriced,omitempty"`
}

// ContextUse is how full the model's context window is, in tokens.
type ContextUse struct {
	Used   int `json:"used"`
	Window int `json:"window"`
}

// Spending is what a chat has used.
type Spending struct {
	Chat Tally `json:"chat"`
	// Turns are keyed by their numbers.
	Turns   map[int]Tally `json:"turns,omitempty"`
	Context ContextUse    `json:"context"`
}
