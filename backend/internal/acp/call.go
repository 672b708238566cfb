package acp

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
	"mvdan.cc/sh/v3/syntax"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/linediff"
	"bottega/backend/internal/proc/serverlog"
	"bottega/backend/internal/workspace"
)

// A card is stored with its chat, so it is kept small.
const (
	maxOutput   = 16 << 10
	maxSubject  = 64 << 10
	maxPreview  = 8 << 10
	maxPreviews = 8
	maxDiffed   = 1 << 20
)

// toolNames give each kind of call the name of our own tool, by which the window chooses its card.
var toolNames = map[sdk.ToolKind]string{
	sdk.ToolKindRead: "Read", sdk.ToolKindSearch: "Grep", sdk.ToolKindExecute: "Shell", sdk.ToolKindFetch: "WebFetch",
	sdk.ToolKindEdit: "ApplyPatch", sdk.ToolKindMove: "ApplyPatch", sdk.ToolKindDelete: "Delete", sdk.ToolKindSwitchMode: "SwitchMode",
}

// call is a tool call as the agent's updates have described it so far.
type call struct {
	id    string
	files *workspace.Workspace
	card  *chat.Card

	tool, title   string
	kind          sdk.ToolKind
	status        sdk.ToolCallStatus
	input, result json.RawMessage
	content       []sdk.ToolCallContent
	locations     []sdk.ToolCallLocation
	// output and exitCode are those of a command, which agents send outside the protocol.
	output   string
	exitCode *int
	// plan is what an agent proposes when it asks to leave Plan mode. The request itself may come without it.
	plan string

	started, ended, refused bool
}

func take[T any](into *T, patch sdk.Patch[T]) {
	if value, isSet := patch.Value(); isSet {
		*into = value
	}
}

func (c *call) apply(update sdk.ToolCallUpdate) {
	if c.ended {
		return
	}
	take(&c.tool, update.Name)
	take(&c.title, update.Title)
	take(&c.kind, update.Kind)
	take(&c.status, update.Status)
	take(&c.input, update.RawInput)
	take(&c.result, update.RawOutput)
	take(&c.content, update.Content)
	take(&c.locations, update.Locations)
	if c.kind == sdk.ToolKindSwitchMode {
		input, _ := decode[struct{ Plan string }](c.input)
		c.plan = cmp.Or(input.Plan, c.contentText(), c.plan)
	}
	meta, _ := update.Meta.Value()
	for _, key := range []string{"terminal_output", "terminal_output_delta"} {
		if more, ok := decode[struct{ Data string }](meta[key]); ok {
			if c.output += more.Data; len(c.output) > 2*maxOutput {
				c.output = clip.Tail(c.output, maxOutput)
			}
		}
	}
	if exit, ok := decode[struct {
		Code *int `json:"exit_code"`
	}](meta["terminal_exit"]); ok {
		c.exitCode = exit.Code
	}
}

// forget frees what a call that has ended no longer needs.
func (c *call) forget() { c.input, c.result, c.content, c.output = nil, nil, nil, "" }

func (c *call) name() string { return cmp.Or(toolNames[c.kind], clip.Line(c.tool, 60), "Tool") }

// isStreaming reports whether the call has been announced and its arguments are still to come. Its title is then a placeholder.
func (c *call) isStreaming() bool {
	return cmp.Or(c.status, sdk.ToolCallStatusPending) == sdk.ToolCallStatusPending && string(c.input) == "{}"
}

// text is what the call has printed or returned.
func (c *call) text() string {
	plain, _ := decode[string](c.result)
	return serverlog.Plain(clip.Tail(cmp.Or(c.output, c.contentText(), plain), maxOutput))
}

func (c *call) contentText() string {
	var texts []string
	for _, part := range c.content {
		if part.Content != nil && part.Content.Content.Text != nil {
			texts = append(texts, part.Content.Content.Text.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// failure is nil for a command that has run, whatever its exit code.
func (c *call) failure() error {
	if c.status != sdk.ToolCallStatusFailed || c.exitCode != nil {
		return nil
	}
	return errors.New(cmp.Or(strings.TrimSpace(c.text()), "The agent gave no reason."))
}

// describe returns the card's view, and what the gate can tell of the call's effects.
func (c *call) describe() tool.Call {
	view, effects := event.ToolView{Subject: clip.Head(c.title, maxSubject)}, tool.Effects{Hosted: true}
	input, _ := decode[struct {
		Command               json.RawMessage
		Cwd, Description, URL string
	}](c.input)
	links, paths := c.links()
	switch c.kind {
	case sdk.ToolKindExecute:
		effects.Command, effects.Dir = commandLine(input.Command), c.files.Abs(cmp.Or(input.Cwd, "."))
		view.Kind, view.Subject, view.Detail = event.CommandView, cmp.Or(clip.Head(effects.Command, maxSubject), view.Subject), clip.Line(input.Description, maxDetail)
		view.Output, view.ExitCode = c.text(), c.exitCode
	case sdk.ToolKindEdit, sdk.ToolKindDelete, sdk.ToolKindMove:
		view.Kind, view.Files, effects.Writes = event.EditView, links, paths
	case sdk.ToolKindRead:
		view.Kind, view.Files, effects.Reads = event.ReadView, links, paths
	case sdk.ToolKindSearch:
		view.Kind, view.Files, effects.Reads = event.SearchView, links, paths
	case sdk.ToolKindFetch:
		view.Output, effects.Web = c.text(), &tool.WebUse{Sends: cmp.Or(input.URL, view.Subject)}
	default:
		view.Output = c.text()
	}
	if len(links) > 0 && view.Kind != "" && view.Kind != event.CommandView && view.Kind != event.SearchView {
		view.Subject = links[0].Path
	}
	if effects.Command == "" && effects.Web == nil && len(effects.Writes)+len(effects.Reads) == 0 {
		effects.Untold = cmp.Or(strings.TrimSpace(view.Subject+"\n"+clip.Head(string(c.input), maxSubject)), c.name())
	}
	return tool.Call{View: view, Effects: effects}
}

// commandLine reads a command that is given as a line or as words.
func commandLine(given json.RawMessage) string {
	words, isList := decode[[]string](given)
	if !isList {
		line, _ := decode[string](given)
		return line
	}
	for n, word := range words {
		quoted, err := syntax.Quote(word, syntax.LangBash)
		if words[n] = quoted; err != nil {
			return ""
		}
	}
	return strings.Join(words, " ")
}

// links are the files that the call names, and paths their real places.
func (c *call) links() (links []event.FileLink, paths []string) {
	find := func(path string) *event.FileLink {
		abs, err := c.files.Resolve(path)
		if err != nil {
			abs = c.files.Abs(path)
		}
		at := slices.Index(paths, abs)
		if at < 0 {
			name, _ := c.files.Rel(abs)
			at, links, paths = len(links), append(links, event.FileLink{Path: filepath.ToSlash(name)}), append(paths, abs)
		}
		return &links[at]
	}
	for _, place := range c.locations[:min(len(c.locations), maxCommands)] {
		link := find(place.Path)
		if link.Line = int(*cmp.Or(place.Line, new(int64))); c.kind == sdk.ToolKindDelete {
			link.Status = event.FileDeleted
		}
	}
	for _, part := range c.content {
		if part.Diff != nil {
			link := find(part.Diff.Path)
			addDiff(link, *part.Diff, len(links) <= maxPreviews)
		}
	}
	return links, paths
}

func addDiff(link *event.FileLink, diff sdk.ToolCallContentDiff, withPreview bool) {
	old := *cmp.Or(diff.OldText, new(string))
	if kind, _ := decode[string](diff.Meta["kind"]); kind == "delete" {
		link.Status = event.FileDeleted
	} else if diff.OldText == nil {
		link.Status = cmp.Or(link.Status, event.FileAdded)
	} else {
		link.Status = cmp.Or(link.Status, event.FileModified)
	}
	if len(old)+len(diff.NewText) > maxDiffed {
		return
	}
	before, after := lines(old), lines(diff.NewText)
	added, removed := linediff.Count(linediff.Diff(before, after))
	if link.Added, link.Removed = link.Added+added, link.Removed+removed; withPreview && len(link.Patch) < maxPreview {
		link.Patch += linediff.Preview(before, after, maxPreview)
	}
}

func lines(text string) (all []string) {
	for line := range strings.Lines(text) {
		all = append(all, strings.TrimRight(line, "\r\n"))
	}
	return all
}
