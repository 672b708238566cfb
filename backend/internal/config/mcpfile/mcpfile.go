// Package mcpfile reads and checks the definitions of MCP servers.
package mcpfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"

	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/textfile"
)

const maxName = 100

var errTimeout = errors.New(`"timeout" must be a number of seconds above 0`)

// Server is a definition with its place.
type Server struct {
	Name, File string
	setting.McpDefinition
	// Fault says why it cannot be used, if so.
	Fault string
}

// Define checks a definition from a file.
func Define(name, file string, definition setting.McpDefinition) Server {
	server := Server{Name: name, File: file, McpDefinition: definition}
	server.setError(Check(name, definition))
	return server
}

func (s *Server) setError(fault error) {
	if fault != nil {
		s.Fault = fmt.Sprintf("%s%s: %v", s.File, lineOf(s.File, s.Name), fault)
	}
}

func lineOf(file, name string) string {
	data, _ := os.ReadFile(file) // without it the file is still named
	data, _ = textfile.Plain(data)
	at := regexp.MustCompile(`"` + regexp.QuoteMeta(name) + `"\s*:`).FindIndex(data)
	if at == nil {
		return ""
	}
	return fmt.Sprintf(", line %d", 1+bytes.Count(data[:at[0]], []byte("\n")))
}

// Read returns the servers of an mcp.json by name, the invalid ones too. A missing file has none.
func Read(path string) (servers []Server, err error) {
	var file struct {
		Servers  map[string]json.RawMessage `json:"mcpServers"`
		Misnamed json.RawMessage            `json:"servers"`
	}
	if err := jsonfile.File(path).Read(&file); err != nil {
		return nil, err
	}
	if file.Servers == nil && file.Misnamed != nil {
		return nil, fmt.Errorf(`%s%s: servers belong under "mcpServers", not "servers"`, path, lineOf(path, "servers"))
	}
	for _, name := range slices.Sorted(maps.Keys(file.Servers)) {
		server := Server{Name: name, File: path}
		fault := decode(file.Servers[name], &server.McpDefinition)
		if fault == nil {
			fault = Check(name, server.McpDefinition)
		}
		server.setError(fault)
		servers = append(servers, server)
	}
	return servers, nil
}

// looseString is a string that may be written as a number or a boolean, as in "PORT": 8080.
type looseString string

func (w *looseString) UnmarshalJSON(data []byte) error {
	if bytes.ContainsAny(data[:1], `"[{n`) {
		return json.Unmarshal(data, (*string)(w))
	}
	*w = looseString(data)
	return nil
}

func decode(data json.RawMessage, into *setting.McpDefinition) error {
	written := struct {
		*setting.McpDefinition
		Args    []looseString          `json:"args"`
		Env     map[string]looseString `json:"env"`
		Headers map[string]looseString `json:"headers"`
		Timeout looseString            `json:"timeout"`
	}{McpDefinition: into}
	err := json.Unmarshal(data, &written)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field == "" {
		return errors.New(`a server must be an object, such as {"command": "npx", "args": []}`)
	} else if ok {
		return fmt.Errorf("a JSON %s is not allowed in %q", wrong.Value, strings.TrimPrefix(wrong.Field, "McpDefinition."))
	}
	for _, arg := range written.Args {
		into.Args = append(into.Args, string(arg))
	}
	into.Env, into.Headers = texts(written.Env), texts(written.Headers)
	if written.Timeout != "" && json.Unmarshal([]byte(written.Timeout), &into.Timeout) != nil {
		return errTimeout
	}
	return err
}

func texts(words map[string]looseString) map[string]string {
	plain := map[string]string{}
	for name, value := range words {
		plain[name] = string(value)
	}
	return plain
}

// The ways to reach a server.
const (
	stdio = "stdio"
	HTTP  = "http"
	SSE   = "sse"
)

// Transport returns a definition's type in its usual spelling, or "" where that is left to be found out.
func Transport(d setting.McpDefinition) string {
	switch kind := strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(strings.TrimSpace(d.Type))); {
	case kind == "streamablehttp":
		return HTTP
	case kind == "" && d.Command != "":
		return stdio
	default:
		return kind
	}
}

// Check says what is wrong with a definition.
func Check(name string, d setting.McpDefinition) error {
	switch kind := Transport(d); {
	case strings.TrimSpace(name) == "" || len(name) > maxName:
		return fmt.Errorf("a server needs a name of 1 to %d characters", maxName)
	case !slices.Contains([]string{"", stdio, HTTP, SSE}, kind):
		return fmt.Errorf(`"type" must be stdio, http or sse, not %q`, d.Type)
	case d.Command != "" && d.URL != "":
		return errors.New(`a server must have a "command" or a "url", not both`)
	case strings.TrimSpace(d.Command+d.URL) == "":
		return errors.New(`a server needs a "command" or a "url"`)
	case (kind == stdio) != (d.Command != ""):
		return errors.New(`a stdio server needs a "command", and other types need a "url"`)
	case d.Timeout < 0:
		return errTimeout
	case d.Auth != nil && (d.Auth.Port < 0 || d.Auth.Port > 65535):
		return errors.New(`"port" must be from 1 to 65535`)
	case d.URL != "" && !strings.Contains(d.URL, "${"):
		return CheckURL(d.URL)
	}
	return nil
}

// CheckURL does not repeat the address, which may hold a secret.
func CheckURL(address string) error {
	if parsed, err := url.Parse(strings.TrimSpace(address)); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return errors.New(`"url" must be a web address, such as https://example.com/mcp`)
	}
	return nil
}
