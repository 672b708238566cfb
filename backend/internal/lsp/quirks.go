package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
	"bottega/backend/internal/lsp/rpc"
)

const tsserverRequest = "typescript.tsserverRequest"

// wrapsTsserver detects typescript-language-server, which pushes diagnostics in parts and without versions.
// The compiler behind it can be queried directly.
func (sv *server) wrapsTsserver() bool {
	return sv.can.Executes(tsserverRequest)
}

func (sv *server) askTsserver(path string) func(context.Context) ([]lspapi.Problem, error) {
	var answers []rpc.Answer
	for _, command := range []string{"syntacticDiagnosticsSync", "semanticDiagnosticsSync"} {
		arguments := []any{command, protocol.Object{"file": protocol.URI(path)}}
		answers = append(answers, sv.peer.Ask("workspace/executeCommand", protocol.Object{"command": tsserverRequest, "arguments": arguments}))
	}
	return func(ctx context.Context) ([]lspapi.Problem, error) {
		var all []protocol.Diagnostic
		for _, answer := range answers {
			var result protocol.TsserverResponse
			if err := answer(ctx, &result); err != nil {
				return nil, err
			}
			if !result.Success {
				return nil, fmt.Errorf("%s could not check it", sv.Name)
			}
			all = append(all, result.Diagnostics()...)
		}
		return sv.problems(path, all), nil
	}
}

// cargo is the state of rust-analyzer, which leaves most errors to `cargo check` and pushes what that finds in the saved files.
type cargo struct {
	loaded  bool
	begun   int
	running map[string]bool
	built   map[string][]lspapi.Problem
	// trouble says why cargo cannot check the project, if so.
	trouble string
}

// cargoError picks the relevant line from rust-analyzer's status message.
func cargoError(health, message string) string {
	_, failure, failed := strings.Cut(message, "cargo check failed")
	if _, reason, explained := strings.Cut(failure, "\nerror: "); explained {
		return firstLine(reason)
	} else if failed || health == "error" {
		return firstLine(message)
	}
	return ""
}

// whyUnchecked says why finding no error in a file would mean nothing: rust-analyzer is silent about code that cargo has not seen.
func (sv *server) whyUnchecked(problems []lspapi.Problem) error {
	switch {
	case !sv.usesCargo() || len(errorsAmong(problems)) > 0:
	case sv.cargo.trouble != "":
		return fmt.Errorf("cargo cannot check the project (%s). Run cargo check for the details", sv.cargo.trouble)
	case slices.ContainsFunc(problems, func(p lspapi.Problem) bool { return strings.HasSuffix(p.Source, "unlinked-file") }):
		return errors.New("it is not part of a crate. Declare it with mod first")
	}
	return nil
}

func (sv *server) usesCargo() bool {
	return sv.Name == "rust-analyzer" && bool(sv.can.DiagnosticProvider)
}

func (sv *server) progressed(token any, kind string) {
	name, _ := token.(string)
	switch {
	case !strings.HasPrefix(name, "rust-analyzer/flycheck"):
		return
	case kind == "begin":
		sv.cargo.begun++
		sv.cargo.running[name] = true
	case kind == "end":
		delete(sv.cargo.running, name)
	}
	sv.markActive()
	sv.set.announce(event.ProblemsChanged)
}

func (sv *server) built(path string, problems []lspapi.Problem) {
	if _, inside := sv.set.options.Workspace.Rel(path); inside {
		sv.cargo.built[path] = problems
		if _, known := sv.shown[path]; !known {
			sv.shown[path] = report{}
		}
		sv.set.announce(event.ProblemsChanged)
	}
}

// withBuilt adds cargo's findings, if they apply to the text.
func (sv *server) withBuilt(path string, problems []lspapi.Problem, saved bool) []lspapi.Problem {
	if !saved || len(sv.cargo.built[path]) == 0 {
		return problems
	}
	built := sv.cargo.built[path]
	repeated := func(p lspapi.Problem) bool {
		return slices.ContainsFunc(built, func(b lspapi.Problem) bool { return b.Range == p.Range && b.Severity == p.Severity })
	}
	return append(slices.DeleteFunc(slices.Clone(problems), repeated), built...)
}

// awaitBuild has cargo check the files as they are now, if the server uses it.
func (sv *server) awaitBuild(ctx context.Context) error {
	needed, before := false, 0
	err := sv.await(ctx, func() bool {
		if needed, before = sv.usesCargo(), sv.cargo.begun; needed && sv.cargo.loaded {
			sv.peer.Notify("rust-analyzer/runFlycheck", protocol.Object{"textDocument": nil})
		}
		return !needed || sv.cargo.loaded
	})
	// A run that is replaced ends too, so the last is the one that no other follows.
	for wait := sv.set.waits.cargoStart; needed && err == nil; wait = sv.set.waits.furtherPush {
		brief, cancel := context.WithTimeout(ctx, wait)
		err = sv.await(brief, func() bool { return sv.cargo.begun > before })
		if cancel(); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			needed = false
		}
		err = sv.await(ctx, func() bool {
			before = sv.cargo.begun
			return len(sv.cargo.running) == 0
		})
	}
	return err
}
