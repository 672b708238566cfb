package engine

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/config"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/editor"
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/home"
	"bottega/backend/internal/web"
	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

// typing is a file in the editor.
type typing struct {
	testing.TB
	*Workspace
	place  editorapi.PredictionPlace
	served bool
}

func startTyping(t testing.TB, w *Workspace, path string, open ...string) *typing {
	document, err := w.Document(path)
	testkit.Must(t, err)
	testkit.Must(t, w.in.Open.EditDocument(editor.DocumentEdit{Path: path, Version: document.Version, Clean: true}))
	return &typing{TB: t, Workspace: w, place: editorapi.PredictionPlace{Path: path, Open: open}}
}

// put replaces some columns of a line, and leaves the cursor after the new text.
func (e *typing) put(line, from, to int, text string) *typing {
	e.place.Revision, e.place.Line, e.place.Column = e.place.Revision+1, line, from+len(text)
	span := event.TextRange{Start: event.Position{Line: line, Column: from}, End: event.Position{Line: line, Column: to}}
	testkit.Must(e, e.in.Open.EditDocument(editor.DocumentEdit{
		Path: e.place.Path, Revision: e.place.Revision, Changes: []event.TextChange{{Range: span, Text: text}}, Served: e.served,
	}))
	return e
}

func (e *typing) predict() editorapi.Predicted {
	predicted, err := e.in.Predictions.Predict(e.Context(), e.place)
	testkit.Must(e, err)
	return predicted
}

// serveFills sets up a server that plays llama.cpp.
func serveFills(t testing.TB, h *Home, answer func(*http.Request, string) string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if text := answer(r, string(body)); text == "" {
			http.Error(w, `{"error": {"message": "out of memory"}}`, http.StatusInternalServerError)
		} else {
			fmt.Fprintf(w, `{"content": %q, "stop": true}`, text)
		}
	}))
	t.Cleanup(server.Close)
	testkit.Must(t, h.SetPrediction(setting.Prediction{Format: setting.LlamaCppFill, BaseURL: server.URL, Model: "small", OffFor: []string{".MD"}}, nil))
}

func TestARepeatIsSuggestedWithNoModelAndNotFromTheDisksChanges(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.write("a.js", "loadUser(a);\nloadUser(b);\nloadUser(c);\n")
	r.write("b.js", "\ufeff// b\r\nf('😀').loadUser(d);\r\n")
	e := startTyping(t, r.Workspace, "a.js")
	if got := e.put(1, 1, 9, "getUser").predict(); got != (editorapi.Predicted{}) {
		t.Errorf("after one edit: %+v", got)
	}
	e.put(2, 1, 9, "getUser")
	got := e.put(3, 1, 9, "getUser").predict().Suggestion
	if got == nil || *got != (editorapi.SuggestedEdit{ID: 1, Path: "b.js", Line: 2, Column: 9, Old: "loadUser", Text: "getUser"}) {
		t.Fatalf("got %+v", got)
	}
	if r.in.Predictions.DismissSuggestion(got.ID); e.predict().Suggestion != nil {
		t.Error("a dismissed suggestion came back")
	}

	r.write("c.js", "oldName(a);\noldName(b);\noldName(c);\n")
	e = startTyping(t, r.Workspace, "c.js")
	span := event.TextRange{Start: event.Position{Line: 1, Column: 1}, End: event.Position{Line: 3, Column: 1}}
	r.must(r.in.Open.EditDocument(editor.DocumentEdit{Path: "c.js", Clean: true, Revision: 1, Changes: []event.TextChange{{Range: span, Text: "fresh(a);\nfresh(b);\n"}}}))
	if e.place.Revision = 1; e.predict().Suggestion != nil {
		t.Error("learnt from a change on disk")
	}
}

func TestHiddenFilesAreNeverSentForASuggestion(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	outside := filepath.Join(t.TempDir(), "notes.js")
	testkit.WriteFile(t, outside, "SECRET\n")
	testkit.WriteFiles(t, r.dir, map[string]string{"a.js": "x = \n", "b.js": "// plain\n", "later.js": "// soon hidden\n", ".env": "SECRET\n", "n.md": "SECRET\n"})
	r.must(os.Symlink(".env", filepath.Join(r.dir, "link.js")))
	requests := make(chan string, 10)
	serveFills(t, r.home, func(_ *http.Request, body string) string {
		requests <- body
		return "1;"
	})
	private := []string{".env", "link.js", "n.md", outside}
	for _, path := range private {
		if got := startTyping(t, r.Workspace, path).put(1, 7, 7, "=").predict(); got.Asked || len(requests) > 0 {
			t.Fatalf("asked about %s", path)
		}
	}
	startTyping(t, r.Workspace, "later.js").put(1, 1, 1, "edited ")
	e := startTyping(t, r.Workspace, "a.js", append(private, "b.js", "later.js")...)
	if got := e.put(1, 5, 5, "2").predict().Suggestion; got == nil || *got != (editorapi.SuggestedEdit{Path: "a.js", Line: 1, Column: 6, Text: "1;"}) {
		t.Fatalf("got %+v", got)
	}
	first := <-requests
	r.expect(first, `"input_prefix":"x = 2"`, "// plain", "later.js.diff", "soon hidden")
	r.write(".cursorignore", "later.js\n")
	e.put(1, 6, 6, "3").predict()
	if second := <-requests; strings.Contains(first+second, "SECRET") || strings.Contains(second, "later") || r.in.Predictions.LastPrediction().Request != second {
		t.Errorf("sent %s and %s", first, second)
	}
}

func TestAKeyCancelsTheRequestAndAFailingServerIsLeftAlone(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	r.write("a.js", "\n")
	ctx, press := context.WithCancel(t.Context())
	var requests atomic.Int32
	hungUp := make(chan struct{})
	serveFills(t, r.home, func(request *http.Request, _ string) string {
		if requests.Add(1) == 1 {
			press()
			<-request.Context().Done()
			close(hungUp)
		}
		return map[int32]string{3: "a + b", 4: "b"}[requests.Load()]
	})
	e := startTyping(t, r.Workspace, "a.js").put(1, 1, 1, "a")
	_, err := r.in.Predictions.Predict(ctx, e.place)
	testkit.FailsWith(t, err, "canceled")
	<-hungUp
	r.expect(e.predict().Problem, "HTTP 500", "out of memory")
	if r.expect(e.predict().Problem, "out of memory"); requests.Load() != 2 {
		t.Errorf("%d requests", requests.Load())
	}
	r.must(r.in.Predictions.TestPrediction(t.Context()))
	if got := e.predict(); got.Problem != "" || got.Suggestion == nil {
		t.Errorf("after the server came back: %+v", got)
	}
}

func TestAChatModelSuggestsOnceChosenAndItsCostIsKept(t *testing.T) {
	r := newRig(t, event.ApproveAll, modeltest.Reply{Text: "```js\nlet sum = 0;\nshow(sum);\n```"})
	r.write("a.js", "let total = 0;\nshow(total);\n")
	e := startTyping(t, r.Workspace, "a.js").put(1, 5, 10, "sum")
	if e.predict().Asked {
		t.Error("asked the agent's model unbidden")
	}
	testkit.FailsWith(t, r.home.SetPrediction(setting.Prediction{Format: setting.ChatRewrite}, nil), "needs a base_url and a model")
	profiles := map[string]setting.Profile{modeltest.Name: {Prices: &setting.Prices{Input: 1000, Output: 1000}}}
	r.must(r.home.core.Config.SetProvider(setting.Provider{BaseURL: r.model.URL, Profiles: profiles}, nil))
	r.must(r.home.SetPrediction(setting.Prediction{Format: setting.ChatRewrite, BaseURL: r.model.URL, Model: modeltest.Name}, nil))
	if got := e.predict(); got.Suggestion == nil || *got.Suggestion != (editorapi.SuggestedEdit{Path: "a.js", Line: 2, Column: 6, Old: "total", Text: "sum"}) {
		t.Fatalf("got %+v", got)
	}
	editor.Settle(r.in.Predictions)
	if spent := r.home.PredictionSpending(); spent.Requests != 1 || spent.Cost <= 0 {
		t.Errorf("spent %+v", spent)
	}
}

func TestASuggestionIsToldOfDefinitionsAndProblems(t *testing.T) {
	r := newRig(t, event.ApproveAll)
	testkit.WriteFiles(t, r.dir, map[string]string{
		"go.mod": "module shop\n\ngo 1.22\n", "tax.go": "package shop\n\nfunc addTax(cents, percent int) int { return cents }\n",
		"a.go": "package shop\n\nvar _ = missing\n\nfunc f() {\n\t\n}\n",
	})
	r.must(r.TrustLanguages(true))
	serveFills(t, r.home, func(*http.Request, string) string { return "1, 2" })
	e := startTyping(t, r.Workspace, "a.go")
	e.served = true
	e.put(6, 2, 2, "addTax()")
	testkit.Eventually(t, "the definition and the problem are sent", func() bool {
		for _, at := range [][2]int{{1, 13}, {6, 9}} { // they are gathered when the cursor comes to a line
			e.place.Line, e.place.Column = at[0], at[1]
			e.predict()
		}
		sent := r.in.Predictions.LastPrediction().Request
		return strings.Contains(sent, "func addTax(cents, percent int)") && strings.Contains(sent, "line 3: undefined: missing")
	})
}

// BenchmarkPrediction times an edit in the middle of 20,000 lines and its suggestion, among 1,000 files of 10 kB.
func BenchmarkPrediction(b *testing.B) {
	dir, contents := b.TempDir(), map[string]string{"a.js": strings.Repeat("const net = item.cents * rate; // tax\n", 10_000) +
		"loadUser(a);\nloadUser(b);\n\n" + strings.Repeat("const net = item.cents * rate; // tax\n", 10_000)}
	for n := range 1000 {
		contents[fmt.Sprintf("lib/%d.js", n)] = strings.Repeat("const gross = net + tax + shipping; // é\n", 250)
	}
	testkit.WriteFiles(b, dir, contents)
	for _, name := range []string{"no-repeat", "repeat-here", "repeat-nowhere", "model"} {
		b.Run(name, func(b *testing.B) {
			h := newHome(home.New(config.HomeAt(b.TempDir(), func(string) string { return "" })), web.System())
			w, err := h.Open(dir, Options{Purpose: ForWindow})
			testkit.Must(b, err)
			defer w.Close()
			e := startTyping(b, w, "a.js", "lib/1.js", "lib/2.js", "lib/3.js")
			line, column, words := 10_003, 1, [2]string{"", "x"}
			switch name {
			case "repeat-here":
				e.put(9_999, 13, 17, "line")
				line, column, words = 10_000, 13, [2]string{"item", "line"}
			case "repeat-nowhere":
				e.put(10_001, 1, 9, "getUser")
				line, words = 10_002, [2]string{"loadUser", "getUser"}
			case "model":
				serveFills(b, h, func(*http.Request, string) string { return "1;" })
			}
			e.put(line, column, column+len(words[0]), words[1]).predict()
			var times []time.Duration
			for b.Loop() {
				began := time.Now()
				if got := e.put(line, column, column+len(words[1]), words[1]).predict(); (got.Suggestion != nil) != (name == "model" || name == "repeat-here") {
					b.Fatalf("got %+v", got)
				}
				times = append(times, time.Since(began))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "ms/median")
		})
	}
}
