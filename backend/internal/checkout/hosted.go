package checkout

import (
	"context"
	"fmt"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/acp"
	"bottega/backend/internal/acp/preset"
	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/config/setting"
)

// Agents are the hosted agents that run in it.
func (c *Checkout) Agents() *acp.Pool { return c.host.agents }

func (h *host) newAgents() *acp.Pool {
	return acp.NewPool(acp.Options{
		Files: h.files, Checkout: h, Review: h.review, Store: h.project.Store, Version: h.project.Version,
		Program: h.agentProgram, Servers: h.agentServers, Notify: h.project.Bus.Notify,
		Traces:  func() bool { return h.project.Home.CheckTracing() == nil },
		Careful: func() bool { return h.guard.level() == setting.ApproveAsk },
	})
}

// agentProgram asks for trust first, since an agent loads the folder's hooks and servers by itself.
func (p *parts) agentProgram(ctx context.Context, name string) (preset.Program, error) {
	env, err := p.childEnvironment(ctx)
	if err != nil {
		return preset.Program{}, err
	}
	program, err := p.project.Home.AgentProgram(name, p.files.Root(), env)
	if err != nil {
		return program, err
	}
	untrusted, err := p.guard.Trust.UntrustedForAgents()
	if len(untrusted) == 0 || err != nil {
		return program, err
	}
	how := "Pass --trust, or trust the folder in the window"
	if p.project.Bus.Attended() { // this event makes the window ask for trust
		how = "Trust it in Settings, under Approvals"
		p.project.Bus.Notify(event.Event{Type: event.AgentChanged, Text: name})
	}
	return program, fmt.Errorf("%s may start the programs that this folder defines, and you have not trusted them: %s. %s", program.Title, strings.Join(untrusted, ", "), how)
}

func (p *parts) agentServers(ctx context.Context) []mcpfile.Server {
	env, _ := p.childEnvironment(ctx) // finding the agent has just loaded it
	servers, problems := p.project.Mcp.Servers().Resolved(env)
	p.guard.Warn(problems...)
	return servers
}

// SignInToAgent returns the terminal in which a hosted agent's sign-in runs, or nil if the agent has signed in without one.
func (c *Checkout) SignInToAgent(ctx context.Context, chat, agent, way string) (*event.Terminal, error) {
	program, err := c.Agents().SignIn(ctx, chat, agent, way)
	if program == nil || err != nil {
		return nil, err
	}
	opened, err := c.terminals.OpenProgram(program)
	return &opened, err
}
