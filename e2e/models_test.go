//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

const pricedModels = `{"data": [
	{"id": "small", "context_length": 32000, "pricing": {"prompt": "0.000001", "completion": "0.000004"}},
	{"id": "large", "context_length": 200000, "pricing": {"prompt": "0.00001", "completion": "0.00004"}}]}`

// newChainProject has a chain of two models with prices, in its settings.
func newChainProject(t *testing.T, settings string, script ...modeltest.Reply) *project {
	p := newBareProject(t, files{"cart.js": "export const total = 0;\n"}, script...)
	p.model.SetPage("/v1/models", pricedModels)
	p.model.AnswerSideCalls(modeltest.Say("The total is to be 1."))
	p.env = append(p.env, "OPENAI_API_KEY="+modeltest.Key)
	p.setSettings(fmt.Sprintf(`{"base_url": %q, "model": "small, large", %s}`, p.model.URL, settings))
	return p
}

func TestInspectATurnWithAFallback(t *testing.T) {
	thinking := modeltest.Read("cart.js").Counted(5000, 0, 100)
	thinking.Reasoning = "The total is **probably** in cart.js."
	p := newChainProject(t, `"theme": "dark"`,
		thinking,
		modeltest.Fail(400, "This model is being retired"),
		modeltest.Patch("*** Update File: cart.js", "-export const total = 0;", "+export const total = 1;").Counted(5200, 4000, 100),
		modeltest.Say("The total is now 1.").Counted(9900, 5000, 100),
	)
	w := p.open()
	w.see(".model-name[title$='small → large']", "small")
	w.ask("Make the total 1.")
	w.see("[role=log]", "small failed, so large takes over", "The total is now 1.")
	w.see(".turn-footer", "small → large", "20.1k in, 45% cached", "300 out", "$0.16", "saved $0.049")
	w.see(".context-meter", "5%", "$0.16")
	w.seeNo("[role=log]", "probably")
	w.click("Reasoning")
	w.see(".reasoning", "The total is probably in cart.js.")

	w.clickOn(".turn-footer")
	w.see(".inspector", "4 calls", "Call 4 to large", "Since call 3: 2 messages added", "Read results", "fallback")
	w.screenshot("inspector")
	w.click("Request")
	w.see(".call-page", "Updated cart.js", "new")
	w.click("Context and cost")
	w.see(".context-menu", "10k of 200k tokens", "Saved by the chain")
	w.screenshot("inspector-request")
	w.click("Summarise now")
	w.see("[role=log]", "Summarised the chat", "Make the total 1.", "The total is now 1.")
	w.see(".call-list", "summary")

	w.click("Call 3")
	w.press("Up")
	w.click("Response")
	w.see(".call-page", "HTTP 400", "This model is being retired")
	w.seeNo("body", modeltest.Key)
	w.press("Control+w")
	w.see(".review", "cart.js")
}

func TestSetUpProvidersAProfileAndACap(t *testing.T) {
	other := modeltest.Start(t)
	p := newChainProject(t, `"theme": "light"`, modeltest.Read("cart.js").Counted(5000, 0, 0), modeltest.Say("It is 0.").Counted(5100, 0, 10))
	w := p.open()
	w.press("Control+,")
	w.click("Ollama")
	w.see("[aria-label='Base URL']", "http://localhost:11434/v1")
	w.screenshot("presets")
	w.click(strings.Split(p.model.URL, "/")[2])
	w.see("[aria-label='Base URL']", p.model.URL)

	w.click("Chains, providers and profiles")
	w.see(".model-more", "32k · $1 / $4", "200k · $10 / $40")
	w.click("Add a provider")
	w.fill("Provider's base URL", other.URL)
	w.fill("Provider's name", "office")
	w.fill("Provider's key", modeltest.Key)
	w.click("Save provider")
	w.see(".model-rows", "office")
	// Typing into a key's field and erasing it again keeps the key.
	w.clickOn(".model-row:last-child:nth-child(2) > button")
	w.see(".model-row > form", "API key")
	// The driver does not scroll to a field that is partly in view.
	must(t, w.eval(nil, `document.querySelector(".model-row > form").scrollIntoView()`))
	w.fill("Provider's key", "x")
	w.press("Backspace", "Enter")
	w.see(".model-rows", "The provider is saved.")
	w.until(`document.activeElement.placeholder.startsWith("Kept in")`)
	w.clickOn("[aria-label='Background model chain'] + button")
	w.click("office")
	w.click("another")
	w.fill("Spending cap", "lots")
	w.click("Save chains")
	w.see(".model-more", "must be a number")
	w.fill("Spending cap", "0.004")
	w.click("Save chains")
	w.see("[aria-label='Background model chain']", "another@office")
	w.see(".model-more", "The chains are saved.", "128k")
	w.screenshot("chains")

	w.clickOn(".model-group:last-child .model-row > button")
	w.click("Edits")
	w.click("Replacements")
	w.click("Reasoning effort")
	w.click("high")
	w.fill("Context window", "4096")
	w.click("Save profile")
	w.see(".model-more", "has a context window of 4096 tokens, which is too small")
	w.fill("Context window", "64000")
	w.click("Save profile")
	w.see(".model-more", "64k")
	w.screenshot("profile")
	w.click("Close")

	w.ask("What is the total?")
	w.see(".card.paused", "this turn has cost $0.005", "spending cap is $0.004")
	w.click("Context and cost")
	w.click("Inspect calls")
	w.see(".inspector", "Call 1 to small")
	w.screenshot("paused")
	w.click("Continue")
	w.see("[role=log]", "It is 0.")
	must(t, contains("the request", p.model.Last().Body, `"StrReplace"`, `"reasoning_effort":"high"`))
}
