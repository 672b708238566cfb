package config

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"bottega/backend/internal/config/mcpfile"
	"bottega/backend/internal/config/setting"
)

type mcpSettings map[string]setting.McpDefinition

// check lets invalid definitions through, to be reported beside their servers, so that one cannot disable the other settings.
func (s mcpSettings) check() error {
	for name := range s {
		if strings.TrimSpace(name) == "" {
			return fmt.Errorf("mcp_servers: the server %q needs a name", name)
		}
	}
	return nil
}

// McpServers are the servers that the settings define, by name.
func (h *Home) McpServers() (servers []mcpfile.Server, err error) {
	stored, err := h.storedSettings()
	for _, name := range slices.Sorted(maps.Keys(stored.McpServers)) {
		servers = append(servers, mcpfile.Define(name, string(h.settingsFile()), stored.McpServers[name]))
	}
	return servers, err
}

// SetMcpServer stores a server in the place of the one named old. With no definition it only removes that.
func (h *Home) SetMcpServer(old, name string, definition *setting.McpDefinition) error {
	var fault error
	if name = strings.TrimSpace(name); definition != nil {
		if fault = mcpfile.Check(name, *definition); fault != nil {
			return fault
		}
	}
	err := h.update(func(stored *storedSettings) map[string]any {
		servers := mcpSettings{}
		maps.Copy(servers, stored.McpServers)
		delete(servers, old)
		if _, taken := servers[name]; taken && definition != nil {
			fault = fmt.Errorf("a server named %q already exists; choose another name", name)
			return nil
		} else if definition != nil {
			servers[name] = *definition
		}
		stored.McpServers = servers
		return map[string]any{"mcp_servers": servers}
	})
	if err != nil {
		return err
	}
	return fault
}

// mcpAccount keeps an address, which may hold a secret, out of the keychain's labels.
func mcpAccount(address string) string {
	return fmt.Sprintf("mcp:%.12x", sha256.Sum256([]byte(address)))
}

// McpGrant is what was stored at the last sign-in to a server, or "". It may wait for the keychain to be unlocked.
func (h *Home) McpGrant(address string) (string, error) {
	var keys storedKeys
	err := h.keyFile().Read(&keys)
	stored := keys.Endpoints[mcpAccount(address)]
	if !stored.InKeychain {
		return stored.Key, err
	}
	grant, err := h.keychain.get(mcpAccount(address))
	if err != nil {
		return "", fmt.Errorf("cannot read the sign-in from the keychain (%w); unlock it, or sign in again", err)
	}
	return grant, nil
}

// SetMcpGrant keeps a sign-in where API keys are kept. An empty one removes it.
func (h *Home) SetMcpGrant(address, grant string) error { return h.setKey(mcpAccount(address), &grant) }
