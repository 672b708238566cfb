package event

// CallStatus is how far a tool call has come.
type CallStatus string

// The states of a tool call.
const (
	CallStreaming CallStatus = "streaming"
	CallWaiting   CallStatus = "waiting"
	CallRunning   CallStatus = "running"
	CallDone      CallStatus = "done"
	CallFailed    CallStatus = "failed"
	CallDenied    CallStatus = "denied"
	CallStopped   CallStatus = "stopped"
)

// ToolCall is one use of a tool by the model.
type ToolCall struct {
	Name   string     `json:"name"`
	Status CallStatus `json:"status"`
	View   ToolView   `json:"view"`
	// Approval is set while the call waits for approval.
	Approval   *Approval `json:"approval,omitempty"`
	Error      string    `json:"error,omitempty"`
	DurationMS int64     `json:"duration_ms,omitempty"`
}

// ViewKind selects the card that shows a tool call.
type ViewKind string

// The kinds of card.
const (
	ReadView     ViewKind = "read"
	SearchView   ViewKind = "search"
	EditView     ViewKind = "edit"
	CommandView  ViewKind = "command"
	TerminalView ViewKind = "terminal" // typing into a terminal, or ending one
	ModeView     ViewKind = "mode"
	TodoView     ViewKind = "todos"
	QuestionView ViewKind = "question"
	AgentView    ViewKind = "agent"
	McpView      ViewKind = "mcp"
	FetchView    ViewKind = "fetch"
	LinksView    ViewKind = "links" // a search of the web
	ImageView    ViewKind = "image"
	BrowserView  ViewKind = "browser"
)

// ToolView is what the user sees of a call, as opposed to what the model reads.
type ToolView struct {
	Kind ViewKind `json:"kind,omitempty"`
	// Subject is the path, the pattern, the command or the typed text.
	Subject string `json:"subject,omitempty"`
	// Detail is a few words more, such as "lines 10-40" or "3 matches".
	Detail     string     `json:"detail,omitempty"`
	Files      []FileLink `json:"files,omitempty"`
	Terminal   string     `json:"terminal,omitempty"`
	Output     string     `json:"output,omitempty"`
	ExitCode   *int       `json:"exit_code,omitempty"`
	Background bool       `json:"background,omitempty"`
	Access     Access     `json:"access,omitempty"`
	Todos      []Todo     `json:"todos,omitempty"`
	Questions  []Question `json:"questions,omitempty"`
	Choices    []Choice   `json:"choices,omitempty"`
	Agent      *Subagent  `json:"agent,omitempty"`
	Mcp        *McpCall   `json:"mcp,omitempty"`
	Links      []WebLink  `json:"links,omitempty"`
	Problems   []Problem  `json:"problems,omitempty"`
	// Missing is the access that a failed command appears to have lacked, and Dir is the folder in which it ran.
	Missing Access `json:"missing,omitempty"`
	Dir     string `json:"dir,omitempty"`
	// Lost names what a command changed or deleted that cannot be brought back.
	Lost []string `json:"lost,omitempty"`
	// Pictures are data URLs, scaled down for the card.
	Pictures []string `json:"pictures,omitempty"`
}

// FileLink is a file that a call read, found or changed.
type FileLink struct {
	Path    string     `json:"path"`
	Line    int        `json:"line,omitempty"`
	Status  FileStatus `json:"status,omitempty"`
	Added   int        `json:"added,omitempty"`
	Removed int        `json:"removed,omitempty"`
	// Patch is the start of the unified diff that an edit made. It is absent for a file that is large or not text.
	Patch string `json:"patch,omitempty"`
}
