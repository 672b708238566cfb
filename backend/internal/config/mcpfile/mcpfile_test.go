package mcpfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	servers, err := Read(path)
	described := fmt.Sprintln(err)
	for _, s := range servers {
		described += fmt.Sprintln(s.Name, Transport(s.McpDefinition), Words(s.McpDefinition, "/"), s.Env, s.Fault)
	}
	return strings.ReplaceAll(described, filepath.Dir(path)+string(filepath.Separator), "")
}

func TestAnInvalidServerIsNamedWithItsLineAndTheOthersLoad(t *testing.T) {
	got := read(t, "\ufeff"+strings.ReplaceAll(`{ // ours
"mcpServers": {
	"a": {"command": "npx -y 'my db'", "args": [8080, true], "env": {"PORT": 1.50, "NONE": null}, "timeout": "30", "autoApprove": []},
	"b": {"type": "Streamable-HTTP", "url": "${env:URL}"},
	"c": {"command": "db", "url": "https://example.com"},
	"d": "npx db",
	"e": {"type": "ws", "url": "wss://example.com"},
	"f": {"command": ["npx", "db"]},
},}`, "\n", "\r\n"))
	for _, want := range []string{
		"<nil>\na stdio [npx -y my db 8080 true] map[NONE: PORT:1.50] \nb http [] map[] \n", `line 5: a server must have a "command" or a "url", not both`,
		"line 6: a server must be an object", `line 7: "type" must be stdio, http or sse`, `line 8: a JSON array is not allowed in "command"`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}

func TestAnInvalidFileIsNamedWithItsLine(t *testing.T) {
	for _, text := range []string{"{\n\"servers\": {}}", "{\n\"mcpServers\": []}", "{\n\"mcpServers\" {}}"} {
		if got := read(t, text); !strings.HasPrefix(got, "mcp.json") || !strings.Contains(got, "line 2") {
			t.Errorf("%q gave %s", text, got)
		}
	}
}
