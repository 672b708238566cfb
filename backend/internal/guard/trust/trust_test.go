//go:build unix

package trust

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/workspace/workspacetest"
)

const definitions = `mkdir .cursor; git init -q; git config core.fsmonitor 'touch ran'; git config user.name Ada; echo 1 > gate.py
printf '\357\273\277// note\r\n{"version": 1, "hooks": {"stop": [{"command": "python3 gate.py >> log"},]}}' > .cursor/hooks.json
echo '{"mcpServers": {"db": {"command": "node", "args": ["${workspaceFolder}/db.js"], "env": {"A": "b"}}, "web": {"url": "https://example.com"}}}' > .cursor/mcp.json`

func newTrust(t *testing.T, setup string) (Trust, *workspacetest.Folder) {
	f := workspacetest.New(t)
	f.Run(setup)
	return Trust{Workspace: f.Workspace, DataDir: t.TempDir()}, f
}

func decide(t *testing.T, trust Trust, trusted bool) {
	t.Helper()
	if err := trust.Decide(t.Context(), trust.Describe(t.Context()).Fingerprint, trusted); err != nil {
		t.Fatal(err)
	}
}

func TestItShowsWhatWouldRunAndRunsNone(t *testing.T) {
	trust, f := newTrust(t, definitions)
	got := trust.Describe(t.Context())
	want := "[{Hook stop python3 gate.py >> log} {MCP server db A=b node ${workspaceFolder}/db.js} {MCP server web https://example.com} {Git config core.fsmonitor touch ran}]"
	if fmt.Sprint(got.Programs) != want || got.Trusted || got.Decided || got.Changed || got.Problems != nil {
		t.Errorf("%+v", got)
	}
	if runnable, withheld, _ := trust.Hooks(); len(runnable) != 0 || withheld != 1 || !trust.UntrustedGit(t.Context()) {
		t.Error("something may run before it is trusted")
	}
	if _, err := os.Stat(f.Abs("ran")); err == nil || !slices.Equal(trust.Scripts(), []string{f.Abs("gate.py"), f.Abs("db.js")}) {
		t.Errorf("the monitor ran, or the scripts are %q", trust.Scripts())
	}
	if decide(t, trust, false); trust.Describe(t.Context()).Trusted || !trust.Describe(t.Context()).Decided {
		t.Error("a no was not kept")
	}
}

func TestTrustEndsWhenADefinitionChanges(t *testing.T) {
	for change, holds := range map[string]bool{
		"echo 2 > gate.py": false, "touch db.js": false, "git config alias.x '!sh'": false,
		`echo '{"mcpServers": {"web": {"url": "https://example.com", "auth": {"scopes": ["all"]}}}}' > .cursor/mcp.json`: false,
		"echo 1 > log; git config user.name Bea": true, "rm .cursor/mcp.json": true,
	} {
		trust, f := newTrust(t, definitions)
		seen := trust.Describe(t.Context()).Fingerprint
		decide(t, trust, true)
		f.Run(change)
		if got := trust.Describe(t.Context()); got.Trusted != holds || got.Changed == holds {
			t.Errorf("%s: %+v", change, got)
		}
		if !holds && trust.Decide(t.Context(), seen, true) == nil {
			t.Errorf("%s: a yes to the old definitions was taken for the new", change)
		}
	}
}

func TestItSaysWhatHasChanged(t *testing.T) {
	trust, f := newTrust(t, definitions)
	decide(t, trust, true)
	f.Run(`echo 2 > gate.py; git config core.fsmonitor other
		echo '{"mcpServers": {"web": {"url": "https://example.com", "timeout": 5}, "x": {"command": "x"}}}' > .cursor/mcp.json`)
	want := []string{
		`Hook "stop" has changes in gate.py.`, `MCP server "web" has new options.`, `MCP server "x" is new.`,
		`Git config "core.fsmonitor" has a new command or address.`,
	}
	if got := trust.Describe(t.Context()).Changes; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
	if decide(t, trust, false); trust.Describe(t.Context()).Changes != nil {
		t.Error("the changes outlived the answer")
	}
}

func TestAGrantCoversTheDefinitionsAsTheyWere(t *testing.T) {
	trust, f := newTrust(t, definitions)
	trust.Grant(t.Context())
	before, _, _ := trust.Hooks()
	f.Run(`echo '{"hooks": {"stop": [{"command": "other"}]}}' > .cursor/hooks.json`)
	if after, withheld, _ := trust.Hooks(); len(before) != 1 || len(after) != 0 || withheld != 1 {
		t.Errorf("%+v, then %+v", before, after)
	}
}

func TestTheUsersOwnHooksNeedTrustOnlyForTheWorkspacesScripts(t *testing.T) {
	trust, _ := newTrust(t, `mkdir "$HOME/.cursor"; cd "$HOME/.cursor"; touch mine.sh
		echo '{"hooks": {"stop": [{"command": "./mine.sh"}, {"command": "true"}, {"command": "./theirs.sh"}]}}' > hooks.json`)
	if runnable, withheld, _ := trust.Hooks(); len(runnable) != 2 || !strings.HasSuffix(runnable[0].Dir, ".cursor") || withheld != 1 {
		t.Errorf("%+v, %d withheld", runnable, withheld)
	}
}

func TestABrokenFileIsNamedAndTheOthersLoad(t *testing.T) {
	trust, _ := newTrust(t, definitions+"\nprintf '{\\n\"hooks\": [1]}' > .cursor/hooks.json; rm .cursor/mcp.json; mkfifo .cursor/mcp.json")
	if got := trust.Describe(t.Context()); len(got.Programs) != 1 || len(got.Problems) != 2 || !strings.Contains(got.Problems[0], "hooks.json, line 2") {
		t.Errorf("%+v", got)
	}
}
