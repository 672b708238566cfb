package search

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/search/grep"
	"bottega/backend/internal/tools/files/locate"
)

const (
	maxLine = 500
	// maxBefore keeps a match's own line within the page, whatever precedes it.
	maxBefore  = 50
	maxSkipped = 5
)

// report is one page of a search's results.
type report struct {
	query
	*page
	shown int // matches, or files in the other modes
}

func (q query) report(ctx context.Context, files []grep.File) tool.Result {
	r := &report{query: q, page: newPage(ctx)}
	r.before = min(r.before, maxBefore*r.size/pageSize)
	skipped := r.skipped(files)
	files = slices.DeleteFunc(files, func(file grep.File) bool { return file.Count == 0 })
	matches := 0
	for _, file := range files {
		matches += file.Count
	}
	r.view.Detail = countMatches(matches) + " in " + countFiles(len(files))
	if q.mode == contentMode {
		r.addMatches(ctx, files)
		r.addFooter(matches, countMatches)
	} else {
		r.addFiles(files)
		r.addFooter(len(files), countFiles)
	}
	return tool.Result{Text: r.String() + skipped, View: r.view}
}

func (r *report) addFooter(total int, count func(int) string) {
	next := r.offset + r.shown
	switch {
	case total == 0:
		r.WriteString("No matches.\n")
	case r.offset >= total:
		fmt.Fprintf(r, "[Nothing at this offset: the search has %s.]\n", count(total))
	case next < total:
		fmt.Fprintf(r, "[Shown: %d-%d of %s; %d more. Continue with offset %d.]\n", r.offset+1, next, count(total), total-next, next)
	}
}

func (r *report) skipped(files []grep.File) string {
	var reasons []string
	for _, file := range files {
		if file.Err != nil {
			reasons = append(reasons, fmt.Sprintf("%s (%v)", locate.Name(r.ws, file.Path), file.Err))
		}
	}
	if len(reasons) == 0 {
		return ""
	}
	return fmt.Sprintf("[%s not searched, among them: %s.]\n", countFiles(len(reasons)), strings.Join(reasons[:min(len(reasons), maxSkipped)], ", "))
}

func (r *report) link(name string, match grep.Match) {
	if len(r.view.Files) < maxLinks {
		r.view.Files = append(r.view.Files, event.FileLink{Path: name, Line: match.Line})
	}
}

func (r *report) addFiles(files []grep.File) {
	for _, file := range files[min(r.offset, len(files)):] {
		name := locate.Name(r.ws, file.Path)
		line := escape.Line(name)
		if r.mode == countMode {
			line = fmt.Sprintf("%s:%d", line, file.Count)
		}
		if r.shown == r.limit || !r.add(line) {
			return
		}
		r.shown++
		r.link(name, file.Matches[0])
	}
}

func (r *report) addMatches(ctx context.Context, files []grep.File) {
	skip := r.offset
	for _, file := range files {
		if skip >= file.Count {
			skip -= file.Count
			continue
		}
		matches := file.Matches[skip:min(len(file.Matches), skip+r.limit-r.shown)]
		if skip = 0; len(matches) == 0 || !r.addLines(ctx, file.Path, matches) {
			return
		}
	}
}

// addLines shows matches with their context, and reports whether there was room for all.
func (r *report) addLines(ctx context.Context, path string, matches []grep.Match) (room bool) {
	name := locate.Name(r.ws, path)
	r.link(name, matches[0])
	begun, printed := 0, -1
	room = true
	err := grep.Lines(ctx, path, func(number int, line []byte) bool {
		starts := begun < len(matches) && matches[begun].Line == number
		mark := '-'
		switch {
		case starts, begun > 0 && number <= matches[begun-1].EndLine:
			mark = ':'
		case begun > 0 && number <= matches[begun-1].EndLine+r.after:
		case begun == len(matches):
			return false
		case number < matches[begun].Line-r.before:
			return true
		}
		text := fmt.Sprintf("%s%c%d%c%s", escape.Line(name), mark, number, mark, r.excerpt(line))
		if number != printed+1 && r.Len() > 0 && r.before+r.after > 0 {
			text = "--\n" + text
		}
		if room, printed = r.add(text), number; room && starts {
			begun++
		}
		return room
	})
	if room && (err != nil || begun < len(matches)) {
		begun, room = len(matches), r.add("["+name+" changed during the search.]")
	}
	r.shown += begun
	return room
}

// excerpt cuts a long line down to the part around its first match.
func (r *report) excerpt(line []byte) string {
	if len(line) <= maxLine {
		return string(line)
	}
	column := 0
	if spans := r.pattern.Find(line, 1); len(spans) > 0 {
		column = spans[0][0]
	}
	start := min(max(0, column-maxLine/4), len(line)-maxLine)
	return fmt.Sprintf("%s [cut from a line of %d bytes]", strings.ToValidUTF8(string(line[start:start+maxLine]), ""), len(line))
}
