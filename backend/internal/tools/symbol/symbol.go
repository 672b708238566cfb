// Package symbol has the tool that finds and renames symbols through the language servers.
package symbol

import (
	"context"
	_ "embed" // for the description
	"errors"
	"fmt"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/lsp"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/tools/files"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
	"bottega/backend/plural"
)

const maxPlaces = 100

//go:embed symbol.md
var description string

type arguments struct {
	Action  string `json:"action" jsonschema:"definition, references or rename"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Symbol  string `json:"symbol" jsonschema:"The name as written there. Its first occurrence on the line is used."`
	NewName string `json:"new_name,omitempty"`
}

// Source is what the tool works with.
type Source struct {
	Workspace *workspace.Workspace
	// Servers returns those that the turn may use just now.
	Servers func() *lsp.Set
	Seen    files.Seen
	Writer  files.Writer
}

// Tool creates the tool.
func Tool(source Source) tool.Tool {
	return tool.Define("Symbol", description, func(args arguments) (tool.Call, error) {
		abs, err := source.Workspace.Resolve(locate.Meant(source.Workspace, args.Path))
		if err != nil {
			return tool.Call{}, err
		}
		args.Symbol, args.NewName = strings.TrimSpace(args.Symbol), strings.TrimSpace(args.NewName)
		q := query{source, args, abs}
		switch {
		case args.Symbol == "":
			return tool.Call{}, errors.New("symbol is empty. Give the name as it is written on that line")
		case (args.Action == "rename") != (args.NewName != ""):
			return tool.Call{}, errors.New("give new_name when the action is rename, and only then")
		case args.Action == "definition":
			return q.find("definition", lsp.Saved.Definition), nil
		case args.Action == "references":
			return q.find("reference", lsp.Saved.References), nil
		case args.Action == "rename":
			effects := tool.Effects{Writes: []string{abs}, Edits: []tool.Edit{q.edit(abs)}}
			return tool.Call{Effects: effects, View: event.ToolView{Kind: event.EditView, Subject: args.Symbol + " → " + args.NewName}, Plan: q.rename}, nil
		}
		return tool.Call{}, fmt.Errorf("there is no action %q. Use definition, references or rename", args.Action)
	})
}

type query struct {
	Source
	arguments
	abs string
}

func (q query) ask(ctx context.Context, work func(lsp.Saved, lspapi.Position) error) error {
	if _, err := locate.Stat(ctx, q.Workspace, q.abs); err != nil {
		return err
	}
	return q.Servers().AskSaved(ctx, q.abs, func(saved lsp.Saved) error {
		at, err := saved.Find(q.Line, q.Symbol)
		if err != nil {
			return err
		}
		return work(saved, at)
	})
}

func (q query) find(noun string, search func(lsp.Saved, context.Context, lspapi.Position) (lspapi.Locations, error)) tool.Call {
	view := event.ToolView{Kind: event.SearchView, Subject: q.Symbol}
	run := func(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
		var found lspapi.Locations
		err := q.ask(ctx, func(saved lsp.Saved, at lspapi.Position) (err error) {
			found, err = search(saved, ctx, at)
			return err
		})
		return q.report(noun, found, view), err
	}
	return tool.Call{Effects: tool.Effects{Reads: []string{q.abs}}, View: view, Run: run}
}

// report leaves out hidden files, and the text of those outside the workspace, which only the gate can let the model read.
func (q query) report(noun string, found lspapi.Locations, view event.ToolView) tool.Result {
	var lines []string
	ws, hiding := q.Workspace, q.Workspace.HidingRules()
	for _, place := range found.List {
		abs, err := ws.Resolve(place.Path)
		if err != nil || hiding.Hidden(abs, false) || hiding.Hidden(ws.Abs(place.Path), false) {
			found.Total--
		} else if len(lines) < maxPlaces {
			line := fmt.Sprintf("%s:%d", prompt.Name(place.Path), place.Range.Start.Line)
			if _, inside := ws.Rel(abs); inside {
				line += ": " + place.Preview
			}
			lines, view.Files = append(lines, line), append(view.Files, event.FileLink{Path: place.Path, Line: place.Range.Start.Line})
		}
	}
	if view.Detail = plural.Count(found.Total, noun); len(lines) == 0 {
		return tool.Result{Text: "The language server found no " + noun + ". Try Grep.", View: view}
	}
	if more := found.Total - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("... and %d more. Grep can narrow them down.", more))
	}
	return tool.Result{Text: view.Detail + ":\n" + strings.Join(lines, "\n"), View: view}
}

func (q query) edit(path string) tool.Edit {
	return tool.Edit{Path: path, Old: q.Symbol[strings.LastIndexAny(q.Symbol, ".:>")+1:], New: q.NewName}
}

func (q query) rename(ctx context.Context) (tool.Call, error) {
	var changed []lspapi.FileEdit
	err := q.ask(ctx, func(saved lsp.Saved, at lspapi.Position) (err error) {
		changed, err = saved.Rename(ctx, at, q.NewName)
		return err
	})
	if err != nil {
		return tool.Call{}, err
	}
	if len(changed) == 0 {
		return tool.Call{}, errors.New("the language server found nothing to rename there")
	}
	var texts []files.NewText
	var edits []tool.Edit
	hiding := q.Workspace.HidingRules()
	for _, file := range changed {
		abs := q.Workspace.Abs(file.Path)
		if hiding.Hidden(abs, false) {
			return tool.Call{}, errors.New("the symbol is also used in a file that is hidden from you, so nothing was changed. The user can rename it in the editor")
		}
		texts, edits = append(texts, files.NewText{Path: abs, Before: file.Before, After: lsp.After(file)}), append(edits, q.edit(abs))
	}
	return files.ReplaceTexts(q.Workspace, q.Seen, q.Writer, texts, edits), nil
}
