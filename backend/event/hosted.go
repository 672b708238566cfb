package event

import "bottega/backend/internal/config/setting"

// AgentDefinition says how to start a hosted agent.
type AgentDefinition = setting.AgentDefinition

// AcpAPI is the protocol of a call to a hosted agent.
const AcpAPI = setting.AcpAPI

// AgentChanged says that a hosted agent, named in Text, has a new AgentOffer.
const AgentChanged Type = "agent_changed"

// HostedAgent is another program that can answer in a chat, over the Agent Client Protocol.
type HostedAgent struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	// Program is the path of its program, if that was found.
	Program string `json:"program,omitempty"`
	// Problem says what it needs before it can be installed or run.
	Problem string `json:"problem,omitempty"`
	// Package is what Bottega would install for a preset, and InstallMB about how much room that takes.
	Package   string `json:"package,omitempty"`
	InstallMB int    `json:"install_mb,omitempty"`
	// Installed is set when Bottega has installed it, and Outdated when that was another version than Package.
	Installed bool `json:"installed,omitempty"`
	Outdated  bool `json:"outdated,omitempty"`
	// Definition is its entry in the settings, if it has one.
	Definition *AgentDefinition `json:"definition,omitempty"`
}

// AgentOffer is what a hosted agent has said that it can do.
type AgentOffer struct {
	// Modes are Bottega's modes that the agent supports. It is empty until the agent has opened a session.
	Modes   []Mode   `json:"modes,omitempty"`
	Models  []Option `json:"models,omitempty"`
	Efforts []Option `json:"efforts,omitempty"`
	// Commands are its slash commands.
	Commands []Mention `json:"commands,omitempty"`
	// SignIns are its ways to sign in.
	SignIns []Option `json:"sign_ins,omitempty"`
}

// ChatAgent is the hosted agent that answers in a chat.
type ChatAgent struct {
	Title string     `json:"title"`
	Offer AgentOffer `json:"offer"`
}
