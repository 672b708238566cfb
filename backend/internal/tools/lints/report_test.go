package lints

import (
	"errors"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/lsp"
	"bottega/backend/internal/workspace/workspacetest"
)

func TestAFloodOfProblemsIsCutAndKeepsTheErrorsAndTheUnchecked(t *testing.T) {
	ws := workspacetest.New(t).Workspace
	flood := lsp.Result{Path: ws.Abs("a.go"), Server: "gopls", Unsaved: true}
	for range 5000 {
		flood.Problems = append(flood.Problems, event.Problem{Path: "a.go", Severity: event.WarningSeverity, Message: strings.Repeat("long ", 400)})
	}
	flood.Problems = append(flood.Problems,
		event.Problem{Path: "a.go", Severity: event.HintSeverity, Message: "a mere hint"},
		event.Problem{Path: "a.go", Severity: event.ErrorSeverity, Message: "grave"})
	hung := lsp.Result{Path: ws.Abs("b.py"), Server: "pyright", Err: errors.New("pyright has not answered")}

	result, err := Source{Workspace: ws}.report([]lsp.Result{flood, hung}, true, event.ToolView{})
	if err != nil || len(result.Text) > tool.MaxResult {
		t.Fatalf("%d bytes, %v", len(result.Text), err)
	}
	for _, part := range []string{"1 error, 5000 warnings:\na.go:0:0: error: grave", " more\n", "Could not check b.py: pyright has not answered", "unsaved edits in a.go", "first 100 files"} {
		if !strings.Contains(result.Text, part) {
			t.Errorf("%q is missing", part)
		}
	}
	for _, part := range []string{"No problems", "mere hint"} {
		if strings.Contains(result.Text, part) {
			t.Errorf("%q is there", part)
		}
	}
}
