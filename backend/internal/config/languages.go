package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bottega/backend/internal/config/setting"
)

// LanguageServer adds a server, or changes a built-in one of the same name.
type LanguageServer struct {
	Command     []string          `json:"command,omitempty" jsonschema:"The program and its arguments. It must speak the Language Server Protocol on stdin and stdout."`
	Languages   map[string]string `json:"languages,omitempty" jsonschema:"The protocol's language id for each extension or file name, such as {\".rb\": \"ruby\"}."`
	RootMarkers []string          `json:"root_markers,omitempty" jsonschema:"File names that mark a project's root folder, in order of preference. One server runs in each such folder."`
	Env         map[string]string `json:"env,omitempty" jsonschema:"Additional environment variables."`
	Options     map[string]any    `json:"initialization_options,omitempty" jsonschema:"Sent to the server as it starts."`
	Settings    map[string]any    `json:"settings,omitempty" jsonschema:"The server's own settings, by configuration section."`
	Unsandboxed bool              `json:"unsandboxed,omitempty" jsonschema:"Runs the server outside the sandbox, with network access and your permissions."`
	Disabled    bool              `json:"disabled,omitempty" jsonschema:"Disables the server."`
}

type languageSettings map[string]LanguageServer

func (s languageSettings) check() error {
	for _, name := range slices.Sorted(maps.Keys(s)) {
		if err := s[name].check(); err != nil {
			return fmt.Errorf("language server %q: %w", name, err)
		}
	}
	return nil
}

func (s LanguageServer) check() error {
	if len(s.Command) > 0 && strings.TrimSpace(s.Command[0]) == "" {
		return errors.New("command must start with a program")
	}
	for pattern, id := range s.Languages {
		if pattern == "" || id == "" || strings.ContainsAny(pattern, `*/\`) {
			return fmt.Errorf(`languages must give an id for each extension or file name, such as {".rb": "ruby"}, not {%q: %q}`, pattern, id)
		}
	}
	return nil
}

// LanguageServers reads the user's servers, by name.
func (h *Home) LanguageServers() (map[string]LanguageServer, error) {
	stored, err := h.storedSettings()
	return stored.LanguageServers, err
}

// SetOnSave stores what is done to a file before it is saved.
func (h *Home) SetOnSave(steps setting.OnSave) error {
	return h.update(func(stored *storedSettings) map[string]any {
		stored.OnSave = steps
		return map[string]any{"on_save": steps}
	})
}
