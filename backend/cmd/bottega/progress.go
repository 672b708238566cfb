package main

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"bottega/backend/escape"
	"bottega/backend/event"
)

// progress prints a turn's progress as plain lines.
type progress struct {
	out io.Writer
	// said is held back until a tool call shows that it was an update and not the final answer.
	said    string
	started map[int]bool
	// activity is the last activity printed for each subagent.
	activity map[int]string
	failure  string
	tally    event.Tally
}

func newProgress(out io.Writer) *progress {
	return &progress{out: out, started: map[int]bool{}, activity: map[int]string{}}
}

func (p *progress) follow(e event.Event, quiet bool) {
	switch item := e.Item; {
	case e.Call != nil:
		p.tally.Add(*e.Call)
	case e.Type == event.TurnEnded && !quiet && p.tally.Usage.Input > 0:
		p.print(describeTally(p.tally))
	case item == nil || e.Parent != "": // a subagent shows through its card
	case item.Kind == event.ErrorItem:
		p.failure = item.Text
	case quiet:
	case item.Kind == event.AssistantItem:
		p.said = item.Text
	case item.Kind == event.NoticeItem:
		p.print(item.Text)
	case item.Tool != nil && item.Tool.Status != event.CallStreaming:
		p.call(item.ID, item.Tool)
	}
}

func (p *progress) call(id int, call *event.ToolCall) {
	if p.said != "" {
		p.print(strings.TrimSpace(p.said))
		p.said = ""
	}
	if !p.started[id] {
		p.started[id] = true
		p.print("  " + strings.TrimSpace(call.Name+" "+firstLine(call.View.Subject)))
	}
	if lost := call.View.Lost; len(lost) > 0 && call.Status == event.CallDone {
		p.print("    cannot be restored: " + escape.Line(lost[0]) + strings.Repeat(", …", min(len(lost)-1, 1)))
	}
	switch exit := call.View.ExitCode; {
	case call.Status == event.CallRunning && call.View.Agent != nil && call.View.Agent.Activity != p.activity[id]:
		p.activity[id] = call.View.Agent.Activity
		p.print("    " + firstLine(call.View.Subject) + ": " + p.activity[id])
	case call.Status == event.CallDone && call.View.Kind == event.TodoView:
		for _, todo := range call.View.Todos {
			p.print(fmt.Sprintf("    [%s] %s", todo.Status, firstLine(todo.Content)))
		}
	case call.Error != "":
		p.print("    " + firstLine(call.Error))
	case call.Status == event.CallDone && exit != nil && *exit != 0:
		p.print(fmt.Sprintf("    exit code %d", *exit))
	}
}

func (p *progress) print(line string) { fmt.Fprintln(p.out, printable(line)) }

func firstLine(text string) string {
	line, _, more := strings.Cut(strings.TrimSpace(text), "\n")
	if more {
		return line + " …"
	}
	return line
}

// printable removes control characters, so that text from models and files cannot control the user's terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
