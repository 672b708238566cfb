// Package lints has ReadLints, and adds the errors that an edit brings to its result.
package lints

import (
	"context"
	_ "embed" // for the description
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/lsp"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
)

// maxFiles is how many files one call checks.
const maxFiles = 100

//go:embed read_lints.md
var readLintsDescription string

type readLintsArgs struct {
	Paths []string `json:"paths,omitempty"`
}

// Source is where ReadLints gets its answers.
type Source struct {
	Workspace *workspace.Workspace
	Servers   *lsp.Set
	// ReadOnly reports whether the turn may change nothing just now.
	ReadOnly func() bool
	// MarkReported is called with the results that the model gets.
	MarkReported func([]lsp.Result)
	// Changed lists the files with changes in review, as absolute paths.
	Changed func(context.Context) []string
	// HowToTrust is a sentence for when the folder is not trusted.
	HowToTrust string
}

// ReadLints is the tool that asks language servers about files.
func ReadLints(source Source) tool.Tool {
	return tool.Define("ReadLints", readLintsDescription, func(args readLintsArgs) (tool.Call, error) {
		ws := source.Workspace
		var named, names []string
		for _, path := range args.Paths {
			abs, err := ws.Resolve(locate.Meant(ws, path))
			if err != nil {
				return tool.Call{}, err
			}
			named, names = append(named, abs), append(names, locate.Name(ws, abs))
		}
		view := event.ToolView{Kind: event.LintView, Subject: strings.Join(names, ", ")}
		run := func(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
			files, more, err := source.files(ctx, named)
			if err != nil {
				return tool.Result{}, err
			}
			check := source.Servers.Check
			if source.ReadOnly() {
				check = source.Servers.CheckReading
			}
			results := check(ctx, files)
			if ctx.Err() != nil {
				return tool.Result{}, ctx.Err()
			}
			source.MarkReported(results)
			return source.report(results, more, view)
		}
		effects := tool.Effects{Reads: named}
		if len(named) == 0 {
			effects.Reads = []string{ws.Root()}
		}
		return tool.Call{Effects: effects, View: view, Run: run}, nil
	})
}

// files returns those that a call stands for. more is set if there are too many.
func (s Source) files(ctx context.Context, named []string) (files []string, more bool, err error) {
	ws, handled := s.Workspace, s.Servers.Handles()
	add := func(path string) error {
		if slices.Contains(files, path) {
			return nil
		}
		if more = len(files) == maxFiles; more {
			return fs.SkipAll
		}
		files = append(files, path)
		return nil
	}
	if len(named) == 0 {
		hasServer := handled
		handled = func(path string) bool { return hasServer(path) && !generated(ws, path) }
		for _, path := range s.likelyFiles(ctx) {
			if handled(path) {
				_ = add(path)
			}
		}
		if len(files) == 0 {
			named = []string{ws.Root()}
		}
	}
	for _, abs := range named {
		info, err := locate.Stat(ctx, ws, abs)
		if err != nil {
			return nil, false, err
		}
		if !info.IsDir() {
			_ = add(abs)
			continue
		}
		err = ws.Walk(ctx, abs, func(path string, entry fs.DirEntry) error {
			if entry.Type().IsRegular() && handled(path) { // a symlink could lead to a path that the gate has not checked
				return add(path)
			}
			return nil
		})
		if err != nil && !errors.Is(err, fs.SkipAll) {
			return nil, false, locate.Explain(ctx, ws, abs, err)
		}
	}
	if len(files) == 0 {
		return nil, false, errors.New("nothing was checked: no language server is set up for any file there. Use the project's build or linter")
	}
	return files, more, nil
}

// likelyFiles are the ordinary files that have changed or are known to have errors, and are not hidden.
func (s Source) likelyFiles(ctx context.Context) []string {
	paths, hiding := s.Changed(ctx), s.Workspace.HidingRules()
	for _, p := range s.Servers.Errors() {
		paths = append(paths, s.Workspace.Abs(p.Path))
	}
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		_, inside := s.Workspace.Rel(path)
		info, err := os.Lstat(path)
		return !inside || err != nil || !info.Mode().IsRegular() || hiding.Hidden(path, false)
	})
}
