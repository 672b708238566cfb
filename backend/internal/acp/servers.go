package acp

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"bottega/backend/internal/config/mcpfile"
)

const hidden = "[hidden]"

// describeServers returns the MCP servers that an agent in dir can reach. With hide, it leaves out all that may hold a secret.
func describeServers(servers []mcpfile.Server, can sdk.McpCapabilities, dir string, hide bool) []sdk.McpServer {
	secret := func(text string) string {
		if hide {
			return hidden
		}
		return text
	}
	described := []sdk.McpServer{}
	for _, server := range servers {
		env, headers, args := []sdk.EnvVariable{}, []sdk.HttpHeader{}, []string{}
		for _, name := range slices.Sorted(maps.Keys(server.Env)) {
			env = append(env, sdk.EnvVariable{Name: name, Value: secret(server.Env[name])})
		}
		for _, name := range slices.Sorted(maps.Keys(server.Headers)) {
			headers = append(headers, sdk.HttpHeader{Name: name, Value: secret(server.Headers[name])})
		}
		command := server.Command
		if server.Cwd != dir && runtime.GOOS != "windows" { // the protocol has no field for the folder
			command, args = "/bin/sh", []string{"-c", `cd "$0" && exec "$@"`, server.Cwd, command}
		}
		for _, arg := range server.Args {
			args = append(args, secret(arg))
		}
		switch isSSE := strings.EqualFold(server.Type, "sse"); {
		case server.Command != "":
			described = append(described, sdk.McpServer{Stdio: &sdk.McpServerStdio{Name: server.Name, Command: command, Args: args, Env: env}})
		case isSSE && can.Sse:
			described = append(described, sdk.McpServer{Sse: &sdk.McpServerSseInline{Type: "sse", Name: server.Name, Url: secret(server.URL), Headers: headers}})
		case !isSSE && can.Http:
			described = append(described, sdk.McpServer{Http: &sdk.McpServerHttpInline{Type: "http", Name: server.Name, Url: secret(server.URL), Headers: headers}})
		}
	}
	return described
}
