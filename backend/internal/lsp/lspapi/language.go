// Package lspapi defines the language server request and response types that the page uses.
package lspapi

// Position is a place in a text. Lines and columns count from 1, columns in UTF-16 units.
type Position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// TextRange runs from Start up to End.
type TextRange struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// TextChange puts Text in the place of a range.
type TextChange struct {
	Range TextRange `json:"range"`
	Text  string    `json:"text"`
}

// Severity is how serious a problem is.
type Severity string

// The severities, most serious first.
const (
	ErrorSeverity   Severity = "error"
	WarningSeverity Severity = "warning"
	InfoSeverity    Severity = "info"
	HintSeverity    Severity = "hint"
)

// Problem is one diagnostic of a language server.
type Problem struct {
	Path     string    `json:"path"`
	Range    TextRange `json:"range"`
	Severity Severity  `json:"severity"`
	Message  string    `json:"message"`
	// Source is what found it, with its code if it has one, such as "ts 2322".
	Source string `json:"source,omitempty"`
	// Raw is the server's own JSON for it, by which the server finds its fixes.
	Raw string `json:"-"`
}

// Problems are the diagnostics of a workspace, hints aside. The counts include those that List has no room for.
type Problems struct {
	List     []Problem `json:"list,omitempty"`
	Errors   int       `json:"errors"`
	Warnings int       `json:"warnings"`
	Total    int       `json:"total"`
	// Checking names the servers that have yet to report on an open file, or to finish a build.
	Checking []string `json:"checking,omitempty"`
}

// BufferProblems are the diagnostics of one revision of an editor's text. Revision is 0 while there are none for the latest.
type BufferProblems struct {
	Revision int       `json:"revision"`
	List     []Problem `json:"list,omitempty"`
}

// Completions are what may be typed at a place.
type Completions struct {
	Items []Completion `json:"items,omitempty"`
	// Incomplete is set when further typing may bring others.
	Incomplete bool `json:"incomplete,omitempty"`
}

// Completion is one thing that may be typed.
type Completion struct {
	Label  string `json:"label"`
	Kind   string `json:"kind,omitempty"`
	Detail string `json:"detail,omitempty"`
	// Docs is Markdown.
	Docs   string `json:"docs,omitempty"`
	Filter string `json:"filter"`
	// Text replaces Range, or else the word before the cursor. A snippet has the protocol's syntax.
	Text    string     `json:"text"`
	Snippet bool       `json:"snippet,omitempty"`
	Range   *TextRange `json:"range,omitempty"`
	// Also are changes elsewhere in the file, such as an import.
	Also []TextChange `json:"also,omitempty"`
	// Token, if set, can be resolved for the docs and the further changes.
	Token string `json:"token,omitempty"`
}

// Location is a range of a file, with the line on which it starts.
type Location struct {
	Path    string    `json:"path"`
	Range   TextRange `json:"range"`
	Preview string    `json:"preview"`
}

// Locations are the first of Total places.
type Locations struct {
	List  []Location `json:"list,omitempty"`
	Total int        `json:"total"`
}

// LanguageState is what a language server is doing.
type LanguageState string

// The states of a language server.
const (
	LanguageOff      LanguageState = "off"
	LanguageMissing  LanguageState = "missing"
	LanguageIdle     LanguageState = "idle"
	LanguageStarting LanguageState = "starting"
	LanguageRunning  LanguageState = "running"
	LanguageFailed   LanguageState = "failed"
)

// LanguageServer is one kind of server, which may run in several folders.
type LanguageServer struct {
	Name       string        `json:"name"`
	Extensions []string      `json:"extensions,omitempty"`
	State      LanguageState `json:"state"`
	Command    string        `json:"command,omitempty"`
	Roots      []string      `json:"roots,omitempty"`
	Sandboxed  bool          `json:"sandboxed,omitempty"`
	// Wanted is set once a file of its language has been opened, edited or asked about.
	Wanted bool `json:"wanted,omitempty"`
	// Problem says why it is missing or has failed, and Install how to get it.
	Problem string `json:"problem,omitempty"`
	Install string `json:"install,omitempty"`
}

// Languages are a workspace's language servers, and whether they may run.
type Languages struct {
	Servers []LanguageServer `json:"servers,omitempty"`
	Trusted bool             `json:"trusted"`
	// Decided is set once the user has answered.
	Decided bool `json:"decided"`
	// Problem names an error in the settings or the stored answer.
	Problem string `json:"problem,omitempty"`
}
