package lsp

import (
	"testing"
)

func TestWithNoSandboxReadingStartsOnlyServersThatNeverWrite(t *testing.T) {
	t.Parallel()
	r := newRig(t, files{"go.mod": "module shop\n", "a.go": "package shop\n"}, nil)
	r.options.ReadingSandbox = noSandbox{}
	result := r.CheckReading(t.Context(), []string{r.ws.Abs("a.go")})[0]
	if result.Err == nil {
		t.Fatal("gopls was started")
	}
	r.expect(result.Err.Error(), "gopls can write in the workspace", "Agent mode")
}
