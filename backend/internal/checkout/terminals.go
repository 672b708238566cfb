package checkout

import (
	"context"

	"bottega/backend/event"
)

// Terminals is the service for the terminal pane.
type Terminals struct{ *parts }

// Terminals lists the user's and the agent's terminals.
func (t *Terminals) Terminals() []event.Terminal { return t.terminals.List() }

// BusyTerminals are those whose processes Close would end.
func (t *Terminals) BusyTerminals() []event.Terminal { return t.terminals.Busy() }

// OpenTerminal starts the user's own shell.
func (t *Terminals) OpenTerminal(cols, rows int) (event.Terminal, error) {
	if err := t.files.Check(); err != nil {
		return event.Terminal{}, err
	}
	return t.terminals.OpenUser(cols, rows)
}

// TerminalOutput waits for the bytes that a terminal has printed from an offset on.
func (t *Terminals) TerminalOutput(ctx context.Context, id string, from int64) (event.TerminalOutput, error) {
	return t.terminals.Output(ctx, id, from)
}

// TerminalInput sends the user's keys.
func (t *Terminals) TerminalInput(id string, data []byte) error { return t.terminals.Input(id, data) }

// ResizeTerminal tells a terminal's programs its size.
func (t *Terminals) ResizeTerminal(id string, cols, rows int) error {
	return t.terminals.Resize(id, cols, rows)
}

// StopTerminal ends the running command and all its processes.
func (t *Terminals) StopTerminal(id string) error { return t.terminals.Stop(id) }

// RestartTerminal runs a terminal's last command again.
func (t *Terminals) RestartTerminal(id string) error { return t.terminals.Restart(id) }

// BackgroundTerminal lets the agent go on while its command runs.
func (t *Terminals) BackgroundTerminal(id string) error { return t.terminals.Background(id) }

// LastOutput is what a terminal's last command printed.
func (t *Terminals) LastOutput(id string) (string, error) { return t.terminals.LastOutput(id) }

// ForwardLink returns the address at which the user's browser can open a link.
// If the link leads to a sandboxed server, that port is forwarded from now on.
func (t *Terminals) ForwardLink(address string) (string, error) { return t.servers.Expose(address) }

// CloseTerminal ends a terminal and its processes.
func (t *Terminals) CloseTerminal(id string) error { return t.terminals.End(id) }
