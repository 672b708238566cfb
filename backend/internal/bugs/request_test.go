package bugs

import (
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/testkit"
)

func TestADiffThatDoesNotFitIsOutlined(t *testing.T) {
	text := Request{Diffs: []event.FileDiff{
		{File: event.PendingFile{Path: "large.txt"}, Before: "a\n", After: "a\n" + strings.Repeat("a long line\n", 500)},
		{File: event.PendingFile{Path: "small.txt"}, After: "short\n"},
	}}.Text(4000)
	testkit.Contains(t, text, "Read the changed lines: 2-501", "+short")
	if len(text) > 1000 {
		t.Errorf("the request has %d bytes", len(text))
	}
}
