package engine

import (
	"regexp"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/internal/modeltest"
)

func TestAReadInASmallContextWindowIsAShorterPageWithNoHole(t *testing.T) {
	t.Setenv("BOTTEGA_CONTEXT_TOKENS", "32000")
	r := newSerialRig(t, event.ApproveAsk, modeltest.Use("functions.Read", modeltest.Args{"path": "long.txt"}))
	r.write("long.txt", strings.Repeat("twelve bytes\n", 5000))
	r.turn("Read it.")
	page := r.model.Last().Results()[0]
	if r.expect(page, "Shown: lines 1-1617 of 5000"); strings.Count(page, "|twelve bytes\n") != 1617 {
		t.Error("lines are missing from the page")
	}
}

func TestTheRestOfALongReportIsLeftInAFile(t *testing.T) {
	r := newRig(t, event.ApproveAsk, modeltest.Task("explore", "LOOK-AROUND"))
	r.model.Branch("LOOK-AROUND", modeltest.Say(strings.Repeat("a finding\n", 7000)+"THE-END"))
	r.turn("Go.")
	named := regexp.MustCompile(`Read all of it in (.+)\]\n\nAgent ID: \w+$`).FindStringSubmatch(r.model.Last().Results()[0])
	if named == nil {
		t.Fatal("the result names no file")
	}
	r.model.Add(modeltest.Use("Read", modeltest.Args{"path": named[1], "offset": -1}))
	r.turn("Read the rest.")
	r.expect(r.model.Last().Results()[1], "THE-END")
}

func TestMentionsLeaveRoomInASmallContextWindow(t *testing.T) {
	t.Setenv("BOTTEGA_CONTEXT_TOKENS", "20000")
	r := newSerialRig(t, event.ApproveAsk)
	r.write("a.txt", strings.Repeat("one line\n", 5000))
	r.write("b.txt", strings.Repeat("one line\n", 5000))
	r.turn("Compare @a.txt and @b.txt")
	if lines := strings.Count(r.model.Last().From("user"), "one line"); lines < 3000 || lines > 3600 {
		t.Errorf("%d lines were sent", lines)
	}
}
