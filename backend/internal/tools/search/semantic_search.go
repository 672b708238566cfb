package search

import (
	"cmp"
	"context"

	"bottega/backend/internal/search/searchapi"

	_ "embed"
	"fmt"
	"strings"
	"time"

	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/search/index"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
	"bottega/backend/plural"
)

// for the description

//go:embed semantic_search.md
var semanticDescription string

const (
	defaultPassages = 10
	// indexPatience is how long a call waits for the first indexing before it searches the partial index.
	indexPatience = 30 * time.Second
	maxQuotedLine = 300
)

type semanticArgs struct {
	Query string   `json:"query"`
	Dirs  []string `json:"target_directories,omitempty"`
	Count int      `json:"num_results,omitempty"`
}

// SemanticSearch is the tool that finds passages by their meaning.
func SemanticSearch(ws *workspace.Workspace, search func(context.Context, index.Request) (searchapi.Passages, error)) tool.Tool {
	return tool.Define("SemanticSearch", semanticDescription, func(args semanticArgs) (tool.Call, error) {
		request := index.Request{Query: args.Query, Limit: min(cmp.Or(args.Count, defaultPassages), index.MaxResults), Patience: indexPatience}
		if err := request.Check(); err != nil {
			return tool.Call{}, err
		}
		if len(args.Dirs) == 0 {
			args.Dirs = []string{"."}
		}
		var targets []string
		for _, dir := range args.Dirs {
			abs, err := ws.Resolve(locate.Meant(ws, strings.TrimSuffix(strings.TrimSuffix(dir, "/**"), "/*")))
			if err != nil {
				return tool.Call{}, err
			}
			rel, inside := ws.Rel(abs)
			if !inside {
				return tool.Call{}, fmt.Errorf("%s is outside the workspace, which is all that is indexed. Search it with Grep", dir)
			}
			targets, request.Within = append(targets, abs), append(request.Within, rel)
		}
		view := event.ToolView{Kind: event.SearchView, Subject: args.Query}
		run := func(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
			for _, abs := range targets {
				if _, err := locate.Stat(ctx, ws, abs); err != nil {
					return tool.Result{}, err
				}
			}
			found, err := search(ctx, request)
			if err != nil {
				return tool.Result{}, fmt.Errorf("%w. Use Grep and Glob instead", err)
			}
			return passagesResult(newPage(ctx), found, view), nil
		}
		return tool.Call{Effects: tool.Effects{Reads: targets}, View: view, Run: run}, nil
	})
}

func passagesResult(out *page, found searchapi.Passages, view event.ToolView) tool.Result {
	view.Detail, view.Output = plural.Count(len(found.Passages), "passage"), found.Note
	if found.Note != "" {
		out.add("[" + found.Note + "]")
	}
	if len(found.Passages) == 0 {
		out.add("Nothing was found. Try other words, or Grep. Ignored files, and those over 1 MB, are not indexed.")
	}
	for n, passage := range found.Passages {
		if !out.add(quotePassage(passage)) {
			fmt.Fprintf(out, "[Shown: the best %d of %d passages.]\n", n, len(found.Passages))
			break
		}
		view.Files = append(view.Files, event.FileLink{Path: passage.Path, Line: passage.StartLine})
	}
	return tool.Result{Text: out.String(), View: view}
}

func quotePassage(passage searchapi.Passage) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s:%d-%d\n", escape.Line(passage.Path), passage.StartLine, passage.EndLine)
	for n, line := range strings.Split(passage.Text, "\n") {
		fmt.Fprintf(&text, "%6d|%s\n", passage.StartLine+n, clip.Head(line, maxQuotedLine))
	}
	return text.String()
}
