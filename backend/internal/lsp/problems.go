package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/lsp/lspapi"
)

// maxListed is how many problems the window is sent.
const maxListed = 5000

// sorted returns a copy in the order of the files and their lines.
func sorted(problems []lspapi.Problem) []lspapi.Problem {
	return slices.SortedStableFunc(slices.Values(problems), func(a, b lspapi.Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.Range.Start.Line-b.Range.Start.Line, a.Range.Start.Column-b.Range.Start.Column)
	})
}

func errorsAmong(problems []lspapi.Problem) []lspapi.Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(p lspapi.Problem) bool { return p.Severity != lspapi.ErrorSeverity })
}

// savedErrors returns the errors of each file of which the latest report is on what is now saved.
func (s *Set) savedErrors() map[string]report {
	all := map[string]report{}
	for _, sv := range s.servers {
		building := len(sv.cargo.running) > 0
		for path, r := range sv.saved {
			if d := s.documents[path]; !building && (d == nil || r.opened && r.text == d.disk && d.unreadable == nil) {
				r.problems = errorsAmong(sv.withBuilt(path, r.problems, true))
				all[path] = r
			}
		}
	}
	return all
}

// Errors returns those that are known of the files as saved. It asks no server.
func (s *Set) Errors() (all []lspapi.Problem) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.savedErrors() {
		all = append(all, r.problems...)
	}
	return sorted(all)
}

// Problems returns what is known of the files as the user sees them, unsaved text included.
func (s *Set) Problems() (found lspapi.Problems) {
	by := map[lspapi.Severity][]lspapi.Problem{}
	var checking []string
	s.locked(func() {
		for _, sv := range s.servers {
			if sv.owesReport() {
				checking = append(checking, sv.Name)
			}
			for path, r := range sv.shown {
				for _, p := range sv.withBuilt(path, r.problems, true) {
					by[p.Severity] = append(by[p.Severity], p)
				}
			}
		}
	})
	all := slices.Concat(sorted(by[lspapi.ErrorSeverity]), sorted(by[lspapi.WarningSeverity]), sorted(by[lspapi.InfoSeverity]))
	slices.Sort(checking)
	return lspapi.Problems{
		List: sorted(all[:min(len(all), maxListed)]), Total: len(all), Errors: len(by[lspapi.ErrorSeverity]), Warnings: len(by[lspapi.WarningSeverity]),
		Checking: slices.Compact(checking),
	}
}

// owesReport tells a server that is still loading the project from one that has found nothing.
func (sv *server) owesReport() bool {
	if sv.usesCargo() && (!sv.cargo.loaded || len(sv.cargo.running) > 0) {
		return true
	}
	return sv.found && slices.ContainsFunc(sv.documents(), func(d *document) bool {
		_, reported := sv.shown[d.path]
		return d.buffer != nil && d.unreadable == nil && !reported
	})
}

// Describe puts a problem on one line, as compilers do.
func Describe(p lspapi.Problem) string {
	text := fmt.Sprintf("%s:%d:%d: %s: %s", p.Path, p.Range.Start.Line, p.Range.Start.Column, p.Severity, p.Message)
	if p.Source != "" {
		text += " (" + p.Source + ")"
	}
	return strings.Join(strings.Fields(text), " ")
}
