package search

import (
	"context"
	_ "embed" // for the description
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/filelist"
)

//go:embed glob.md
var globDescription string

type globArgs struct {
	Pattern string `json:"glob_pattern"`
	Dir     string `json:"target_directory,omitempty"`
}

// Glob is the tool that finds files by name.
func Glob(ws *workspace.Workspace, list *filelist.List) tool.Tool {
	return tool.Define("Glob", globDescription, func(args globArgs) (tool.Call, error) {
		dir, err := ws.Resolve(locate.Meant(ws, args.Dir))
		if err != nil {
			return tool.Call{}, err
		}
		wanted, err := compileGlob(ws, dir, args.Pattern)
		if err != nil {
			return tool.Call{}, err
		}
		view := event.ToolView{Kind: event.SearchView, Subject: args.Pattern}
		run := func(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
			files, err := newestFirst(ctx, ws, list, dir, wanted)
			if err != nil {
				return tool.Result{}, err
			}
			return globResult(newPage(ctx), files, view), nil
		}
		return tool.Call{Effects: tool.Effects{Reads: []string{dir}}, View: view, Run: run}, nil
	})
}

type datedFile struct {
	name    string
	changed time.Time
}

func newestFirst(ctx context.Context, ws *workspace.Workspace, list *filelist.List, dir string, wanted func(string) bool) ([]datedFile, error) {
	info, err := locate.Stat(ctx, ws, dir)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder. Give a folder as target_directory, or leave it out", locate.Name(ws, dir))
	}
	var files []datedFile
	err = list.Each(ctx, dir, func(abs string) {
		if !wanted(abs) {
			return
		}
		if info, err := os.Lstat(abs); err == nil { // otherwise it was just deleted
			files = append(files, datedFile{locate.Name(ws, abs), info.ModTime()})
		}
	})
	if err != nil {
		return nil, locate.Explain(ctx, ws, dir, err)
	}
	slices.SortStableFunc(files, func(a, b datedFile) int { return b.changed.Compare(a.changed) })
	return files, nil
}

func globResult(out *page, files []datedFile, view event.ToolView) tool.Result {
	view.Detail = countFiles(len(files))
	if len(files) == 0 {
		text := "No files match. Folders, and files that git ignores, are not listed."
		if strings.HasPrefix(view.Subject, "../") || strings.HasPrefix(view.Subject, "~/") || filepath.IsAbs(view.Subject) {
			text += " A pattern matches only below target_directory. To look elsewhere, give that folder there."
		} else if !strings.ContainsAny(view.Subject, "*?[{./") {
			text += fmt.Sprintf(` Glob looks only at names. To search the text of files, call Grep with {"pattern": %q} now.`, view.Subject)
		}
		return tool.Result{Text: text, View: view}
	}
	for i, file := range files {
		if i == pageEntries || !out.add(escape.Line(file.name)) {
			fmt.Fprintf(out, "[Shown: the newest %d of %d files. Narrow the pattern or the folder for the other %d.]\n", i, len(files), len(files)-i)
			break
		}
		if i < maxLinks {
			view.Files = append(view.Files, event.FileLink{Path: file.name})
		}
	}
	return tool.Result{Text: out.String(), View: view}
}
