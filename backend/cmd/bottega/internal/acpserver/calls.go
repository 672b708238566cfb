package acpserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/coder/acp-go-sdk"

	"bottega/backend/event"
)

var kinds = map[event.ViewKind]acp.ToolKind{
	event.ReadView: acp.ToolKindRead, event.SearchView: acp.ToolKindSearch, event.EditView: acp.ToolKindEdit,
	event.CommandView: acp.ToolKindExecute, event.TerminalView: acp.ToolKindExecute, event.ModeView: acp.ToolKindSwitchMode,
	event.FetchView: acp.ToolKindFetch, event.LinksView: acp.ToolKindFetch, event.AgentView: acp.ToolKindThink,
}

var statuses = map[event.CallStatus]acp.ToolCallStatus{
	event.CallWaiting: acp.ToolCallStatusPending, event.CallRunning: acp.ToolCallStatusInProgress, event.CallDone: acp.ToolCallStatusCompleted,
}

func (s *session) describe(id string, call *event.ToolCall) acp.SessionUpdateToolCall {
	view := call.View
	shown := acp.SessionUpdateToolCall{
		ToolCallId: acp.ToolCallId(id), Title: strings.TrimSpace(call.Name + " " + view.Subject),
		Kind: cmp.Or(kinds[view.Kind], acp.ToolKindOther), Status: cmp.Or(statuses[call.Status], acp.ToolCallStatusFailed),
	}
	if call.Name == "Delete" && view.Kind == event.EditView {
		shown.Kind = acp.ToolKindDelete
	} else if view.Kind == event.CommandView && view.Subject != "" {
		shown.Title = view.Subject
		shown.RawInput, _ = json.Marshal(map[string]string{"command": view.Subject}) // a string cannot fail
	}
	for _, file := range view.Files {
		location := acp.ToolCallLocation{Path: filepath.FromSlash(file.Path)}
		if !filepath.IsAbs(location.Path) {
			location.Path = filepath.Join(s.cwd, location.Path)
		}
		if file.Line > 0 {
			location.Line = new(int64(file.Line))
		}
		shown.Locations, shown.Content = append(shown.Locations, location), append(shown.Content, diffsOf(location.Path, file)...)
	}
	output := view.Output
	if view.Kind != event.AgentView { // a subagent's report is Markdown
		output = fenced(output)
	}
	if view.ExitCode != nil && *view.ExitCode != 0 {
		output += fmt.Sprintf("\nExit code %d", *view.ExitCode)
	}
	if len(view.Lost) > 0 {
		output += "\nThese changes cannot be reverted:\n" + fenced(strings.Join(view.Lost, "\n"))
	}
	shown.Content = append(shown.Content, textsOf(output, fenced(call.Error))...)
	return shown
}

func textsOf(texts ...string) (content []acp.ToolCallContent) {
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			content = append(content, acp.ToolContent(acp.TextBlock(text)))
		}
	}
	return content
}

// fenced wraps text in a code fence, so that the client does not render it as Markdown.
func fenced(text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

// diffsOf returns a diff for each hunk of the preview that is stored with a call.
func diffsOf(path string, file event.FileLink) (content []acp.ToolCallContent) {
	for _, hunk := range strings.Split("\n"+file.Patch, "\n@@")[1:] {
		var before, after strings.Builder
		cut := ""
		for _, line := range strings.Split(hunk, "\n")[1:] {
			if line == "" {
				continue
			}
			switch mark, text := line[0], line[1:]+"\n"; mark {
			case ' ':
				before.WriteString(text)
				after.WriteString(text)
			case '-':
				before.WriteString(text)
			case '+':
				after.WriteString(text)
			default:
				cut = "The diff is truncated. `bottega review diff` shows all of it."
			}
		}
		diff := acp.ToolDiffContent(path, after.String(), before.String())
		if file.Status == event.FileAdded {
			diff.Diff.OldText = nil
		}
		content = append(append(content, diff), textsOf(cut)...)
	}
	return content
}
