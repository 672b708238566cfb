package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/browser"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/web/webtest"
	"bottega/backend/internal/workspace"
	"bottega/internal/testkit"
)

func shop(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	switch r.URL.Path {
	case "/":
		http.ServeFile(w, r, "testdata/shop.html")
	case "/styled", "/board":
		http.ServeFile(w, r, "testdata"+r.URL.Path+".html")
	case "/frame":
		fmt.Fprint(w, `<button onclick="parent.said.textContent = 'Framed'">Inner</button>`)
	case "/popup":
		fmt.Fprint(w, `<title>Help</title><button onclick="window.close()">Close</button>`)
	case "/embeds":
		fmt.Fprint(w, `<body><script src="http://cdn.test/lib.js"></script><img src="http://intranet.test/a.png"><iframe src="http://ads.test/page"></iframe>
			<script>new WebSocket("ws://socket.test").onerror = () => document.body.append("No socket")</script>`)
	case "/lib.js":
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `document.body.append("Library ran")`)
	case "/page", "/receipt", "/100%":
		fmt.Fprint(w, "Page of ", r.Host)
	default:
		http.NotFound(w, r)
	}
}

func ruled(site event.Site) bool {
	return site == event.Site{Host: "shop.test"} || site == event.Site{Host: "intranet.test"}
}

// visitor uses the tools as a model would. The user allows all public hosts but other.test.
type visitor struct {
	t     *testing.T
	tools []tool.Tool
	// seen is all that the tools have said.
	seen   string
	images int

	mu    sync.Mutex
	asked []string
}

func (v *visitor) permit(_ context.Context, effects tool.Effects) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	site := effects.Web.Site
	if v.asked = append(v.asked, site.Host); site.Host == "other.test" || site.Reach == event.PrivateReach {
		return errors.New("the user denied this")
	}
	return nil
}

// do calls a tool. In its arguments, @Name@ stands for the latest ref of the element with that name.
func (v *visitor) do(name, arguments string, wants ...string) {
	v.t.Helper()
	arguments = regexp.MustCompile(`@[^@]+@`).ReplaceAllStringFunc(arguments, func(label string) string {
		found := regexp.MustCompile(`"`+strings.Trim(label, "@")+`" \[(e\d+)\]`).FindAllStringSubmatch(v.seen, -1)
		if found == nil {
			v.t.Fatalf("%s has not been seen in:\n%s", label, v.seen)
		}
		return found[len(found)-1][1]
	})
	var result tool.Result
	call, err := v.tools[slices.IndexFunc(v.tools, func(t tool.Tool) bool { return t.Spec.Name == tool.BrowserPrefix+name })].Prepare(arguments)
	if use := call.Effects.Web; err == nil && use != nil && !ruled(use.Site) {
		err = v.permit(v.t.Context(), call.Effects)
	}
	if err == nil {
		result, err = call.Run(tool.WithPermit(v.t.Context(), v.permit), nil)
	}
	if err != nil {
		result.Text = "Error: " + err.Error()
	}
	v.seen, v.images = v.seen+result.Text, v.images+len(result.Images)
	for _, want := range wants {
		if !strings.Contains(result.Text, want) {
			v.t.Fatalf("%s %s: %q is missing from:\n%s", name, arguments, want, result.Text)
		}
	}
	if err != nil && (len(wants) == 0 || wants[0] != "Error:") {
		v.t.Fatalf("%s %s: %v", name, arguments, err)
	}
}

func TestARealBrowser(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	network := webtest.Start(t, map[string]string{
		"shop.test": "203.0.113.1", "docs.test": "203.0.113.2", "cdn.test": "203.0.113.3",
		"other.test": "198.51.100.1", "ads.test": "198.51.100.2", "socket.test": "198.51.100.3", "intranet.test": "10.0.0.5",
	}, http.HandlerFunc(shop))
	set := browser.NewSet(browser.Options{
		Network:     network.Network,
		Allowed:     ruled,
		Settings:    func() (setting.WebSettings, error) { return setting.WebSettings{}, nil },
		Environment: func(context.Context) ([]string, error) { return os.Environ(), nil },
	})
	defer set.Close()
	files, err := workspace.Open(t.TempDir())
	testkit.Must(t, err)
	testkit.WriteFiles(t, files.Root(), map[string]string{"docs/a.json": "[1]", "large.bin": strings.Repeat("a", maxUploadSize+1)})
	v := &visitor{t: t, tools: Tools(set.Of("chat"), files)}
	for _, part := range []func(*visitor){usesAStyledPage, dragsUploadsAndInspects, fillsInAForm, handlesDialogsAndTabs, keepsToApprovedSites} {
		v.do("Navigate", `{"url": "http://shop.test"}`, "Title: Shop", `heading "Basket"`)
		part(v)
	}
	if _, dialled := network.Seen(); strings.Contains(dialled, "198.51.100.") || strings.Contains(dialled, "10.0.0.5") {
		t.Errorf("dialled %s", dialled)
	}
	if asked := strings.Join(v.asked, " "); asked != "other.test docs.test cdn.test intranet.test" || v.images != 1 {
		t.Errorf("asked about %s, and took %d pictures", asked, v.images)
	}
}

func usesAStyledPage(v *visitor) {
	v.do("Navigate", `{"url": "http://shop.test/styled"}`, `text "2"`, "Finis")
	v.do("Wait", `{"text": "Saved"}`)
	v.do("Scroll", `{"down": 200}`, "Scrolled")
	for _, click := range [][2]string{{"Near the top", "Pressed"}, {"Terms", "Agreed"}, {"Switch", "Switched"}, {"Buy", "Bought"}, {"Plus", "Turned"}, {"Tall", "Reached"}} {
		v.do("Click", `{"ref": "@`+click[0]+`@"}`, click[1])
	}
	v.do("Type", `{"ref": "@Line@", "text": "a\nb"}`, `value="a b"`)
	v.do("Type", `{"ref": "@Rich@", "text": "c\nd"}`, `value="c d"`)
	v.do("Select", `{"ref": "@Price@", "options": ["5 €"]}`, `value="5 €"`)
	v.do("Click", `{"ref": "@Sale@"}`, "Page of shop.test")
}

func dragsUploadsAndInspects(v *visitor) {
	v.do("Navigate", `{"url": "http://shop.test/board"}`)
	before := len(v.seen)
	v.do("Drag", `{"ref": "@Card@", "to": "@Done@"}`, "New or changed:", "Dropped Card", "Gone:\n- text \"Nothing yet\"", "The rest of the tree has not changed")
	v.do("Drag", `{"ref": "@Volume@", "right": 200}`, `value="100"`)
	v.do("Upload", `{"ref": "@Attach@", "paths": ["docs/a.json"]}`, "a.json,application/json,[1]")
	v.do("Upload", `{"ref": "@Attach@", "paths": ["../a.json"]}`, "Error:", "outside the workspace")
	v.do("Upload", `{"ref": "@Attach@", "paths": ["docs"]}`, "Error:", "not a file")
	v.do("Upload", `{"ref": "@Attach@", "paths": ["large.bin"]}`, "Error:", "over 10 MB")
	if strings.Contains(v.seen[before:], "cards of this week") {
		v.t.Errorf("the whole tree came again:\n%s", v.seen[before:])
	}
	v.do("Inspect", `{"ref": "@Done@"}`, "Selector: section", " by 86 at 8, ", "padding: 3px")
	v.do("Inspect", `{"selector": "#said", "styles": ["margin-top"]}`, "Styles:\n  margin-top: 16px\nHTML: <p")
	v.do("Inspect", `{"selector": "p >"}`, "Error:", "not a selector")
	if v.do("Click", `{"ref": "@Restart@"}`, "Nothing yet"); strings.Contains(v.seen, "stale is not defined") {
		v.t.Error("an error from before the reload was reported")
	}
}

func fillsInAForm(v *visitor) {
	v.do("Select", `{"ref": "@Size@", "options": ["Huge"]}`, "Error:", `"Small", "Large"`)
	v.do("Select", `{"ref": "@Size@", "options": ["Large"]}`)
	v.do("Type", `{"ref": "@Order@", "text": "x"}`, "Error:", "not a field")
	v.do("Click", `{"ref": "@Gift@"}`, "checked=true")
	v.do("Type", `{"ref": "@Name@", "text": "Zoë O'Neil 日本", "submit": true}`, "Ordered Zoë O'Neil 日本 l true")
	v.do("Click", `{"ref": "@Pay@"}`, "Error:", "disabled")
	v.do("Click", `{"ref": "@Under@"}`, "Error:", "covered by", "Banner")
	v.do("Click", `{"ref": "@Inner@"}`, "Framed")
	v.do("Hover", `{"ref": "@Tip@"}`, "Hovered")
	v.do("Click", `{"ref": "@Tip@", "double": true}`, "Twice")
	v.do("Press", `{"key": "Control+K"}`, "Shortcut")
	v.do("Press", `{"key": "Control+v"}`, "Error:", "clipboard")
	v.do("Resize", `{"width": 400, "height": 300}`, "Narrow")
	v.do("Scroll", `{}`, "Scrolled")
	v.do("Screenshot", `{}`, "400x300")
	v.do("Click", `{"ref": "@Break@"}`, "basket is not defined")
	v.do("Wait", `{"text": "Fetched", "seconds": 30}`)
	v.do("Console", `{}`, "[log] step {n: 1}", "[error] Uncaught ReferenceError: basket is not defined", "GET http://shop.test/missing: HTTP 404")
	v.do("Wait", `{"text": "Never", "seconds": 0.01}`, "Error:", "has not appeared")
}

func handlesDialogsAndTabs(v *visitor) {
	v.do("Click", `{"ref": "e1"}`, "Error:", `no ref "e1"`)
	v.do("Type", `{"ref": "@Day@", "text": "2030-01-31"}`, `value="2030-01-31"`)
	v.do("Click", `{"ref": "@Rename@"}`, `Dialog: prompt "Your name?"`)
	v.do("Click", `{"ref": "@Order@"}`, "Error:", "BrowserDialog")
	v.do("Dialog", `{"accept": true, "text": "Ada"}`, "Called Ada")
	v.do("Click", `{"ref": "@Help@"}`, `2 (current): "Help"`)
	v.do("Tabs", `{"action": "new"}`, "3 (current)")
	v.do("Tabs", `{"action": "close"}`, "2 (current)")
	v.do("Click", `{"ref": "@Close@"}`)
	v.do("Tabs", `{"action": "select", "tab": 1}`, "Title: Shop")
}

func keepsToApprovedSites(v *visitor) {
	v.do("Click", `{"ref": "@Receipt@"}`)
	v.do("Click", `{"ref": "@Away@"}`, "Title: Shop", "the user denied this")
	v.do("Click", `{"ref": "@Docs@"}`, "Page of docs.test")
	v.do("Navigate", `{"url": "back"}`, "Title: Shop")
	v.do("Navigate", `{"url": "http://shop.test/embeds"}`, "blocked", "http://ads.test, http://cdn.test, http://intranet.test", "lib.js: the user has not approved")
	v.do("Wait", `{"text": "No socket", "seconds": 30}`)
	v.do("Allow", `{"url": "http://cdn.test"}`, "It is allowed")
	v.do("Navigate", `{"url": "reload"}`, "Library ran")
	v.do("Navigate", `{"url": "http://intranet.test"}`, "Error:", "the user denied this")
	v.do("Navigate", `{"url": "file:///notes.txt"}`, "Error:", "not a web address")
	v.do("Navigate", `{"url": "http://shop.test:81"}`, "Error:", "connection refused")
	if !strings.Contains(v.seen, "A download was blocked") {
		v.t.Error("the download was not refused")
	}
}
