package engine

import (
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

// These slips are from the transcripts of a real small model.

func TestAWriteSentAlongWithItsReadLosesNothing(t *testing.T) {
	write := modeltest.Use("Write", modeltest.Args{"path": "a.py", "contents": "guessed\n"})
	r := newRig(t, event.ApproveAuto, modeltest.Read("a.py").And(write))
	r.write("a.py", "precious\n")
	r.turn("Change it")
	r.expect(r.model.Last().Results()[1], "Error:", "before you saw the file")
	r.expect(r.content("a.py"), "precious")

	r.model.Add(write)
	r.turn("Go on")
	r.expect(r.content("a.py"), "guessed")
}

func TestASmallModelIsToldItsNextCall(t *testing.T) {
	t.Setenv("BOTTEGA_CONTEXT_TOKENS", "8192")
	r := newSerialRig(t, event.ApproveAuto,
		modeltest.Use("StrReplace", modeltest.Args{"path": "a.py", "old_string": "x", "new_string": "x"}),
		modeltest.Use("Glob", modeltest.Args{"glob_pattern": "MAX_RETRIES"}),
		modeltest.Read("a.py"), modeltest.Read("a.py"),
		modeltest.Use("StrReplace", modeltest.Args{"path": "new.py", "old_string": "x", "new_string": "y"}),
	)
	r.write("a.py", "x\n")
	r.turn("Change it")
	last := r.model.Last()
	results := last.Results()
	r.expect(results[0], `Call Read with {"path": "a.py"}`)
	r.expect(results[1], `call Grep with {"pattern": "MAX_RETRIES"}`)
	r.expect(results[3], "same call before")
	r.expect(results[4], `call Write with {"path": "new.py"`)
	r.expect(last.Body, `"Delete"`)
	if strings.Contains(results[2], "same call before") || strings.Contains(last.Body, "head_limit") {
		t.Errorf("a first call was called a repeat, or an optional argument was offered:\n%s", last.Body)
	}
}
