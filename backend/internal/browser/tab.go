package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/web"
)

var errDialog = errors.New("a dialog is open, and the page is waiting for it. Answer it with BrowserDialog")

// tab is one page. Its events arrive on chromedp's goroutine, and change only what mu guards.
type tab struct {
	id, url, title string
	target         *chromedp.Target
	close          func()
	browser        *Browser
	access         *access
	// life ends when it closes, or its browser does.
	life context.Context
	// reading is held while its history is read.
	reading sync.Mutex

	mu      sync.Mutex
	loading bool
	// address follows the page at once, where url waits for the next step.
	address string
	failure event.PreviewFailure
	shown   assisted
	// chooser, if set, gets the node of the field for which the page asks for a file.
	chooser chan int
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
	// errors are those that the preview counts.
	errors []string
	// refusal is the line for the failed request of the page that is about to be shown.
	refusal string
}

func newTab(info targetInfo, b *Browser) *tab {
	t := &tab{
		id: info.TargetID, url: info.URL, title: info.Title, address: info.URL, browser: b, access: b.access,
		refs: map[int]string{}, nodes: map[string]int{}, requests: map[network.RequestID]request{},
	}
	t.free, t.block = context.WithCancel(context.Background())
	return t
}

// handleEvent must not call the browser, whose answer would queue behind it.
func (t *tab) handleEvent(news any) {
	defer fault.Survive("an event of a tab") // one may lack a field
	t.mu.Lock()
	defer t.mu.Unlock()
	switch e := news.(type) {
	case *page.EventFrameStartedLoading:
		t.loading = t.loading || string(e.FrameID) == t.id
	case *page.EventFrameStoppedLoading:
		t.loading = t.loading && string(e.FrameID) != t.id
		if string(e.FrameID) == t.id {
			t.moveTo(t.address) // its history cannot be read at the moment that a page begins
		}
	case *page.EventFrameNavigated:
		if e.Frame.ParentID == "" {
			t.begin(e.Frame)
		}
	case *page.EventNavigatedWithinDocument:
		if string(e.FrameID) == t.id {
			t.moveTo(e.URL)
		}
	case *page.EventScreencastFrame:
		go t.acknowledge(e.SessionID)
		t.browser.screen.draw(t, &event.PreviewFrame{JPEG: e.Data, Width: e.Metadata.DeviceWidth, Height: e.Metadata.DeviceHeight})
		return
	case *runtime.EventBindingCalled:
		t.handleAssist(e)
		return
	case *page.EventJavascriptDialogOpening:
		t.dialog = e
		t.block()
	case *page.EventJavascriptDialogClosed:
		t.unblock()
	case *page.EventFileChooserOpened:
		select {
		case t.chooser <- int(e.BackendNodeID):
		default:
			t.access.note("The page asked for a file. BrowserUpload gives it one from the workspace.")
			t.shown.notice = "The preview cannot choose files. To upload one, open the page in your browser."
		}
	case *inspector.EventTargetCrashed:
		t.loading, t.failure = false, event.PreviewCrashed
		t.access.note("The page has crashed. Reload it.")
	default:
		t.handleRequest(news)
		t.handleConsole(news)
		return
	}
	t.browser.screen.touch()
}

// begin forgets the page that a new one replaces. A reload takes the errors that are not yet reported with it.
func (t *tab) begin(frame *cdp.Frame) {
	address := cmp.Or(frame.UnreachableURL, frame.URL+frame.URLFragment)
	clear(t.refs)
	clear(t.nodes)
	t.log, t.errors, t.failure, t.shown = nil, nil, "", assisted{installed: t.shown.installed}
	if frame.UnreachableURL == "" && address == t.address {
		t.problems = nil
	} else if frame.UnreachableURL != "" && !strings.Contains(t.refusal, ": HTTP ") {
		t.failure = event.PreviewUnreachable
	}
	if t.refusal != "" {
		t.write("request", t.refusal)
	}
	t.refusal = ""
	t.moveTo(address)
}

func (t *tab) moveTo(address string) {
	if t.address = address; t.target != nil {
		go t.readHistory()
	}
}

// edit changes what mu guards, and tells the preview.
func (t *tab) edit(change func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change()
	t.browser.screen.touch()
}

func (t *tab) currentAddress() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.address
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

// call runs a command in the current tab. It returns errDialog as soon as one is open.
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

// evaluate returns the value of an expression of ours in the page.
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
