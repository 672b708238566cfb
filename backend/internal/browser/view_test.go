package browser

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/web/webtest"
	"bottega/internal/testkit"
)

// controls has one control in each row of 40 pixels, so that a test knows where to click.
const controls = `<!doctype html><meta charset=utf-8><style>body { margin: 0; height: 9000px } body > * { display: block; box-sizing: border-box; width: 200px; height: 40px; margin: 0 }
.buy::before { content: "Now"; display: block; height: 30px }</style>
<button onclick="document.body.style.background = 'lime'">Paint</button>
<input id=field onpaste="window.pasted = event.clipboardData.getData('text/plain')">
<select id=size onchange="window.chosen = this.value"><option>S<option disabled>M<optgroup label=Big><option>L</select>
<button onclick="window.answer = prompt('Name?', 'Ada')">Ask</button>
<button onclick="navigator.clipboard.writeText('Shared')">Copy</button>
<a href="http://docs.test/page">Docs</a>
<button onclick="window.open('/page')">Popup</button>
<button>Idle</button>
<div style="height: 1000px"></div>
<div class="buy" style="background: blue; padding: 0 7px"></div>`

const signIn = `<!doctype html><style>body { margin: 0 } input, button { display: block; box-sizing: border-box; width: 200px; height: 40px }</style>
<form action=/echo><input type=password name=secret aria-label=Secret oninput="console.error('typed ' + this.value); this.setAttribute('value', this.value)">
<button type=button onclick="this.form.secret.type = 'text'">Show</button><button>Sign in</button></form>`

// react18 is what Vite serves for an element on line 3, which React is told is on line 22.
const react18 = `<!doctype html><script type=module src="/app/@vite/client"></script><body style="margin: 0"><button id=buy>Buy</button>
<script>buy.__reactFiber$a = { _debugSource: { fileName: "/shop/Cart.jsx", lineNumber: 22 } }</script>`

func previewSite(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	switch r.URL.Path {
	case "/":
		fmt.Fprint(w, controls)
	case "/app/":
		fmt.Fprint(w, react18)
	case "/app/@vite/client":
		w.Header().Set("Content-Type", "text/javascript")
	case "/app/@fs/shop/Cart.jsx":
		fmt.Fprint(w, "jsxDEV('button', {\n  lineNumber: 22,\n})\n//# sourceMappingURL=Cart.jsx.map")
	case "/app/@fs/shop/Cart.jsx.map":
		fmt.Fprint(w, `{"sources": ["Cart.jsx"], "mappings": "AAAA;EAEA"}`)
	case "/login":
		fmt.Fprint(w, signIn)
	case "/echo":
		fmt.Fprint(w, "You sent ", r.FormValue("secret"))
	case "/broken":
		fmt.Fprint(w, `<img src="/missing.png"><script>cart.add()</script>`)
	case "/page":
		fmt.Fprint(w, "Page of ", r.Host)
	default:
		http.NotFound(w, r)
	}
}

// user watches a browser as the window does. No site is allowed by a rule, and every address leads to previewSite.
type user struct {
	View
	t    *testing.T
	hide func()

	mu     sync.Mutex
	state  event.PreviewState
	frame  event.PreviewFrame
	copied string
}

// A busy machine must not pass for a hung page.
func init() { inputPatience = time.Minute }

func newUser(t *testing.T, chat string) *user {
	t.Setenv("HOME", t.TempDir())
	network := webtest.Start(t, map[string]string{"docs.test": "203.0.113.2"}, http.HandlerFunc(previewSite))
	set := NewSet(Options{
		Network: network.Network, Allowed: func(event.Site) bool { return false },
		Settings:    func() (setting.WebSettings, error) { return setting.WebSettings{}, nil },
		Environment: func(context.Context) ([]string, error) { return os.Environ(), nil },
	})
	t.Cleanup(set.Close)
	u := &user{View: set.View(chat), t: t}
	u.show()
	t.Cleanup(func() { u.hide() })
	return u
}

func (u *user) show() {
	ctx, stop := context.WithCancel(u.t.Context())
	var watching sync.WaitGroup
	u.hide = func() { stop(); watching.Wait() }
	watching.Go(func() { u.Watch(ctx) })
	watching.Go(func() {
		for update, err := u.Next(ctx, 0); err == nil; update, err = u.Next(ctx, update.Serial) {
			u.mu.Lock()
			if update.State != nil {
				u.state = *update.State
			}
			if update.Frame != nil {
				u.frame = *update.Frame
			}
			u.copied += update.Copied
			u.mu.Unlock()
		}
	})
}

func (u *user) await(what string, holds func() bool) {
	u.t.Helper()
	defer func() {
		if u.t.Failed() {
			u.t.Logf("the state is %+v", u.state)
		}
	}()
	testkit.Eventually(u.t, what, func() bool {
		u.mu.Lock()
		defer u.mu.Unlock()
		return holds()
	})
}

// until waits for an expression to be true in the page.
func (u *user) until(expression string) {
	u.t.Helper()
	testkit.Eventually(u.t, expression, func() (holds bool) {
		s, err := u.onPage(u.t.Context())
		if err != nil {
			return false
		}
		defer s.cancel(nil)
		return s.evaluate("Boolean("+expression+")", &holds) == nil && holds
	})
}

func (u *user) open(address string) {
	u.t.Helper()
	testkit.Must(u.t, u.Open(u.t.Context(), address))
	u.drawn(address)
}

// drawn waits until a page takes input, which it does from its first frame.
func (u *user) drawn(address string) {
	u.t.Helper()
	u.until(fmt.Sprintf(`location.href === %q && document.readyState === "complete" && performance.getEntriesByType("paint").length`, address))
}

func (u *user) do(inputs ...event.PreviewInput) {
	u.t.Helper()
	testkit.Must(u.t, u.Input(u.t.Context(), inputs))
}

func (u *user) click(row int) {
	u.t.Helper()
	press := event.PreviewInput{Kind: event.PreviewMousePressed, X: 20, Y: float64(40*row + 10), Button: "left", Buttons: 1, Clicks: 1}
	release := press
	release.Kind, release.Buttons = event.PreviewMouseReleased, 0
	u.do(press, release)
}

func (u *user) write(text string) {
	for _, r := range text {
		u.do(event.PreviewInput{Kind: event.PreviewKeyDown, Key: string(r), Text: string(r)})
	}
}

func decoded(data []byte) image.Image {
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return image.NewRGBA(image.Rectangle{})
	}
	return picture
}

func isLime(c color.Color) bool {
	r, g, b, _ := c.RGBA()
	return r < 0x2000 && g > 0xe000 && b < 0x2000
}

func TestTheUserWorksThePreview(t *testing.T) {
	u := newUser(t, "")
	u.Resize(event.PreviewSize{Width: 400, Height: 360, Density: 2})
	for _, part := range []func(*user){seesAndTypes, answersListsAndDialogs, picks, movesAndAllows, hides, findsTheLineInReact18, survivesAHangAndACrash} {
		u.open("http://shop.localhost/")
		part(u)
	}
	u.End()
	u.await("the end", func() bool { return u.state.Failure == event.PreviewEnded && u.state.Address == "" })
}

func seesAndTypes(u *user) {
	u.click(0)
	u.await("a green frame with two pixels for each of the page's", func() bool {
		picture := decoded(u.frame.JPEG)
		return picture.Bounds().Size() == image.Pt(800, 720) && u.frame.Width == 400 && isLime(picture.At(600, 100))
	})
	u.Resize(event.PreviewSize{Width: 390, Height: 500, Density: 2})
	u.await("a frame of the new size", func() bool { return u.frame.Width == 390 && decoded(u.frame.JPEG).Bounds().Dy() == 1000 })
	u.click(1)
	u.write("é!")
	u.do(event.PreviewInput{Kind: event.PreviewKeyDown, Key: "Backspace", KeyCode: 8}, event.PreviewInput{Kind: event.PreviewCompose, Text: "にほ"})
	u.until(`field.value === "éにほ"`)
	u.do(event.PreviewInput{Kind: event.PreviewInsert, Text: "日本"}, event.PreviewInput{Kind: event.PreviewPaste, Text: " tea"})
	u.until(`field.value === "é日本 tea" && pasted === " tea"`)
	u.do(event.PreviewInput{Kind: event.PreviewKeyDown, Key: "a", Command: "selectAll"}, event.PreviewInput{Kind: event.PreviewKeyDown, Key: "c", Command: "copy"})
	u.click(4)
	u.await("what was copied", func() bool { return u.copied == "é日本 teaShared" })
	testkit.FailsWith(u.t, u.Input(u.t.Context(), []event.PreviewInput{{Kind: event.PreviewPaste, Text: strings.Repeat("a", maxPaste+1)}}), "at most 1 MB")
}

func answersListsAndDialogs(u *user) {
	u.click(2)
	u.await("the list", func() bool {
		return u.state.List != nil && fmt.Sprint(*u.state.List) == "{{0 80 200 40} [{0 S  true} {2 L Big false}]}"
	})
	u.do(event.PreviewInput{Kind: event.PreviewChoose, Index: 2})
	u.until(`window.chosen === "L" && typeof report === "undefined"`)
	u.click(3)
	u.await("the dialog", func() bool { return u.state.List == nil && fmt.Sprint(u.state.Dialog) == "&{prompt Name? Ada}" })
	u.do(event.PreviewInput{Kind: event.PreviewAccept, Text: "Grace"})
	u.until(`window.answer === "Grace"`)
}

func picks(u *user) {
	u.do(event.PreviewInput{Kind: event.PreviewMouseWheel, X: 300, Y: 100, DeltaY: 1220})
	u.until("scrollY === 1220")
	target, err := u.Target(u.t.Context(), event.PreviewBox{X: 150, Y: 135})
	if err != nil || fmt.Sprint(target) != "{{0 100 200 40} div.buy}" {
		u.t.Errorf("the target is %v, %v", target, err)
	}
	picked, err := u.Pick(u.t.Context(), event.PreviewBox{X: 15, Y: 110})
	testkit.Must(u.t, err)
	testkit.Contains(u.t, picked.String(), "Selector: div.buy", "padding: 0px 7px", "background-color: rgb(0, 0, 255)", `HTML: <div class="buy"`)
	picture := decoded(picked.Picture)
	if r, _, b, _ := picture.At(300, 60).RGBA(); picture.Bounds().Size() != image.Pt(424, 128) || r != 0 || b != 0xffff {
		u.t.Errorf("the picture is %v, and %v inside", picture.Bounds(), picture.At(300, 60))
	}
	picked, err = u.Pick(u.t.Context(), event.PreviewBox{X: 10, Y: 60, Width: 100, Height: 70})
	if size := decoded(picked.Picture).Bounds().Size(); err != nil || picked.Tag != "body" || size != image.Pt(200, 140) {
		u.t.Errorf("a region gave %s of %v, %v", picked.Tag, size, err)
	}
	u.until("scrollTo(0, 0) ?? true") // a reload would keep the place
}

func findsTheLineInReact18(u *user) {
	u.open("http://shop.localhost/app/")
	picked, err := u.Pick(u.t.Context(), event.PreviewBox{X: 10, Y: 10})
	testkit.Must(u.t, err)
	testkit.Contains(u.t, picked.String(), "Source: /shop/Cart.jsx:3")
}

func movesAndAllows(u *user) {
	u.click(6)
	u.await("the popup", func() bool { return u.state.Popup && u.state.Address == "http://shop.localhost/page" })
	testkit.Must(u.t, u.Move(u.t.Context(), event.PreviewClosePopup))
	u.await("its opener", func() bool { return !u.state.Popup && u.state.Address == "http://shop.localhost/" })
	u.until(`document.visibilityState === "visible"`)
	u.click(5)
	u.await("the blocked site", func() bool { return slices.Equal(u.state.Blocked, []string{"http://docs.test"}) })
	testkit.Must(u.t, u.Allow(u.t.Context(), "http://docs.test"))
	u.await("the allowed site", func() bool {
		return u.state.Address == "http://docs.test/page" && u.state.Back && u.state.Blocked == nil
	})
	testkit.Must(u.t, u.Move(u.t.Context(), event.PreviewBack))
	u.await("the page before", func() bool { return u.state.Address == "http://shop.localhost/" && u.state.Forward })

	u.open("http://shop.localhost/broken")
	u.await("two errors", func() bool { return len(u.state.Errors) == 2 })
	text, _ := u.TakeErrors()
	testkit.Contains(u.t, text, "cart is not defined", "missing.png: HTTP 404")
	u.await("no errors", func() bool { return u.state.Errors == nil })
	testkit.Must(u.t, u.Open(u.t.Context(), "http://shop.localhost:81"))
	u.await("the failure", func() bool {
		return u.state.Failure == event.PreviewUnreachable && u.state.Address == "http://shop.localhost:81/"
	})
	testkit.FailsWith(u.t, u.Open(u.t.Context(), "file:///notes.txt"), "not a web address")
}

func hides(u *user) {
	u.hide()
	u.until(`document.hidden && (document.body.style.background = "lime")`)
	if now := u.screen.now(); now.frame != nil {
		u.t.Error("a hidden preview has a frame")
	}
	u.frame = event.PreviewFrame{}
	u.show()
	u.await("the page as it has become", func() bool { return isLime(decoded(u.frame.JPEG).At(600, 100)) })
}

func survivesAHangAndACrash(u *user) {
	start := func(method string, arguments params) {
		t := u.screen.now().tab
		go func() { _ = send(t.life, t.target.Call, method, arguments, nil) }() // it gets no answer
	}
	start("Runtime.evaluate", params{"expression": "console.error('Spinning'); for (;;);"})
	u.await("the loop", func() bool { return len(u.state.Errors) == 1 })
	usual := inputPatience
	inputPatience = 100 * time.Millisecond
	u.click(0)
	inputPatience = usual
	u.await("the hang", func() bool { return u.state.Failure == event.PreviewHung })
	testkit.Must(u.t, u.Move(u.t.Context(), event.PreviewReload))
	u.drawn("http://shop.localhost/")

	start("Page.crash", params{})
	u.await("the crash", func() bool { return u.state.Failure == event.PreviewCrashed })
	testkit.Must(u.t, u.Move(u.t.Context(), event.PreviewReload))
	u.drawn("http://shop.localhost/")
	u.click(0)
	u.await("frames of the new tab", func() bool { return u.state.Failure == "" && isLime(decoded(u.frame.JPEG).At(600, 100)) })
}

func TestTheUserTakesOverASubagentsBrowserAndSignsIn(t *testing.T) {
	const password = `p@ss "w0rd"&`
	u := newUser(t, "subagent")
	yes := func(context.Context, event.Site, string) error { return nil }
	step := func(action func(*Step) error) (Report, error) { return u.Do(t.Context(), yes, action) }
	_, err := step(func(s *Step) error {
		return s.Navigate(&url.URL{Scheme: "http", Host: "shop.localhost", Path: "/login"})
	})
	testkit.Must(t, err)
	u.await("the subagent's page", func() bool { return u.frame.Width == defaultWidth && !u.state.Controlled })
	testkit.FailsWith(t, u.Input(t.Context(), nil), "Take it over")

	holding, handBack := context.WithCancel(t.Context())
	defer handBack()
	go func() { _ = u.TakeOver(holding) }()
	u.await("control", func() bool { return u.state.Controlled })
	reports := make(chan Report, 1)
	go func() {
		report, _ := step(func(*Step) error { panic("the step ran on the user's page") })
		reports <- report
	}()
	u.open("http://docs.test/page")
	u.open("http://shop.localhost/login")
	u.click(0)
	u.write(password)
	u.click(1)
	u.until(`document.forms[0].secret.type === "text"`)
	if len(reports) > 0 {
		t.Fatal("the subagent did not wait")
	}
	handBack()
	report := <-reports
	if seen := fmt.Sprint(report); !report.Skipped || strings.Contains(seen, "p@s") || !strings.Contains(seen, "•••") {
		t.Errorf("the subagent got %s", seen)
	}
	if u.access.permits(event.Site{Host: "docs.test"}) {
		t.Error("the subagent has kept a site that the user opened")
	}

	report, err = step(func(s *Step) error { return s.Click(Point{20, 90}, "left", 1) })
	testkit.Must(t, err)
	testkit.Contains(t, u.Conceal(report.URL+"\n"+report.Tree), "?secret=[password]\n", `"You sent [password]"`)
	_, err = step(func(s *Step) error { _, err := s.Screenshot(false); return err })
	testkit.FailsWith(t, err, "shows a password")
}
