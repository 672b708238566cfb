package event

// TerminalState is what a terminal is doing.
type TerminalState string

// The states of a terminal.
const (
	TerminalIdle    TerminalState = "idle"
	TerminalRunning TerminalState = "running"
	TerminalWaiting TerminalState = "waiting" // its command is waiting for input
	TerminalExited  TerminalState = "exited"
)

// Terminal is one tab of the terminal pane.
type Terminal struct {
	ID string `json:"id"`
	// Chat owns an agent's terminal, and is empty for one of the user's.
	Chat  string        `json:"chat,omitempty"`
	Shell string        `json:"shell"`
	State TerminalState `json:"state"`
	Cwd   string        `json:"cwd"`
	// Access is what the commands in an agent's terminal may reach. It never changes.
	Access Access `json:"access,omitempty"`
	// Command is running now, or ran last.
	Command    string `json:"command,omitempty"`
	ExitCode   *int   `json:"exit_code,omitempty"`
	StartedMS  int64  `json:"started_ms,omitempty"`
	EndedMS    int64  `json:"ended_ms,omitempty"`
	Background bool   `json:"background,omitempty"`
	Ports      []int  `json:"ports,omitempty"`
	// Jobs is set while no command runs but processes of earlier ones do, as after `&`.
	Jobs bool `json:"jobs,omitempty"`
}

// TerminalOutput is a stretch of the raw bytes that a terminal has printed.
type TerminalOutput struct {
	Data []byte `json:"data,omitempty"`
	// Next is the offset to ask for next.
	Next int64 `json:"next"`
	// Skipped is set when older bytes than Data were asked for and are no longer held.
	Skipped bool `json:"skipped,omitempty"`
	Closed  bool `json:"closed,omitempty"`
}
