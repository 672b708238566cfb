package setting

// McpDefinition says how to reach an MCP server. Its texts may hold variables such as ${env:NAME}.
type McpDefinition struct {
	Type     string            `json:"type,omitempty" jsonschema:"stdio, http or sse. If omitted, it is inferred from command or url."`
	Command  string            `json:"command,omitempty" jsonschema:"The program of a local server."`
	Args     []string          `json:"args,omitempty" jsonschema:"The program's arguments."`
	Env      map[string]string `json:"env,omitempty" jsonschema:"Environment variables for the program."`
	EnvFile  string            `json:"envFile,omitempty" jsonschema:"A file of NAME=value lines, which env overrides."`
	Cwd      string            `json:"cwd,omitempty" jsonschema:"The folder in which the program runs."`
	URL      string            `json:"url,omitempty" jsonschema:"The address of a remote server."`
	Headers  map[string]string `json:"headers,omitempty" jsonschema:"Headers for each request to that address."`
	Auth     *McpAuth          `json:"auth,omitempty" jsonschema:"An OAuth client, for a server that does not register clients itself."`
	Timeout  float64           `json:"timeout,omitempty" jsonschema:"Seconds to wait for a response or progress. Default 120, at most 3600."`
	Disabled bool              `json:"disabled,omitempty" jsonschema:"Keeps the server off until it is turned on in a folder."`
}

// McpAuth is an OAuth client that the user has registered.
type McpAuth struct {
	ClientID     string   `json:"CLIENT_ID,omitempty" jsonschema:"The client's id."`
	ClientSecret string   `json:"CLIENT_SECRET,omitempty" jsonschema:"Its secret, if it has one."`
	Scopes       []string `json:"scopes,omitempty" jsonschema:"The scopes to ask for, in place of those that the server names."`
	Port         int      `json:"port,omitempty" jsonschema:"The port of its redirect address, http://localhost:PORT/callback. Default 8787."`
}
