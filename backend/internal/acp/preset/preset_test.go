//go:build unix

package preset_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"bottega/backend/internal/acp/preset"
	"bottega/backend/internal/config/setting"
	"bottega/internal/testkit"
)

// npm installs what the real one would for Claude Code, or fails halfway if its folder has a file named offline.
const npm = `#!/bin/sh
PATH=/usr/bin:/bin
mkdir -p node_modules/.bin node_modules/@agentclientprotocol/claude-agent-acp
[ -e "$(dirname "$0")/offline" ] && echo "npm error ENOTFOUND" && exit 1
echo '{"version": "0.1.0"}' > node_modules/@agentclientprotocol/claude-agent-acp/package.json
cp "$0" node_modules/.bin/claude-agent-acp
`

func TestAPresetNamesWhatItLacksAndIsInstalledWhole(t *testing.T) {
	bin := t.TempDir()
	catalog, env := preset.Catalog{Dir: t.TempDir()}, []string{"PATH=" + bin}
	checkRequirements := func(want string) {
		t.Helper()
		testkit.Contains(t, catalog.List(t.Context(), env)[0].Problem, want)
		testkit.FailsWith(t, catalog.Install(t.Context(), "claude", env), want)
	}
	checkRequirements("needs Node.js 22 or later, and none was found")
	testkit.WriteFile(t, filepath.Join(bin, "node"), "#!/bin/sh\necho v20.1.0")
	checkRequirements("needs Node.js 22 or later, and this is 20")
	testkit.WriteFile(t, filepath.Join(bin, "node"), "#!/bin/sh\necho v22.1.0")
	checkRequirements("npm, which was not found")
	_, err := catalog.Program("claude", "", env)
	testkit.FailsWith(t, err, "Claude Code is not installed")

	testkit.WriteFile(t, filepath.Join(bin, "npm"), npm)
	testkit.Must(t, catalog.Install(t.Context(), "claude", env))
	testkit.Must(t, os.WriteFile(filepath.Join(bin, "offline"), nil, 0o600))
	testkit.FailsWith(t, catalog.Install(t.Context(), "claude", env), "ENOTFOUND")
	if claude := catalog.List(t.Context(), env)[0]; claude.Program == "" || !claude.Installed || !claude.Outdated || claude.Problem != "" {
		t.Errorf("after a failed update it is %+v", claude)
	}
	testkit.FailsWith(t, catalog.Uninstall(".."), "not an agent")
	testkit.Must(t, catalog.Uninstall("claude"))
	if claude := catalog.List(t.Context(), env)[0]; claude.Program != "" {
		t.Errorf("after its removal it is %+v", claude)
	}
}

func TestTheSettingsAddToAPresetOrDefineAnAgent(t *testing.T) {
	bin := t.TempDir()
	testkit.WriteFile(t, filepath.Join(bin, "gemini"), "#!/bin/sh\n")
	env := []string{"PATH=" + bin, "MINE=secret"}
	catalog := preset.Catalog{Dir: t.TempDir(), Defined: map[string]setting.AgentDefinition{
		"gemini": {Args: []string{"--debug"}, Env: map[string]string{"KEY": "${env:MINE}"}},
		"line":   {Command: "gemini --acp"}, "gone": {Command: "nowhere"}, "empty": {},
	}}
	program, err := catalog.Program("gemini", "", env)
	if testkit.Must(t, err); !slices.Equal(program.Args, []string{"--acp", "--debug"}) || !slices.Contains(program.Env, "KEY=secret") {
		t.Errorf("the preset is %+v", program)
	}
	if program, err = catalog.Program("line", "", env); err != nil || !slices.Equal(program.Args, []string{"--acp"}) {
		t.Errorf("a whole line gives %+v, %v", program, err)
	}
	for name, want := range map[string]string{"gone": `"nowhere"`, "empty": `needs a "command"`, "unheard": "no agent named"} {
		_, err := catalog.Program(name, "", env)
		testkit.FailsWith(t, err, want)
	}
}
