package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"bottega/backend/internal/clip"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
)

const (
	// maxLog is how many of a page's latest messages are kept.
	maxLog      = 200
	maxMessage  = 1000
	maxRequests = 5000
)

type request struct {
	method, url string
	// awaited is set for a request that the running step has set off, and whose answer may change the page.
	awaited bool
	// page is set for that of the tab's next page.
	page bool
}

func (t *tab) write(level, text string) {
	line := "[" + level + "] " + clip.Line(t.browser.Conceal(text), maxMessage)
	t.log = append(t.log[max(0, len(t.log)-maxLog+1):], line)
	if level != "error" && level != "request" {
		return
	}
	for _, list := range []*[]string{&t.problems, &t.errors} {
		// The preview shows a blocked site as such, and it is no error of the app's.
		blocked := list == &t.errors && level == "request" && strings.HasSuffix(text, errNotApproved.Error())
		if !blocked && len(*list) < maxListed && !slices.Contains(*list, line) {
			*list = append(*list, line)
			t.browser.screen.touch()
		}
	}
}

func (t *tab) fail(r request, text string) {
	if t.write("request", text); r.page {
		t.refusal = cmp.Or(t.refusal, text)
	}
}

func (t *tab) handleRequest(event any) {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if len(t.requests) >= maxRequests { // some requests, such as a worker's, never report their end
			clear(t.requests)
		}
		awaited := slices.Contains([]network.ResourceType{"XHR", "Fetch", "Script", "Document"}, e.Type)
		page := e.Type == "Document" && string(e.FrameID) == t.id
		if t.requests[e.RequestID] = (request{e.Request.Method, clip.Line(e.Request.URL, maxName), awaited, page}); page {
			t.refusal = ""
		}
	case *network.EventResponseReceived:
		// The browser requests the icon by itself.
		if r := t.requests[e.RequestID]; e.Response.Status >= http.StatusBadRequest && !strings.HasSuffix(e.Response.URL, "/favicon.ico") {
			t.fail(r, fmt.Sprintf("%s %s: HTTP %d", r.method, e.Response.URL, e.Response.Status))
		}
	case *network.EventLoadingFailed:
		if r, known := t.requests[e.RequestID]; known && !e.Canceled {
			t.fail(r, fmt.Sprintf("%s %s: %v", r.method, r.url, t.access.explain(r.url, cmp.Or(e.ErrorText, string(e.BlockedReason)))))
		}
		delete(t.requests, e.RequestID)
	case *network.EventLoadingFinished:
		delete(t.requests, e.RequestID)
	}
}

func (t *tab) handleConsole(event any) {
	switch e := event.(type) {
	case *runtime.EventConsoleAPICalled:
		var words []string
		for _, argument := range e.Args {
			words = append(words, describe(argument))
		}
		level := strings.Replace(string(e.Type), "assert", "error", 1)
		if trace := e.StackTrace; level == "error" && trace != nil && len(trace.CallFrames) > 0 {
			words = append(words, place(trace.CallFrames[0].URL, trace.CallFrames[0].LineNumber))
		}
		t.write(level, strings.Join(words, " "))
	case *runtime.EventExceptionThrown:
		details := e.ExceptionDetails
		t.write("error", details.Text+" "+describe(details.Exception)+" "+place(details.URL, details.LineNumber))
	case *log.EventEntryAdded:
		// A failed request has already been logged, with its method and cause.
		if e.Entry.Level != "verbose" && e.Entry.NetworkRequestID == "" {
			t.write(string(e.Entry.Level), e.Entry.Text)
		}
	}
}

func place(address string, line int64) string {
	if address == "" {
		return ""
	}
	return fmt.Sprintf("(%s:%d)", address, line+1)
}

// describe shows a value much as the console does.
func describe(value *runtime.RemoteObject) string {
	var text string
	switch {
	case value == nil:
		return ""
	case value.Type == "string" && json.Unmarshal(value.Value, &text) == nil:
		return text
	case value.Preview != nil && (value.Subtype == "" || value.Subtype == "array"):
		var fields []string
		for _, field := range value.Preview.Properties {
			fields = append(fields, field.Name+": "+field.Value)
		}
		return "{" + strings.Join(fields, ", ") + "}"
	}
	return cmp.Or(value.Description, string(value.Value), string(value.Type))
}

func (t *tab) forgetFetches() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id, r := range t.requests {
		r.awaited = false
		t.requests[id] = r
	}
}

func (t *tab) activity() (loading, fetching bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.requests {
		fetching = fetching || r.awaited
	}
	return t.loading, fetching
}

func (t *tab) takeProblems() (problems []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	problems, t.problems = t.problems, nil
	return problems
}

// Console returns the current page's latest messages, errors and failed requests, oldest first.
func (s *Step) Console() []string {
	t := s.tab()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.problems = nil
	return slices.Clone(t.log)
}
