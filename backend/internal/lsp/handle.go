package lsp

import (
	"encoding/json"
	"maps"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/lsp/protocol"
	"bottega/backend/internal/lsp/rpc"
)

// message has the members of all that a server may send.
type message struct {
	URI         string
	Version     *int
	Diagnostics []protocol.Diagnostic

	Items         []struct{ Section string }
	Registrations []registration
	// The protocol misspells this.
	Unregisterations []registration

	Edit *protocol.WorkspaceEdit

	Type    int
	Message string

	Token     any
	Value     struct{ Kind string }
	Quiescent bool
	Health    string
}

type registration struct {
	ID, Method      string
	RegisterOptions struct {
		Watchers []struct{ GlobPattern any }
	}
}

// handle answers the server. It may neither edit files nor open anything.
func (sv *server) handle(method string, params json.RawMessage) (any, error) {
	var m message
	malformed := json.Unmarshal(params, &m)
	sv.set.mu.Lock()
	defer sv.set.mu.Unlock()
	switch method {
	case "textDocument/publishDiagnostics":
		if malformed == nil {
			sv.published(protocol.Path(m.URI), m.Version, m.Diagnostics)
		}
	case "workspace/configuration":
		sections := make([]any, len(m.Items))
		for n, item := range m.Items {
			sections[n] = sv.setting(item.Section)
		}
		return sections, malformed
	case "workspace/applyEdit":
		return sv.collect(m.Edit), malformed
	case "workspace/workspaceFolders":
		return sv.folders(), nil
	case "client/registerCapability":
		for _, r := range m.Registrations {
			sv.register(r)
		}
	case "client/unregisterCapability":
		for _, r := range m.Unregisterations {
			delete(sv.watched, r.ID)
		}
	case "workspace/diagnostic/refresh":
		sv.refreshAll()
	case "window/logMessage", "window/showMessage", "window/showMessageRequest":
		const infoType = 3
		if m.Type <= infoType {
			_, _ = sv.log.Write([]byte(strings.TrimSpace(m.Message) + "\n"))
		}
	case "$/progress":
		sv.progressed(m.Token, m.Value.Kind)
	case "experimental/serverStatus":
		sv.cargo.loaded, sv.cargo.trouble = m.Quiescent, cargoError(m.Health, m.Message)
		sv.markActive()
		sv.set.announce(event.ProblemsChanged)
	case "window/workDoneProgress/create":
	default:
		return nil, rpc.ErrUnknown
	}
	return nil, malformed
}

func (sv *server) register(r registration) {
	switch r.Method {
	case "textDocument/diagnostic":
		sv.can.DiagnosticProvider = true
		sv.refreshAll()
		sv.markActive()
	case "workspace/didChangeWatchedFiles":
		for _, watcher := range r.RegisterOptions.Watchers {
			if pattern, ok := watcher.GlobPattern.(string); ok {
				sv.watched[r.ID] = append(sv.watched[r.ID], pattern)
			}
		}
	}
}

// setting finds a section such as "python.analysis" in the user's settings for the server.
func (sv *server) setting(section string) any {
	value, whole := sv.Settings[section]
	if !whole && sv.Settings != nil {
		value = sv.Settings
		for name := range strings.FieldsFuncSeq(section, func(r rune) bool { return r == '.' }) {
			members, _ := value.(map[string]any)
			value = members[name]
		}
	}
	if section != "python" || sv.python == "" {
		return value
	}
	python := map[string]any{"pythonPath": sv.python}
	users, _ := value.(map[string]any)
	maps.Copy(python, users)
	return python
}
