package home

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/acp/preset"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/proc/loginenv"
)

// Hosting is the service for the agents that Bottega can host.
type Hosting struct{ home *Home }

func (h *Home) agents() (preset.Catalog, error) {
	defined, err := h.Config.Agents()
	return preset.Catalog{Defined: defined, Dir: filepath.Join(h.Config.DataDir(), "agents")}, err
}

// CheckAgent returns an error if no agent has this name.
func (h *Home) CheckAgent(name string) error {
	catalog, err := h.agents()
	if err == nil && catalog.Check(name) != nil {
		return SetupError{catalog.Check(name)}
	}
	return err
}

// AgentProgram finds an agent for the workspace at root.
func (h *Home) AgentProgram(name, root string, env []string) (preset.Program, error) {
	catalog, err := h.agents()
	if err != nil {
		return preset.Program{}, err
	}
	program, err := catalog.Program(name, root, env)
	if err != nil {
		return program, SetupError{err}
	}
	return program, nil
}

// environment has the login shell's PATH, on which a version manager puts Node.js.
func (s *Hosting) environment() []string {
	if login := s.home.Config.Login; login != nil && login("PATH") != "" {
		return append(os.Environ(), "PATH="+login("PATH"))
	}
	return os.Environ()
}

// HostedAgents lists the presets and the agents of the settings. It starts none of them.
func (s *Hosting) HostedAgents(ctx context.Context) ([]event.HostedAgent, error) {
	catalog, err := s.home.agents()
	if err != nil {
		return nil, err
	}
	return catalog.List(ctx, s.environment()), nil
}

// InstallAgent installs a preset with npm, into Bottega's data folder.
func (s *Hosting) InstallAgent(ctx context.Context, name string) error {
	catalog, _ := s.home.agents() // a preset needs no settings
	env := os.Environ()
	if !loginenv.Inherited(env) { // npm needs the user's proxy and registry too
		var end func()
		env, end = loginenv.Resolve(ctx, env)
		defer end()
	}
	return catalog.Install(ctx, name, env)
}

// UninstallAgent removes what InstallAgent has installed.
func (s *Hosting) UninstallAgent(name string) error {
	catalog, _ := s.home.agents()
	return s.forgetIfGone(name, catalog.Uninstall(name))
}

// SetAgent stores an agent in the settings. With no definition it removes that.
func (s *Hosting) SetAgent(name string, definition *setting.AgentDefinition) error {
	name = strings.TrimSpace(name)
	if definition != nil && strings.TrimSpace(definition.Command) == "" && (preset.Catalog{}).Check(name) != nil {
		return errors.New("the agent needs a command")
	}
	if err := s.home.Config.SetAgent(name, definition); err != nil || definition != nil {
		return err
	}
	return s.forgetIfGone(name, nil)
}

// forgetIfGone keeps new chats from going to an agent that has been removed.
func (s *Hosting) forgetIfGone(name string, failure error) error {
	if _, err := s.home.AgentProgram(name, "", s.environment()); failure == nil && err != nil && s.home.Config.Settings().DefaultAgent == name {
		return s.SetDefaultAgent("")
	}
	return failure
}

// SetDefaultAgent stores which agent answers new chats. An empty name selects the built-in agent.
func (s *Hosting) SetDefaultAgent(name string) error {
	if name != "" {
		if err := s.home.CheckAgent(name); err != nil {
			return err
		}
	}
	return s.home.Config.SetDefaultAgent(name)
}
