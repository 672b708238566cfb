//go:build e2e && linux

package e2e

import (
	"testing"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

func TestAFindingIsDismissedAndAnotherFixed(t *testing.T) {
	report := func(line int, code, title string) modeltest.Reply {
		return modeltest.Use("ReportBug", modeltest.Args{
			"path": "div.py", "line": line, "code": code, "severity": "medium", "title": title, "body": "`div(1, 0)` raises, and no caller catches it.",
		})
	}
	p := newProject(t, nil,
		modeltest.Patch("*** Add File: div.py", "+def div(a, b):", "+    return a / b"), modeltest.Say("Added."),
		modeltest.Read("div.py"), report(2, "return a / b", "Divides by zero").And(report(1, "def div(a, b):", "Takes any type")), modeltest.Say("I checked its callers."),
		modeltest.Patch("*** Update File: div.py", "@@", "-    return a / b", "+    return b and a / b"), modeltest.Say("Fixed."))
	w := p.open()
	w.ask("Add div.")
	w.see("[role=log]", "Added.")
	w.idle()
	w.fill("Message", "/review")
	w.see(".suggestions", "review")
	w.press("Enter")
	w.see(".diff-list", "Takes any type", "Divides by zero")
	w.idle()
	w.audit("findings")
	w.clickOn(".finding .button")
	w.seeNo(".diff-list", "Takes any type")
	w.click("Fix")
	w.see("[role=log]", "Fixed.")
	w.seeNo(".review", "finding")
	testkit.Contains(t, p.model.Last().From("user"), "div.py, line 2:", "no caller catches it")
}
