package setting

// AcpAPI is the protocol that only a call to a hosted agent uses.
const AcpAPI API = "acp"

// AgentDefinition says how to start a program that speaks the Agent Client Protocol.
type AgentDefinition struct {
	Command string            `json:"command,omitempty" jsonschema:"The program. It may be left out for claude, codex, gemini and opencode."`
	Args    []string          `json:"args,omitempty" jsonschema:"The program's arguments."`
	Env     map[string]string `json:"env,omitempty" jsonschema:"Additional environment variables. A value may use ${env:NAME}."`
}
