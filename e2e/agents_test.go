//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

// shots takes a screenshot in each theme.
func (w *window) shots(name string) {
	for _, theme := range []string{"light", "dark"} {
		must(w.t, w.eval(nil, "document.documentElement.dataset.theme = arguments[0]", theme))
		w.screenshot(name + "-" + theme)
	}
}

func TestAQueuedMessageIsEditedKeptAndDelivered(t *testing.T) {
	p := newProject(t, nil, modeltest.Shell("touch made.txt"), modeltest.Shell("touch made.txt"), modeltest.Say("Blue it is."))
	p.setSettings(`{"approve": "ask"}`)
	w := p.open()
	w.ask("Make a file.")
	w.see(".approval", "touch made.txt")
	w.ask("yes, in red")
	w.see(".queue", "next step", "yes, in red")
	w.click("Edit the queued message")
	w.see("[aria-label=Message]", "yes, in red")
	w.ask("yes, in blue")
	w.see(".queue", "yes, in blue")
	w.shots("queue")
	w.click("Stop")
	w.see(".queue", "Not sent yet", "yes, in blue")
	w.click("Send now")
	w.see(".user-message", "yes, in blue")
	w.see(".approval", "touch made.txt")
	w.ask("and be quick")
	w.see(".queue", "and be quick")
	w.click("Deny")
	w.see("[role=log]", "and be quick", "Blue it is.")
	w.seeNo(".composer", "and be quick")
	if p.exists("made.txt") || strings.Contains(p.model.Last().Body, "in red") {
		t.Error("a message answered the approval, or an edited one was sent")
	}
}

func TestAQuestionIsAnsweredAndThenAPlanIsStarted(t *testing.T) {
	options := []modeltest.Args{{"id": "a", "label": "SQLite"}, {"id": "b", "label": "Postgres"}}
	add := modeltest.Patch("*** Add File: store.txt", "+kept")
	p := newProject(t, nil,
		modeltest.Use("AskQuestion", modeltest.Args{"title": "Storage", "questions": []modeltest.Args{
			{"id": "db", "prompt": "Which store?", "options": options},
			{"id": "ci", "prompt": "Which to test against?", "options": options, "allow_multiple": true},
		}}),
		modeltest.Say("## Add a store\n\n1. Write `store.txt`.\n2. Test it."),
		modeltest.Use("TodoWrite", modeltest.Args{"merge": false, "todos": []modeltest.Args{
			{"id": "1", "content": "Write the store", "status": "completed"}, {"id": "2", "content": "Test it", "status": "in_progress"},
		}}).And(add))
	w := p.open()
	w.clickOn(".mode-menu")
	w.click("Plan mode")
	w.until(`!document.querySelector("[role=menu]")`)
	w.fill("Message", "Add a store.\n")
	w.clickOn(".question input")
	w.press("Down", "Tab")
	w.typeText("version 16")
	w.press("Tab", " ", "Tab", " ")
	w.shots("question")
	w.press("Enter")
	w.see(".question", "Postgres; version 16", "SQLite; Postgres")
	w.see(".plan", "Add a store")
	w.idle()
	w.shots("plan")
	w.click("Edit the plan")
	w.fill("The plan", "Write store.txt, with no tests.")
	w.click("Start")
	p.waitForFile("store.txt", "kept\n")
	w.see(".mode-menu", "Agent")
	w.see(".todos", "1 of 2 done", "Test it")
	w.idle()
	w.shots("todos")
	must(t, contains("the request", p.model.Last().Body, "The user chose: Postgres", "with no tests.", "now in Agent mode"))
}

func TestSubagentCardsAskAndOpen(t *testing.T) {
	hold := make(chan struct{})
	p := newProject(t, files{"cart.py": "total = 0\n"},
		modeltest.Task("explore", "Find the cart").And(modeltest.Task("shell", "Make one")).And(modeltest.Task("shell", "Make two")),
		modeltest.Say("All three have reported."))
	p.model.Branch("Find the cart", modeltest.Read("cart.py"), modeltest.Reply{Text: "It is in cart.py.", Hold: hold})
	p.model.Branch("Make one", modeltest.Shell("touch one.txt"))
	p.model.Branch("Make two", modeltest.Shell("touch two.txt"))
	p.setSettings(`{"approve": "ask"}`)
	w := p.open()
	w.ask("Split the work.")
	w.see(".subagent", "Read cart.py", "touch one.txt", "touch two.txt")
	w.shots("subagents")
	w.click("Message")
	w.press("Control+Enter") // one press answers one
	p.waitForFile("one.txt", "")
	w.seeNo(".approval", "touch one.txt")
	w.click("Deny")
	w.seeNo(".approval", "touch two.txt")
	w.click("Open Find the cart")
	w.see("[role=log]", "Find the cart", "It is in cart.py.", "Working")
	w.shots("subagent")
	close(hold)
	w.idle()
	w.click("Back to the chat")
	w.see("[role=log]", "It is in cart.py.", "All three have reported.")
	w.click("Agents")
	w.see(".agent-list", "Split the work.")
	w.seeNo(".agent-list", "Find the cart")
	w.click("Open Find the cart")
	w.see(".chat-bar", "subagent")
	w.press("Control+l")
	w.focusIsOn(inComposer)
	if p.exists("two.txt") {
		t.Error("a denied command ran")
	}
}

func TestAChatIsTitledRenamedFoundAndExported(t *testing.T) {
	p := newProject(t, nil, modeltest.Say("The rounding is to blame."))
	p.model.AnswerSideCalls(modeltest.Say("Wrong cart total"))
	w := p.open()
	w.ask("The total in the cart is off by a cent whenever there are three items.")
	w.see(".chat-bar", "Wrong cart total")
	w.click("More chat actions")
	w.click("Rename")
	w.fill("Name", "Cents\n")
	w.see(".chat-bar", "Cents")

	path := filepath.Join(p.dir, "chat.md")
	// The native dialog is out of the driver's reach.
	w.intercept(fmt.Sprintf(`request = (call) => call.method === "ChooseChatFile" && Object.assign(call, {method: "Frame", arguments: []});
		answer = (method, text) => method === "ChooseChatFile" ? JSON.stringify({...JSON.parse(text), result: %q}) : text`, path))
	w.click("More chat actions")
	w.click("Export as Markdown")
	w.see("body", "Saved the chat")
	text, err := os.ReadFile(path)
	must(t, errors.Join(err, contains("the export", string(text), "# Cents", "The rounding is to blame.")))

	w.click("New chat")
	w.click("History")
	w.see("[role=dialog]", "Cents")
	w.typeText("rounding")
	w.see("[role=dialog]", "Cents", "The rounding is to blame.")
	w.shots("search")
	w.press("Enter")
	w.see("[role=log]", "off by a cent")
}
