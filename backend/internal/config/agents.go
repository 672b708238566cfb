package config

import (
	"fmt"
	"maps"
	"regexp"
	"sync"

	"bottega/backend/internal/config/setting"
)

var agentName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[^\s,][^,\r\n]{0,63}$`) })

type agentSettings map[string]setting.AgentDefinition

func (s agentSettings) check() error {
	for name := range s {
		if !agentName().MatchString(name) {
			return fmt.Errorf("the agent %q needs a name of 1 to 64 characters, with no comma", name)
		}
	}
	return nil
}

// Agents reads the hosted agents that the settings define, by name.
func (h *Home) Agents() (map[string]setting.AgentDefinition, error) {
	stored, err := h.storedSettings()
	return stored.Agents, err
}

// SetAgent stores an agent under a name. With no definition it removes that.
func (h *Home) SetAgent(name string, definition *setting.AgentDefinition) error {
	return h.update(func(stored *storedSettings) map[string]any {
		agents := agentSettings{}
		maps.Copy(agents, stored.Agents)
		if delete(agents, name); definition != nil {
			agents[name] = *definition
		}
		stored.Agents = agents
		return map[string]any{"agents": agents}
	})
}

// SetDefaultAgent stores which hosted agent answers new chats. An empty name selects the built-in agent.
func (h *Home) SetDefaultAgent(name string) error {
	return h.update(func(stored *storedSettings) map[string]any {
		stored.DefaultAgent = name
		return map[string]any{"default_agent": name}
	})
}
