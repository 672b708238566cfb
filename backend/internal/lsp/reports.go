package lsp

import (
	"bottega/backend/event"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

// report is what a server has said of a file.
type report struct {
	problems []lspapi.Problem
	// opened is set if the server had the file from us, as text.
	opened bool
	text   string
	// epoch is the server's when the report was asked for.
	epoch int
}

// answered stores a requested report. While the editor has unsaved text, only a report made during a check describes the file on disk.
func (sv *server) answered(path string, r report) {
	if !sv.diverged || sv.checks > 0 {
		sv.saved[path] = sv.within(path, r)
	}
	if (!sv.diverged || sv.checks == 0) && !sv.Pushes {
		sv.show(path, r)
	}
}

// storePushed stores a pushed report. While the editor has unsaved text, it may not describe the file on disk.
// It is shown anyway, because the server will not repeat it after a check.
func (sv *server) storePushed(path string, r report) {
	if !sv.diverged {
		sv.saved[path] = sv.within(path, r)
	} else if !r.opened {
		delete(sv.saved, path)
	}
	if d := sv.set.documents[path]; d == nil || !d.unsaved() || sv.checks == 0 {
		sv.show(path, r)
	}
}

func (sv *server) show(path string, r report) {
	sv.shown[path] = sv.within(path, r)
	sv.set.announce(event.ProblemsChanged)
}

// within drops the problems of a file outside the workspace.
func (sv *server) within(path string, r report) report {
	if _, inside := sv.set.options.Workspace.Rel(path); !inside {
		r.problems = nil
	}
	return r
}

func (sv *server) forget(path string) {
	if len(sv.shown[path].problems)+len(sv.cargo.built[path]) > 0 {
		sv.set.announce(event.ProblemsChanged)
	}
	delete(sv.saved, path)
	delete(sv.shown, path)
	delete(sv.cargo.built, path)
}

func (sv *server) problems(path string, diagnostics []protocol.Diagnostic) []lspapi.Problem {
	name, _ := sv.set.options.Workspace.Rel(path)
	return protocol.Problems(name, diagnostics)
}

// published takes what the server has pushed, unless that is of an earlier text.
func (sv *server) published(path string, version *int, diagnostics []protocol.Diagnostic) {
	if path == "" || sv.failure != nil {
		return
	}
	problems, d := sv.problems(path, diagnostics), sv.set.documents[path]
	sv.versioned = sv.versioned || version != nil
	switch {
	case sv.usesCargo():
		sv.built(path, problems)
	case d == nil || d.server != sv:
		sv.storePushed(path, report{problems: problems})
	case d.version == 0, sv.versioned && (version == nil || *version != d.version), sv.pulls(path) && !sv.Pushes:
	default:
		d.pushes, d.pushed = d.pushes+1, problems
		sv.storePushed(path, report{problems: problems, opened: true, text: d.text, epoch: d.epoch})
		sv.markActive()
	}
}
