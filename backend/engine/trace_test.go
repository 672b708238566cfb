package engine

import (
	"database/sql"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/store"
	"bottega/internal/modeltest"
)

func TestTheTraceIsExactAndGrowsWithTheChat(t *testing.T) {
	const steps = 60
	r := newRig(t, event.ApproveAll)
	r.write("a.txt", strings.Repeat("<a & b>\n", 100))
	for range 2 {
		for n := range steps / 2 {
			// Silence would bring reminders, and the same call each time would be a loop.
			r.model.Add(modeltest.Say("Next.").And(modeltest.Use("Read", modeltest.Args{"path": "a.txt", "limit": 100 + n})))
		}
		r.turn("Read.")
	}
	sent := 0
	for n, request := range r.model.Requests() {
		call, err := r.ModelCall(r.chat, n+1)
		if err != nil || string(call.Request) != request.Body {
			t.Fatalf("call %d differs, %v", n+1, err)
		}
		if want := (event.RequestChange{Since: n, Kept: 2 * n, Added: 2}); n > 0 && *call.Change != want {
			t.Errorf("call %d: %+v", n+1, call.Change)
		}
		sent += len(request.Body)
	}
	r.must(r.Close())
	stored, err := os.Stat(filepath.Join(r.core.Shared.DataDir, "chats.db"))
	if err != nil || int(stored.Size()) > sent/5 {
		t.Errorf("%d bytes were sent, and %d are stored, %v", sent, stored.Size(), err)
	}
}

func TestThePartsAddUpToTheServersCount(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Read("absent"), modeltest.Say("No.").Counted(6000, 0, 1))
	r.turn("Read.")
	call, err := r.ModelCall(r.chat, 2)
	r.must(err)
	total, names := 0, ""
	for _, part := range call.Parts {
		total, names = total+part.Tokens, names+string(part.Group)+":"+part.Name+" "
	}
	r.expect(names, "prompt:persistence", "prompt:citing_code", "tools:Shell", "context:workspace", "history:Read results")
	if total < 5950 || total > 6050 {
		t.Errorf("the parts come to %d", total)
	}
}

func TestCallsAndToolsAreExportedOverOTLP(t *testing.T) {
	for _, content := range []string{"", "true"} {
		var mu sync.Mutex
		var received string
		collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
			body, _ := io.ReadAll(request.Body)
			mu.Lock()
			defer mu.Unlock()
			received += request.URL.Path + " " + request.Header.Get("Authorization") + " " + string(body)
		}))
		t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.URL+"/otel/")
		t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "Authorization=Basic%20YTpi==")
		t.Setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", content)
		r := newSerialRig(t, event.ApproveAll, modeltest.Read("a.txt").Counted(4321, 0, 1), modeltest.Read("missing.txt"))
		r.write("a.txt", "PRIVATE "+modeltest.Key)
		r.turn("Read.")
		r.must(r.Close())
		collector.Close()
		r.expect(received, "/otel/v1/traces Basic YTpi== ", "invoke_agent", "chat scripted", "execute_tool Read", `"gen_ai.usage.input_tokens","value":{"intValue":"4321"}`)
		if r.expect(received, `"error.type","value":{"stringValue":"tool_error"}`); strings.Count(received, `"error.type"`) != 1 {
			t.Errorf("a span that did not fail has an error.type: %.3000s", received)
		}
		if strings.Contains(received, "PRIVATE") != (content == "true") || strings.Contains(received, modeltest.Key) {
			t.Errorf("content %q: %.3000s", content, received)
		}
	}
}

func TestACallIsStoredWhileItsToolWaits(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "a.txt")
	r := newRig(t, event.ApproveAsk, modeltest.Patch("*** Add File: "+outside, "+one"))
	r.send("Write it.")
	r.waitFor(func(e event.Event) bool { return e.Type == event.CallEnded })
	call, err := r.ModelCall(r.chat, 1)
	r.must(err)
	if _, err := os.Stat(outside); err == nil || len(r.model.Requests()) != 1 || len(call.Reply.Calls) != 1 {
		t.Errorf("the tool has not waited, or the record lacks its call: %+v", call.Reply)
	}
}

func TestACallThatCannotBeStoredEndsTheTurnAndLosesNoMessage(t *testing.T) {
	for _, replies := range [][]modeltest.Reply{{modeltest.Say("Done.")}, {modeltest.Patch("*** Add File: a.txt", "+one"), modeltest.Say("Done.")}} {
		r := newRig(t, event.ApproveAll, replies...)
		db, err := sql.Open("sqlite", filepath.Join(r.core.Shared.DataDir, "chats.db")+"?_pragma=busy_timeout(30000)")
		r.must(err)
		_, err = db.Exec("CREATE TRIGGER full BEFORE INSERT ON calls BEGIN SELECT raise(ABORT, 'no room'); END")
		r.must(errors.Join(err, db.Close()))
		r.send("Go.")
		if ending := r.ending(); ending.Outcome != event.TurnFailed {
			t.Errorf("the turn ended as %s", ending.Outcome)
		}
		r.expect(r.shown(event.ErrorItem), "cannot save the record of a model call", "no room")
		history, err := r.core.Shared.Store.Messages(store.Turn{Chat: r.chat, Number: 1})
		if r.must(err); len(history) < 2 || len(agent.MissingResults(history)) > 0 {
			t.Errorf("the stored history is incomplete: %+v", history)
		}
	}
}

func TestACallIsListedBeforeThoseOfItsSubagent(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Task("explore", "LOOK-AROUND"))
	r.model.Branch("LOOK-AROUND", modeltest.Say("Found it."))
	r.send("Go.")
	r.ending()
	first, err := r.ModelCall(r.chat, 1)
	if r.must(err); first.Agent != "" {
		t.Errorf("the first call listed is the subagent's: %+v", first.Reply)
	}
}
