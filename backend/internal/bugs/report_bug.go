package bugs

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
)

//go:embed report_bug.md
var reportDescription string

const (
	maxFindings = 50
	maxTitle    = 120
	maxBody     = 2000
)

var severities = []event.BugSeverity{event.HighBug, event.MediumBug, event.LowBug}

type reportArguments struct {
	Path     string `json:"path"`
	Line     int    `json:"line" jsonschema:"In the file as it is now."`
	Code     string `json:"code" jsonschema:"The text of that one line."`
	Severity string `json:"severity" jsonschema:"high, medium or low."`
	Title    string `json:"title" jsonschema:"What goes wrong, in a few words."`
	Body     string `json:"body" jsonschema:"The input or state that causes it, and the result, in up to three sentences."`
}

// File is a text file of the workspace, as it is now.
type File struct {
	Abs, Path string
	Lines     []string
}

// Reports collects the findings of one search.
type Reports struct {
	// Read refuses a file that models may not see.
	Read func(path string) (File, error)

	mu    sync.Mutex
	found []event.Finding
}

// Tool creates ReportBug. seen reports whether the model has read a file, which it must do before reporting a bug in it.
func (r *Reports) Tool(seen func(abs string) bool) tool.Tool {
	return tool.Define("ReportBug", reportDescription, func(args reportArguments) (tool.Call, error) {
		view := event.ToolView{Subject: fmt.Sprintf("%s:%d %s", args.Path, args.Line, clip.Line(args.Title, maxTitle))}
		return tool.Call{View: view, Run: func(context.Context, func(event.ToolView)) (tool.Result, error) {
			finding, err := r.place(args, seen)
			if err == nil {
				err = r.add(finding)
			}
			return tool.Result{Text: fmt.Sprintf("Reported on line %d.", finding.Line)}, err
		}}, nil
	})
}

func (r *Reports) place(args reportArguments, seen func(string) bool) (event.Finding, error) {
	finding := event.Finding{
		ID: rand.Text()[:12], Severity: event.BugSeverity(strings.ToLower(args.Severity)),
		// The Fix button puts this text in a user message.
		Title: prompt.Defuse(clip.Line(strings.TrimSpace(args.Title), maxTitle)), Body: prompt.Defuse(clip.Head(strings.TrimSpace(args.Body), maxBody)),
	}
	switch {
	case !slices.Contains(severities, finding.Severity):
		return finding, fmt.Errorf("%q is not a severity. Use high, medium or low", args.Severity)
	case finding.Title == "" || finding.Body == "":
		return finding, errors.New("the title or the body is empty. Say what goes wrong, and when")
	}
	file, err := r.Read(args.Path)
	if err != nil {
		return finding, fmt.Errorf("nothing was reported: %w", err)
	}
	if !seen(file.Abs) {
		return finding, fmt.Errorf("nothing was reported. Read %s first, and report this again if it is still a bug", file.Path)
	}
	code, _, _ := strings.Cut(strings.TrimSpace(args.Code), "\n")
	if finding.Line = nearest(file.Lines, code, args.Line); finding.Line == 0 {
		return finding, fmt.Errorf("nothing was reported: no line of %s has that text. Copy one whole line that is not blank; for removed code, the nearest that remains", file.Path)
	}
	finding.Path, finding.Code = file.Path, file.Lines[finding.Line-1]
	return finding, nil
}

// nearest finds the line that has this text, whatever its indentation, closest to a line. It is 0 if there is none.
func nearest(lines []string, code string, to int) (best int) {
	if code = strings.TrimSpace(code); code == "" {
		return 0
	}
	distance := func(line int) int { return max(line-to, to-line) }
	for n, line := range lines {
		if strings.TrimSpace(line) == code && (best == 0 || distance(n+1) < distance(best)) {
			best = n + 1
		}
	}
	return best
}

func (r *Reports) add(finding event.Finding) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case slices.ContainsFunc(r.found, sameAs(finding)):
	case len(r.found) == maxFindings:
		return fmt.Errorf("a search can report at most %d findings. Stop now, and say that there are more", maxFindings)
	default:
		r.found = append(r.found, finding)
	}
	return nil
}

func sameAs(a event.Finding) func(event.Finding) bool {
	return func(b event.Finding) bool {
		return a.Path == b.Path && a.Line == b.Line && strings.EqualFold(a.Title, b.Title)
	}
}

// Found returns the findings, the most severe first.
func (r *Reports) Found() []event.Finding {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedStableFunc(slices.Values(r.found), func(a, b event.Finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
}
