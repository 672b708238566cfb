package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func TestTheSettingsFileOpensInTheSystemsEditor(t *testing.T) {
	r := newSerialRig(t, event.ApproveAll)
	t.Setenv("PATH", r.dir)
	r.expect(fmt.Sprint(r.home.EditSettings()), "no editor could be started", "settings.json")
	r.must(os.WriteFile(filepath.Join(r.dir, "xdg-open"), []byte("#!/bin/sh\necho \"$1\" > \"$0.args\"\n"), 0o755))
	r.must(r.home.EditSettings())
	r.expect(r.content("xdg-open.args"), r.home.Settings().File)
}

func TestAStoredSearchKeyIsMaskedInTheInspector(t *testing.T) {
	const key = "tvly-0123456789"
	r := newRig(t, event.ApproveAll, modeltest.Say("Done."))
	r.must(r.home.SetWeb(event.WebChange{TavilyKey: new(key)}))
	r.turn("My key is " + key)
	var trace strings.Builder
	r.must(r.ExportTrace(r.chat, &trace))
	if r.expect(trace.String(), "My key is [your key]"); strings.Contains(trace.String(), key) {
		t.Error("the key is in the trace")
	}
}

func TestMcpSwitchesFollowTheirServersAndShadowedOnesAreListed(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	other, err := r.home.Open(t.TempDir(), Options{Purpose: ForWindow})
	r.must(err)
	defer other.Close()
	// It names no program, so it is either off or has failed.
	definition := &event.McpDefinition{Command: filepath.Join(t.TempDir(), "absent")}
	isOff := func(w *Workspace) bool { return w.McpServers().Servers[0].State == event.McpOff }

	r.must(r.SetMcpServer("", "db", definition))
	r.must(other.EnableMcpServer("db", false))
	r.must(r.SetMcpServer("db", "data", definition))
	if !isOff(other) || isOff(r.Workspace) {
		t.Error("a switch did not follow the rename")
	}
	r.must(r.SetMcpServer("data", "", nil))
	if r.must(r.SetMcpServer("", "data", definition)); isOff(other) {
		t.Error("a switch outlived its server")
	}

	r.must(os.Mkdir(filepath.Join(r.dir, ".cursor"), 0o755))
	r.write(".cursor/mcp.json", `{"mcpServers": {"data": {"command": "absent"}}}`)
	r.must(r.SetTrust(t.Context(), r.Trust(t.Context()).Fingerprint, true))
	if got := r.McpServers(); len(got.Servers) != 1 || len(got.Shadowed) != 1 || got.Shadowed[0].Source != event.McpFromSettings {
		t.Errorf("%+v", got)
	}
	r.must(r.EnableMcpServer("data", false))
	if r.must(r.SetMcpServer("data", "", nil)); !isOff(r.Workspace) {
		t.Error("removing the user's server turned the project's on")
	}
}
