package config

import (
	"os"
	"strings"
	"testing"

	"bottega/backend/internal/config/setting"
)

func TestMcpServersAreAddedRenamedAndRemoved(t *testing.T) {
	h := &Home{settingsDir: t.TempDir()}
	local := &setting.McpDefinition{Command: "db"}
	for _, step := range []struct {
		old, name  string
		definition *setting.McpDefinition
		want       string
	}{
		{"", "a", local, "a "}, {"", " b ", local, "a b "}, {"b", "a", local, "already"}, {"b", "c", local, "a c "},
		{"", "", local, "needs a name"}, {"c", "c", &setting.McpDefinition{URL: "example.com"}, "web address"}, {"a", "", nil, "c "},
	} {
		var got string
		if err := h.SetMcpServer(step.old, step.name, step.definition); err != nil {
			got = err.Error()
		} else {
			servers, _ := h.McpServers()
			for _, server := range servers {
				got += server.Name + " "
			}
		}
		if !strings.Contains(got, step.want) || strings.HasSuffix(step.want, " ") && got != step.want {
			t.Errorf("%+v gave %q", step, got)
		}
	}
}

// ring is a keychain in memory.
type ring map[string]string

func (r ring) get(account string) (string, error) { return r[account], nil }
func (r ring) set(account, secret string) error   { r[account] = secret; return nil }
func (r ring) remove(account string) error        { delete(r, account); return nil }

func TestAnMcpGrantStaysInTheKeychain(t *testing.T) {
	keychain := ring{}
	h := &Home{settingsDir: t.TempDir(), keychain: keychain}
	const address = "https://example.com/private-path"
	if err := h.SetMcpGrant(address, "token"); err != nil {
		t.Fatal(err)
	}
	file, _ := os.ReadFile(string(h.keyFile()))
	other, _ := h.McpGrant("https://example.com/other")
	if grant, err := h.McpGrant(address); grant != "token" || err != nil || other != "" || strings.Contains(string(file), "token") || strings.Contains(string(file), "private-path") {
		t.Errorf("%q, %q, %v, and the file holds %s", grant, other, err, file)
	}
	if err := h.SetMcpGrant(address, ""); err != nil || len(keychain) != 0 {
		t.Error(err, keychain)
	}
}
