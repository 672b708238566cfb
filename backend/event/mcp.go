package event

// The events of MCP servers, which only the window gets.
const (
	McpChanged Type = "mcp_changed" // the servers, their states or what they offer
	McpLogged  Type = "mcp_logged"  // Text: the server whose log has grown
)

// PromptMention is a prompt that an MCP server offers.
const PromptMention MentionKind = "prompt"

// McpSource is where a server is defined.
type McpSource string

// The places that define servers.
const (
	McpFromSettings  McpSource = "settings"
	McpFromHome      McpSource = "home"
	McpFromWorkspace McpSource = "workspace"
)

// McpState is how a server is doing.
type McpState string

// The states of a server.
const (
	McpOff         McpState = "off"
	McpUntrusted   McpState = "untrusted"
	McpInvalid     McpState = "invalid" // its definition is invalid
	McpStarting    McpState = "starting"
	McpReady       McpState = "ready"
	McpNeedsSignIn McpState = "needs_sign_in"
	McpFailed      McpState = "failed"
)

// McpServers is all that the settings page shows.
type McpServers struct {
	Servers []McpServer `json:"servers,omitempty"`
	// Shadowed are not used in this workspace, because one of Servers has the same name. They are off.
	Shadowed []McpServer `json:"shadowed,omitempty"`
	// Problems name the files that could not be understood.
	Problems []string `json:"problems,omitempty"`
}

// McpServer is one server as it is now.
type McpServer struct {
	Name       string        `json:"name"`
	Source     McpSource     `json:"source"`
	File       string        `json:"file"`
	Definition McpDefinition `json:"definition"`
	State      McpState      `json:"state"`
	Problem    string        `json:"problem,omitempty"`
	// Version is the name and version that it gives itself.
	Version  string `json:"version,omitempty"`
	SignedIn bool   `json:"signed_in,omitempty"`
	// SignInURL is the page that waits for the user, while one does.
	SignInURL string     `json:"sign_in_url,omitempty"`
	Tools     []McpValue `json:"tools,omitempty"`
	Prompts   []McpValue `json:"prompts,omitempty"`
	Resources int        `json:"resources,omitempty"`
}

// McpValue is a row of a readable list: an argument, a part of a result, or a tool with its description.
type McpValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// McpCall is what a card shows of a call to an MCP server. The result's text is the view's Output.
type McpCall struct {
	Server string `json:"server"`
	// Tool is empty when the call reads Resource.
	Tool       string       `json:"tool,omitempty"`
	Resource   string       `json:"resource,omitempty"`
	Arguments  []McpValue   `json:"arguments,omitempty"`
	Progress   *McpProgress `json:"progress,omitempty"`
	Form       *McpForm     `json:"form,omitempty"`
	Structured []McpValue   `json:"structured,omitempty"`
	// Saved is the file that holds a result too long to show.
	Saved string `json:"saved,omitempty"`
}

// McpProgress is how far a call has come. Total is 0 where the server does not know it.
type McpProgress struct {
	Done    float64 `json:"done"`
	Total   float64 `json:"total,omitempty"`
	Message string  `json:"message,omitempty"`
}

// McpForm is what a server asks of the user during a call: to fill in fields, or to visit URL.
// Any choice accepts it, and none declines.
type McpForm struct {
	// Serial distinguishes it from the call's earlier forms.
	Serial  int        `json:"serial"`
	Message string     `json:"message"`
	URL     string     `json:"url,omitempty"`
	Fields  []McpField `json:"fields,omitempty"`
}

// McpField is a question that takes one of its options if it has any, and else text.
type McpField struct {
	Question Question `json:"question"`
	Required bool     `json:"required,omitempty"`
	// Hint describes it, and Format says what fits, such as "a whole number from 1 to 100".
	Hint   string `json:"hint,omitempty"`
	Format string `json:"format,omitempty"`
	// Answer is the default, or else the last answer, with Problem saying what was wrong in it.
	Answer  Choice `json:"answer"`
	Problem string `json:"problem,omitempty"`
}
