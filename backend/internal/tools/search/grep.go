package search

import (
	"cmp"
	"context"
	_ "embed" // for the description
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/search/grep"
	"bottega/backend/internal/textfile"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/internal/workspace"
)

//go:embed grep.md
var grepDescription string

// The output modes.
const (
	contentMode = "content"
	filesMode   = "files_with_matches"
	countMode   = "count"
)

type grepArgs struct {
	Pattern    string `json:"pattern"`
	Path       string `json:"path,omitempty"`
	Glob       string `json:"glob,omitempty" jsonschema:"Such as *.ts, or !*.md to exclude."`
	Type       string `json:"type,omitempty" jsonschema:"Such as go or py."`
	Mode       string `json:"output_mode,omitempty" jsonschema:"content (default), files_with_matches or count."`
	After      *int   `json:"-A,omitempty"`
	Before     *int   `json:"-B,omitempty"`
	Around     int    `json:"-C,omitempty"`
	IgnoreCase bool   `json:"-i,omitempty"`
	Multiline  bool   `json:"multiline,omitempty"`
	Limit      int    `json:"head_limit,omitempty"`
	Offset     int    `json:"offset,omitempty"`
}

// Grep is the tool that searches the text of files.
func Grep(ws *workspace.Workspace) tool.Tool {
	return tool.Define("Grep", grepDescription, func(args grepArgs) (tool.Call, error) {
		q, err := newQuery(ws, args)
		if err != nil {
			return tool.Call{}, err
		}
		return tool.Call{Effects: tool.Effects{Reads: []string{q.root}}, View: q.view, Run: q.run}, nil
	})
}

// query is one call of Grep, checked and with its defaults filled in.
type query struct {
	ws                           *workspace.Workspace
	root, mode                   string
	pattern                      *grep.Pattern
	filters                      []func(abs string) bool
	before, after, offset, limit int
	view                         event.ToolView
}

func newQuery(ws *workspace.Workspace, args grepArgs) (q query, err error) {
	q = query{
		ws:     ws,
		mode:   cmp.Or(args.Mode, contentMode),
		before: min(*cmp.Or(args.Before, &args.Around), maxBefore),
		after:  min(*cmp.Or(args.After, &args.Around), pageSize),
		offset: args.Offset,
		limit:  min(cmp.Or(args.Limit, pageEntries), pageSize),
		view:   event.ToolView{Kind: event.SearchView, Subject: args.Pattern},
	}
	if !slices.Contains([]string{contentMode, filesMode, countMode}, q.mode) {
		return q, fmt.Errorf("output_mode %q is unknown. Use %s, %s or %s", q.mode, contentMode, filesMode, countMode)
	}
	if min(q.before, q.after, q.offset, q.limit) < 0 {
		return q, errors.New("-A, -B, -C, head_limit and offset cannot be negative. Leave out those you do not need")
	}
	options := grep.Options{IgnoreCase: args.IgnoreCase, Multiline: args.Multiline, DotAll: args.Multiline, Ripgrep: grep.FindRipgrep(ws.Root())}
	if q.pattern, err = grep.Compile(args.Pattern, options); err != nil {
		return q, err
	}
	if q.root, err = ws.Resolve(locate.Meant(ws, args.Path)); err != nil {
		return q, err
	}
	var byGlob, byType func(string) bool
	if args.Glob != "" {
		byGlob, err = compileGlob(ws, q.root, args.Glob)
		q.filters = append(q.filters, byGlob)
	}
	if args.Type != "" && err == nil {
		byType, err = compileType(args.Type)
		q.filters = append(q.filters, byType)
	}
	return q, err
}

func (q query) run(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
	info, err := locate.Stat(ctx, q.ws, q.root)
	if err != nil {
		return tool.Result{}, err
	}
	var files []grep.File
	searched := true
	switch {
	case info.IsDir():
		files, searched, err = q.searchFolder(ctx)
	case info.Mode().IsRegular():
		files, err = q.searchFile(ctx)
	default:
		err = fmt.Errorf("%s is neither a regular file nor a folder. Give one of those as path", locate.Name(q.ws, q.root))
	}
	if err != nil {
		return tool.Result{}, err
	}
	result := q.report(ctx, files)
	if !searched && len(q.filters) > 0 {
		result.Text += "[No file matches the glob or the type, so none was searched. Several endings are written as *.{ts,tsx}.]\n"
	}
	return result, nil
}

// keep is how many matches of one file could be on the page.
func (q query) keep() int {
	if q.mode != contentMode {
		return 1
	}
	return min(q.offset, math.MaxInt-pageSize) + q.limit
}

// searchFolder follows no link, so that it reads nothing beyond the folder that the gate saw.
func (q query) searchFolder(ctx context.Context) (files []grep.File, searched bool, err error) {
	files, err = q.pattern.Search(ctx, q.keep(), func(add func(string)) error {
		return q.ws.Walk(ctx, q.root, func(abs string, entry fs.DirEntry) error {
			if entry.Type().IsRegular() && !slices.ContainsFunc(q.filters, func(wanted func(string) bool) bool { return !wanted(abs) }) {
				searched = true
				add(abs)
			}
			return nil
		})
	})
	if err != nil {
		return nil, false, locate.Explain(ctx, q.ws, q.root, err)
	}
	return slices.DeleteFunc(files, func(file grep.File) bool { return errors.Is(file.Err, textfile.ErrBinary) }), searched, nil
}

func (q query) searchFile(ctx context.Context) ([]grep.File, error) {
	files, err := q.pattern.Search(ctx, q.keep(), func(add func(string)) error {
		add(q.root)
		return nil
	})
	if err == nil && len(files) > 0 && files[0].Err != nil {
		return nil, fmt.Errorf("%s cannot be searched: %w. Use Shell for it", locate.Name(q.ws, q.root), files[0].Err)
	}
	return files, err
}
