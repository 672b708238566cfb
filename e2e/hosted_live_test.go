//go:build e2e && live && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

const (
	hostedPrices  = "tax = 1\n\n# one\n# two\n# three\n# four\n# five\n# six\n# seven\n# eight\n\nfee = 1\n"
	hostedCommand = "sed -i 's/fee = 1/fee = 3/' prices.py && echo raised"
)

// hostReal has a real adapter, found on the PATH, edit one line and run a command that changes another.
// The first hunk is accepted and the second rejected, and the agent hears of that after a restart.
func hostReal(p *project, name, title string, env map[string]string, asks bool) {
	t := p.t
	adapters, err := filepath.Abs("../build/peers/agents/node_modules/.bin")
	must(t, err)
	p.env[0] = "PATH=" + adapters + ":" + os.Getenv("PATH")
	// Whatever else it would reach ends at the scripted model, which refuses that.
	proxy := strings.TrimSuffix(p.model.URL, "/v1")
	env["HTTPS_PROXY"], env["HTTP_PROXY"], env["NO_PROXY"] = proxy, proxy, "127.0.0.1"
	settings, err := json.Marshal(object{"theme": "dark", "agents": object{name: object{"env": env}}})
	must(t, err)
	p.setSettings(string(settings))

	w := p.open()
	w.click("Model: No model")
	w.click(title)
	w.ask("Raise the prices.")
	if asks {
		w.see(".approval", "sed -i")
		w.click("Run")
	}
	w.see("[role=log]", "prices.py", "sed -i", "Both are raised.")
	w.idle()
	w.seeNo("[role=log]", "Done.") // which a request past the script would bring
	w.see(".review", "2 hunks left", "tax = 2", "fee = 3")
	w.audit("hosted-" + name)
	w.click("Accept hunk 1")
	w.see(".review", "1 hunk left")
	w.click("Reject hunk 1")
	p.waitForFile("prices.py", strings.Replace(hostedPrices, "tax = 1", "tax = 2", 1))
	w.click("Model: " + title)
	w.see(".model-picker", title+" default", "Effort")
	w.audit("hosted-" + name + "-picker")
	w.press("Escape")
	w.quit("")

	p.model.Add(modeltest.Say("The fee stays."))
	w = p.open()
	w.ask("And the fee?")
	w.see("[role=log]", "The fee stays.")
	told := p.model.Last().Body
	must(t, contains("the request", told, "The user rejected your change to prices.py", "fee = 3", "raised"))
	if strings.Contains(told, "earlier_messages") {
		t.Error("the agent's session was not resumed")
	}
}

func TestLiveHostedClaudeCode(t *testing.T) {
	p := newBareProject(t, files{"prices.py": hostedPrices})
	path := filepath.Join(p.dir, "prices.py")
	p.model.Add(
		modeltest.Use("Read", modeltest.Args{"file_path": path}),
		modeltest.Use("Edit", modeltest.Args{"file_path": path, "old_string": "tax = 1", "new_string": "tax = 2"}),
		modeltest.Use("Bash", modeltest.Args{"command": hostedCommand}),
		modeltest.Say("Both are raised."),
	)
	writeFiles(t, p.home, files{".claude/settings.json": `{"permissions": {"defaultMode": "default"}}`})
	hostReal(p, "claude", "Claude Code", map[string]string{
		"ANTHROPIC_BASE_URL": strings.TrimSuffix(p.model.URL, "/v1"), "ANTHROPIC_AUTH_TOKEN": modeltest.Key, "ANTHROPIC_MODEL": modeltest.Name,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
	}, true)
}

func TestLiveHostedCodex(t *testing.T) {
	p := newBareProject(t, files{"prices.py": hostedPrices},
		modeltest.Use("apply_patch", modeltest.Args{"patch": "*** Begin Patch\n*** Update File: prices.py\n@@\n-tax = 1\n+tax = 2\n*** End Patch"}),
		modeltest.Use("exec_command", modeltest.Args{"cmd": hostedCommand}),
		modeltest.Say("Both are raised."),
	)
	config := `{"model": "gpt-5.5", "model_provider": "mock", "model_providers": {"mock": {"name": "mock", "base_url": %q, "wire_api": "responses", "env_key": "CODEX_API_KEY"}}}`
	hostReal(p, "codex", "Codex", map[string]string{
		"MODEL_PROVIDER": "mock", "NO_BROWSER": "1", "CODEX_API_KEY": modeltest.Key, "CODEX_CONFIG": fmt.Sprintf(config, p.model.URL),
	}, false)
}
