//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

func TestFromFirstRunToAReviewedEditThroughTheMessagesAPI(t *testing.T) {
	p := newBareProject(t, files{"cart.js": "const total = 0;\n"},
		modeltest.Say("ready"),
		modeltest.Read("cart.js").Counted(50_000, 0, 1000),
		modeltest.Use("StrReplace", modeltest.Args{"path": "cart.js", "old_string": "0", "new_string": "42"}).Counted(50_000, 0, 1000),
		modeltest.Say("The total is 42.").Counted(50_000, 0, 1000),
	)
	p.setSettings(`{"theme": "dark"}`)
	// Only the login shell has this key. The test calls no other host than its own server.
	writeFiles(t, p.home, files{".bash_profile": "export DEEPSEEK_API_KEY=sk-never-sent\n"})
	w := p.launch()
	w.see(".welcome", "whose key is in your environment")
	w.screenshot("first-run")
	w.click("DeepSeek")
	w.until(`document.querySelector("[aria-label='API key']").placeholder === "Found in DEEPSEEK_API_KEY"`)
	w.click("Anthropic")
	w.see("[aria-label=Model] input[aria-label=Model]", "claude-sonnet")
	w.fill("API key", modeltest.Key)
	w.audit("first-run-provider")
	w.click("Change the address")
	w.fill("Base URL", p.model.URL)
	w.see("[aria-label='Base URL']", p.model.URL)
	w.click("Test connection")
	w.see(".welcome", "responded. Saved.")
	w.click("Open Folder")
	p.answerFolderDialog(w, p.dir)

	w.ask("Make the total 42.")
	w.see("[role=log]", "The total is 42.", "$0.33") // three calls at the catalogue's $2 and $10
	must(t, contains("the request", p.model.Last().Body, `"max_tokens"`, `"tool_result"`, `"cache_control"`))
	w.see(".review", "1 hunk left", "42")
	w.screenshot("first-edit")
	w.click("Accept hunk 1")
	w.seeNo("body", "1 hunk left")
	p.waitForFile("cart.js", "const total = 42;\n")
}

func TestEachChatChoosesItsModelAndKeepsTheFallbacks(t *testing.T) {
	office := modeltest.Start(t, modeltest.Say("From the office."))
	office.SetPage("/v1/models", `{"data": [{"id": "claude-haiku-5-5"}, {"id": "claude-opus-5-5"}, {"id": "claude-sonnet-5-5"}]}`)
	p := newBareProject(t, nil, modeltest.Say("From the default."))
	p.model.SetPage("/v1/models", `{"data": [{"id": "small", "context_length": 200000, "pricing": {"prompt": "0.0000002", "completion": "0.000001"}}, {"id": "large"}]}`)
	// The office's address has a typing error.
	p.setSettings(fmt.Sprintf(`{"theme": "dark", "base_url": %q, "model": "small, large", "providers": [
		{"name": "home", "base_url": %[1]q}, {"name": "office", "base_url": "%s1", "preset": "anthropic"}]}`, p.model.URL, office.URL))
	writeFiles(t, p.home, files{"bottega/keys.json": fmt.Sprintf(`{"endpoints": {%q: {"key": %q}, "%s1": {"key": %[2]q}}}`, p.model.URL, modeltest.Key, office.URL)})
	w := p.open()
	w.click("Model: small")
	w.see(".model-picker", "200k · $0.20 in, $1 out", "Falls back to large", "office did not list its models")
	w.click("Providers…")
	w.click("Chains, providers and profiles")
	w.clickOn(".model-row:nth-child(2) > button")
	w.fill("Provider's base URL", office.URL)
	w.click("Save provider")
	w.see(".model-rows", "The provider is saved.")
	w.screenshot("corrected")
	w.click("Close")

	w.click("Model: small")
	w.see(".model-picker", "claude-opus-5-5", "1M · $4 in")
	w.audit("model-picker")
	w.typeText("off opus")
	w.seeNo(".model-picker [cmdk-list]", "haiku")
	w.press("Enter")
	w.focusIsOn("[aria-label=Message]")
	w.click("Model: claude-opus-5-5")
	w.see(".model-picker", "Falls back to small, large")
	w.click("xhigh")
	w.see(".model-effort [aria-pressed=true]", "xhigh")
	w.screenshot("model-effort")
	w.press("Enter")
	w.ask("Hello.")
	w.see("[role=log]", "From the office.")
	must(t, contains("the request", office.Last().Body, `"model":"claude-opus-5-5"`, `"effort":"xhigh"`))
	w.idle()
	w.quit("")

	w = p.open()
	w.see(".model-name", "opus-5-5")
	w.press("Control+n")
	w.see(".model-name", "small")
	w.ask("Hello.")
	w.see("[role=log]", "From the default.")
	if body := p.model.Last().Body; !strings.Contains(body, `"model":"small"`) || strings.Contains(body, "xhigh") {
		t.Errorf("the new chat sent %.300s", body)
	}
}
