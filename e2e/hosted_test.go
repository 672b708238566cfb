//go:build e2e && linux

package e2e

import (
	"fmt"
	"testing"

	"bottega/internal/agenttest"
)

func TestWithNoModelAHostedAgentSignsInAndIsReviewed(t *testing.T) {
	p, agent := newBareProject(t, files{"cart.js": "const total = 0;\n"}), agenttest.New(t)
	agent.Lock()
	agent.Next(agenttest.Step{Ask: "sed -i s/0/42/ cart.js"}, agenttest.Step{Say: "The total is 42."})
	p.setSettings(fmt.Sprintf(`{"theme": "dark", "agents": {"Scripted": {"command": %q, "args": [%q]}}}`, agent.Command, agent.Args[0]))
	w := p.open()
	w.click("Model: No model")
	w.see(".model-picker", "Agents", "Claude Code", "Scripted")
	w.screenshot("hosted-picker")
	w.click("Scripted")
	w.see("body", "Ask Scripted for a change", "Scripted is outside Bottega's sandbox")

	w.ask("Make the total 42.")
	w.see("[role=log]", "Scripted needs you to sign in")
	w.click("Sign in")
	w.see(".xterm-rows", "Signed in.")
	w.screenshot("hosted-sign-in")
	w.click("Try again")
	w.see(".approval", "outside Bottega's sandbox", "sed -i")
	w.screenshot("hosted-approval")
	w.click("Run")
	w.see("[role=log]", "The total is 42.")
	w.see(".review", "1 hunk left", "42")
	w.idle()
	w.click("Reject hunk 1")
	p.waitForFile("cart.js", "const total = 0;\n")

	w.click("Model: Scripted")
	w.click("large")
	w.fill("Message", "/au")
	w.see(".suggestions", "Look for trouble")
	w.ask("Why?")
	w.see("[role=log]", "Done.", "large · 100 in")
	must(t, contains("the prompt", agent.LastPrompt(), "The user rejected your change to cart.js"))
}

func TestAWorktreeWithOtherAgentSettingsIsTrustedInTheDialog(t *testing.T) {
	p, agent := newBareProject(t, files{".codex/config.toml": "notify = [\"announce\"]\n"}), agenttest.New(t)
	p.setSettings(fmt.Sprintf(`{"theme": "dark", "default_agent": "Scripted", "agents": {"Scripted": {"command": %q, "args": [%q]}}}`, agent.Command, agent.Args[0]))
	p.commitAll("main")
	p.run("git", "branch", "older")
	p.run("git", "rm", "-q", ".codex/config.toml")
	w := p.open()
	w.until(`document.querySelector(".branch-button")`)
	w.click("Where the agent works")
	w.click("New worktree from a branch…")
	w.click("older")
	w.see(".place-row", "New worktree from older")
	w.ask("Look around.")
	w.see("[role=dialog]", "Agent settings in this worktree", "announce")
	w.screenshot("worktree-trust")
	w.click("Trust")
	w.seeNo("body", "not trusted")
	w.click("Send")
	w.see("[role=log]", "Look around.", "Done.")
}
