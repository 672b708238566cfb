package lints

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/lsp"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/tools/files/locate"
	"bottega/backend/plural"
)

const (
	// A result lists at most maxProblems, in at most maxText bytes.
	maxProblems = 200
	maxText     = tool.MaxResult / 2
	maxGroups   = 20
	maxNames    = 5
	maxLinks    = 50
)

// group is the files that share one status message.
type group struct {
	saying string
	names  []string
}

type groups []group

func (g *groups) add(saying, name string) {
	at := slices.IndexFunc(*g, func(other group) bool { return other.saying == saying })
	if at < 0 {
		at, *g = len(*g), append(*g, group{saying: saying})
	}
	(*g)[at].names = append((*g)[at].names, name)
}

func (g groups) lines(format string) (lines []string) {
	for _, one := range g[:min(len(g), maxGroups)] {
		names := strings.Join(one.names[:min(len(one.names), maxNames)], ", ")
		if len(one.names) > maxNames {
			names += fmt.Sprintf(" and %d more", len(one.names)-maxNames)
		}
		lines = append(lines, fmt.Sprintf(format, names, one.saying))
	}
	return lines
}

// report fails if no file was checked, so that an empty result is never mistaken for no problems.
func (s Source) report(results []lsp.Result, more bool, view event.ToolView) (tool.Result, error) {
	var problems []lspapi.Problem
	var clean, unsaved, failed groups
	unchecked := 0
	for _, r := range results {
		name := locate.Name(s.Workspace, r.Path)
		found := slices.DeleteFunc(r.Problems, func(p lspapi.Problem) bool { return p.Severity == lspapi.HintSeverity })
		if r.Err != nil {
			unchecked++
			failed.add(s.advice(r.Err), name)
			continue
		}
		if problems = append(problems, found...); len(found) == 0 {
			clean.add(r.Server, name)
		}
		if r.Unsaved {
			unsaved.add("These results are for the saved text", name)
		}
	}
	if unchecked == len(results) {
		return tool.Result{}, errors.New("no file was checked.\n" + strings.Join(failed.lines("Could not check %s: %s."), "\n"))
	}
	var lines []string
	if view.Detail = count(problems); len(problems) > 0 {
		lines = []string{view.Detail + ":", list(problems, maxProblems, maxText)}
	}
	lines = slices.Concat(lines, clean.lines("No problems in %s (checked by %s)."), failed.lines("Could not check %s: %s."),
		unsaved.lines("The user has unsaved edits in %s. %s."))
	if more {
		lines = append(lines, fmt.Sprintf("Only the first %d files were checked. Name smaller folders for the rest.", maxFiles))
	}
	if unchecked > 0 {
		view.Detail += ", " + plural.Count(unchecked, "file") + " not checked"
	}
	view.Output = strings.Join(failed.lines("Could not check %s: %s."), "\n")
	view.Problems = problems[:min(len(problems), maxLinks)]
	return tool.Result{Text: strings.Join(lines, "\n"), View: view}, nil
}

func (s Source) advice(err error) string {
	switch {
	case errors.Is(err, lsp.ErrUntrusted):
		return err.Error() + ". " + s.HowToTrust
	case errors.Is(err, lsp.ErrNoServer):
		return err.Error() + ". The user can install one, and add it under language_servers in the settings"
	}
	return err.Error()
}

func count(problems []lspapi.Problem) string {
	var parts []string
	nouns := map[lspapi.Severity]string{lspapi.ErrorSeverity: "error", lspapi.WarningSeverity: "warning", lspapi.InfoSeverity: "note"}
	for _, severity := range []lspapi.Severity{lspapi.ErrorSeverity, lspapi.WarningSeverity, lspapi.InfoSeverity} {
		if n := len(only(problems, severity)); n > 0 {
			parts = append(parts, plural.Count(n, nouns[severity]))
		}
	}
	if parts == nil {
		return "no problems"
	}
	return strings.Join(parts, ", ")
}

func only(problems []lspapi.Problem, severity lspapi.Severity) []lspapi.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p lspapi.Problem) bool { return p.Severity != severity })
}

// list returns a line for each problem, errors first, and says how many it has no room for.
func list(problems []lspapi.Problem, most, room int) string {
	var lines []string
	for _, p := range slices.Concat(only(problems, lspapi.ErrorSeverity), only(problems, lspapi.WarningSeverity), only(problems, lspapi.InfoSeverity)) {
		line := lsp.Describe(p)
		if room -= len(line); len(lines) == most || room < 0 {
			return strings.Join(append(lines, fmt.Sprintf("... and %d more", len(problems)-len(lines))), "\n")
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
