package serverlog

import (
	"fmt"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

func TestALongLogKeepsItsStartAndItsEnd(t *testing.T) {
	var log Log
	log.Note("Starting")
	for n := range 20_000 {
		fmt.Fprintf(&log, "\x1b[31mline %d\x1b[0m\n", n)
		if n%1000 == 0 && !strings.HasSuffix(log.Recent(), fmt.Sprintf("line %d\n", n)) {
			t.Fatalf("line %d is not the last of the recent ones", n)
		}
	}
	testkit.Contains(t, log.String(), "] Starting\nline 0\n", "bytes omitted", "line 19999\n")
	if len(log.String()) > maxLog || strings.Contains(log.Recent(), "omitted") {
		t.Errorf("the log has %d bytes, and its recent ones start with %.80q", len(log.String()), log.Recent())
	}
	log.Note("Starting again")
	fmt.Fprint(&log, "panic")
	if got := log.Recent(); got != "panic" {
		t.Errorf("after a note, the recent output is %q", got)
	}
}
