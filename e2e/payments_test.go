//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

// payments is a Go module whose test fails, because a charge is not tried again.
var payments = files{
	"go.mod":    "module shop\n\ngo 1.22\n",
	"README.md": "# Shop\n\nTakes orders and **charges** cards.\n\n| Package | Does |\n|---|---|\n| `pay` | Talks to the gateway |\n",
	"AGENTS.md": "Amounts are in cents.\n",
	"Makefile":  "smoke:\n\t@echo charged a test card on $(ENV)\n",
	"main.go":   "package main\n\nimport \"shop/pay\"\n\nfunc main() {\n\tclient := pay.NewClient(nil)\n\t_ = client.Charge(pay.Order{ID: \"A-17\", Cents: 4200})\n}\n",
	"pay/gateway.go": `package pay

import "errors"

// ErrBusy means that the gateway gave no answer.
var ErrBusy = errors.New("the gateway is busy")

// Gateway moves the money.
type Gateway func(Request) error

// Request is one charge, as the gateway takes it.
type Request struct {
	Cents int
	// The gateway charges once for each Key.
	Key string
}
`,
	"pay/client.go": `// Package pay charges cards.
package pay

// Order is what a customer pays for.
type Order struct {
	ID    string
	Cents int
}

// Client talks to the gateway.
type Client struct {
	send  Gateway
	tries int
}

// Charge takes the order's amount from the card.
func (c *Client) Charge(o Order) error {
	req := Request{Cents: o.Cents}
	return c.send(req)
}

// Refund gives the amount back.
func (c *Client) Refund(o Order) error {
	return c.send(Request{Cents: -o.Cents})
}

// NewClient has the usual settings.
func NewClient(send Gateway) *Client {
	return &Client{send: send, tries: 1}
}
`,
	"pay/client_test.go": `package pay

import "testing"

func TestChargeSurvivesAHiccup(t *testing.T) {
	var keys []string
	client := NewClient(func(req Request) error {
		if keys = append(keys, req.Key); len(keys) < 3 {
			return ErrBusy
		}
		return nil
	})
	if err := client.Charge(Order{ID: "A-17", Cents: 4200}); err != nil || keys[2] != "A-17" {
		t.Fatalf("Charge: %v, with the keys %q", err, keys)
	}
}
`,
}

var (
	studyPayments = modeltest.Say("I'll check how charges are sent, and whether the gateway takes an idempotency key.").
			And(modeltest.Use("Grep", modeltest.Args{"pattern": "Charge"})).And(modeltest.Read("pay/client.go")).And(modeltest.Read("pay/gateway.go"))
	addRetries = modeltest.Patch("*** Update File: pay/client.go",
		"@@", "-\treq := Request{Cents: o.Cents}", "-\treturn c.send(req)",
		"+\treq := Request{Cents: o.Cents, Key: o.ID}", "+\treturn retry(c.tries, func() error {", "+\t\treturn c.send(req)", "+\t})",
		"@@", "-\treturn &Client{send: send, tries: 1}", "+\treturn &Client{send: send, tries: 4}",
		"*** Add File: pay/retry.go", "+package pay", "+", `+import "errors"`, "+", "+// retry calls try again while the gateway is busy.",
		"+func retry(times int, try func() error) error {", "+\terr := try()", "+\tfor n := 1; n < times && errors.Is(err, ErrBusy); n++ {",
		"+\t\terr = try()", "+\t}", "+\treturn err", "+}")
)

const (
	retryRequest = "Charges fail when the gateway hiccups. Add retries without charging twice."
	gitIdentity  = "[user]\nname = Test\nemail = test@example.com\n"
)

// newPayments has an agent that mends payments, runs a check, and then waits for a yes.
func newPayments(t *testing.T, check string) *project {
	step := func(id, content, status string) modeltest.Args {
		return modeltest.Args{"id": id, "content": content, "status": status}
	}
	p := newBareProject(t, payments, studyPayments.Counted(9000, 0, 120),
		addRetries.And(modeltest.Shell(check)).Counted(11000, 9000, 400),
		modeltest.Use("TodoWrite", modeltest.Args{"merge": false, "todos": []modeltest.Args{
			step("1", "Send an idempotency key", "completed"), step("2", "Retry while the gateway is busy", "completed"),
			step("3", "Try it against the staging gateway", "in_progress"),
		}}).Counted(12000, 11000, 80),
		modeltest.Say("The tests pass. One real call will confirm that the key is honoured.").And(withNetwork("make smoke ENV=staging")).Counted(12500, 12000, 60),
		modeltest.Say("`Charge` now tries **four times**, with the order's ID as its key:\n\n```18:18:pay/client.go\n\treq := Request{Cents: o.Cents, Key: o.ID}\n```").Counted(13000, 12500, 90))
	p.model.SetPage("/v1/models", pricedModels)
	p.model.AnswerSideCalls(modeltest.Say("Retry failed payments"))
	p.env = append(p.env, "OPENAI_API_KEY="+modeltest.Key)
	p.setSettings(fmt.Sprintf(`{"theme": "dark", "base_url": %q, "model": "small, large",
		"mcp_servers": {"everything": {"command": "mcp-server-everything", "args": ["stdio"]}}}`, p.model.URL))
	writeFiles(t, p.home, files{".gitconfig": gitIdentity})
	p.commitAll("feature/retries")
	return p
}

// showMainViews goes through the views of newPayments, and calls look at each.
func showMainViews(w *window, look func(view string)) {
	w.ask(retryRequest)
	w.see(approvalCard, "make smoke")
	w.see(".review", "2 files, 3 hunks left", "Key: o.ID")
	w.until(`document.querySelector(".diff-line .tok-keyword") && document.querySelector(".xterm-rows")`)
	w.click("Changes")
	w.see(".change-list", "retry.go")
	look("window")
	w.click("Run")
	w.see("[role=log]", "four times")
	w.idle()

	w.command("toggle-terminal")
	w.until(`document.activeElement.closest(".xterm")`)
	w.command("toggle-terminal")
	w.click("Files")
	w.editFile("pay/client.go")
	w.until(`document.querySelector(".cm-added") && document.querySelector(".cm-line .tok-keyword")`)
	look("editor")

	w.command("search-replace")
	w.editing("Search the workspace")
	w.typeText("Cents")
	w.fill("Replace with", "Amount")
	w.see(".search-pane[aria-busy=false] ins", "Amount")
	look("search")

	w.click("Git")
	w.click("pay/retry.go, untracked")
	w.press("s")
	w.see(".git-list", "Staged")
	w.click("Draft a message")
	w.see("[aria-label='Commit message']", "Retry failed payments")
	w.click("pay/client.go, modified")
	w.see("[aria-label='Git diff']", "Key: o.ID")
	look("git")

	w.command("show-inspector")
	w.see(".inspector", "calls", "to small")
	w.command("show-problems")
	w.see("[aria-label=Problems]", "gopls")
	look("inspector")

	w.command("commands")
	w.see("[cmdk-list]", "New chat")
	look("palette")
	w.press("Escape")
	showSettings(w, look)
}

func showSettings(w *window, look func(view string)) {
	w.command("settings")
	for _, page := range []string{"Models", "Approvals", "Rules", "MCP", "Web", "Index", "Languages", "Appearance"} {
		w.click(page)
		w.see(".settings-pages nav [aria-current=true]", page)
		w.until(`document.querySelector(".settings-page").innerText.trim() && !document.querySelector(".settings-page .empty > .spin")`)
		look("settings-" + strings.ToLower(page))
	}
	w.press("Escape")
	w.until(`!document.querySelector("[role=dialog]")`)
}
