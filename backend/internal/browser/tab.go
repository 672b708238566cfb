package browser

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"bottega/backend/fault"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/web"
)

var errDialog = errors.New("a dialog is open, and the page waits for it. Answer it with BrowserDialog")

// tab is one page. Its events arrive on chromedp's goroutine, and change only what mu guards.
type tab struct {
	id, url, title string
	target         *chromedp.Target
	close          func()
	access         *access

	mu      sync.Mutex
	loading bool
	dialog  *page.EventJavascriptDialogOpening
	// free ends when a dialog opens, since the page then answers nothing.
	free  context.Context
	block context.CancelFunc
	// refs and nodes map the page's nodes and their refs to each other.
	refs  map[int]string
	nodes map[string]int
	// requests are those under way.
	requests map[network.RequestID]request
	// log is the console since the page loaded, and problems its errors since the last report.
	log, problems []string
}

func newTab(info targetInfo, access *access) *tab {
	t := &tab{
		id: info.TargetID, url: info.URL, title: info.Title, access: access,
		refs: map[int]string{}, nodes: map[string]int{}, requests: map[network.RequestID]request{},
	}
	t.free, t.block = context.WithCancel(context.Background())
	return t
}

// hear must not call the browser, whose answer would queue behind it.
func (t *tab) hear(event any) {
	defer fault.Survive("an event of a tab") // one may lack a field
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := event.(type) {
	case *page.EventFrameStartedLoading:
		t.loading = t.loading || string(e.FrameID) == t.id
	case *page.EventFrameStoppedLoading:
		t.loading = t.loading && string(e.FrameID) != t.id
	case *page.EventFrameNavigated:
		if e.Frame.ParentID == "" {
			clear(t.refs)
			clear(t.nodes)
			t.log = nil
		}
	case *page.EventJavascriptDialogOpening:
		t.dialog = e
		t.block()
	case *page.EventJavascriptDialogClosed:
		t.unblock()
	case *page.EventFileChooserOpened:
		t.access.note("The page asked for a file, and this browser uploads none.")
	case *inspector.EventTargetCrashed:
		t.loading = false
		t.access.note("The page has crashed. Reload it.")
	default:
		t.hearRequest(event)
		t.hearConsole(event)
	}
}

func (t *tab) unblock() {
	t.dialog = nil
	t.free, t.block = context.WithCancel(context.Background())
}

func (t *tab) openDialog() *page.EventJavascriptDialogOpening {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.dialog
}

// call runs a command in the current tab. It gives errDialog as soon as one is open.
func (s *Step) call(method string, arguments params, result any) error {
	t := s.tab()
	t.mu.Lock()
	free := t.free
	t.mu.Unlock()
	if free.Err() != nil {
		return errDialog
	}
	ctx, cancel := context.WithCancelCause(s.ctx)
	defer cancel(nil)
	defer context.AfterFunc(free, func() { cancel(errDialog) })()
	return send(ctx, t.target.Call, method, arguments, result)
}

// evaluate gives the value of an expression of ours in the page.
func (s *Step) evaluate(expression string, value any) error {
	return s.script("Runtime.evaluate", params{"expression": expression}, value)
}

func (s *Step) script(method string, arguments params, value any) error {
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Exception struct{ Description string } }
	}
	arguments["returnByValue"], arguments["awaitPromise"], arguments["silent"] = true, true, true
	switch err := s.call(method, arguments, &reply); {
	case err != nil:
		return err
	case reply.ExceptionDetails != nil:
		return errors.New("the page threw an error:\n" + web.Quote(clip.Line(reply.ExceptionDetails.Exception.Description, maxText)))
	case value == nil || reply.Result.Value == nil:
		return nil
	}
	return json.Unmarshal(reply.Result.Value, value)
}

// Answer accepts or dismisses the dialog that is open. The text is for a prompt.
func (s *Step) Answer(accept bool, text *string) error {
	t := s.tab()
	dialog := t.openDialog()
	if dialog == nil {
		return errors.New("no dialog is open. A dialog that the page draws itself is part of the tree: click its buttons")
	}
	if text == nil {
		text = &dialog.DefaultPrompt
	}
	err := send(s.ctx, t.target.Call, "Page.handleJavaScriptDialog", params{"accept": accept, "promptText": *text}, nil)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err == nil && t.dialog == dialog {
		t.unblock()
	}
	return err
}
