package engine

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/web"
	"bottega/internal/modeltest"
)

const (
	// shopServer gives each visitor a number in a cookie, and tells its port in a file.
	shopServer = `import http.server, itertools, os
visitors = itertools.count(1)
class Shop(http.server.SimpleHTTPRequestHandler):
    def end_headers(self):
        if self.path == "/" and "Cookie" not in self.headers:
            self.send_header("Set-Cookie", f"visitor={next(visitors)}")
        super().end_headers()
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Shop)
open("port.new", "w").write(str(server.server_port))
os.rename("port.new", "port")
server.serve_forever()
`
	shopPage   = `<!doctype html><title>Shop</title><button>Add</button><p id="total">Empty</p><script src="shop.js"></script>`
	shopScript = "document.querySelector('button').onclick = () => {\n  totl.textContent = 'One item for ' + document.cookie;\n};\n"
)

func TestTheAgentFindsABugInTheBrowserPatchesItAndConfirmsTheFix(t *testing.T) {
	r := newRig(t, event.ApproveAuto,
		modeltest.Use("Shell", modeltest.Args{"command": "python3 server.py", "block_until_ms": 0}),
		modeltest.Shell("until test -f port; do sleep 0.05; done"))
	r.write("server.py", shopServer)
	r.write("index.html", shopPage)
	r.write("shop.js", shopScript)
	r.turn("Start the shop.")
	address := "localhost:" + r.content("port")
	// Nothing but the sandbox is dialled: on the machine's own loopback, that port may be anyone's.
	network := web.System()
	network.Lookup = func(context.Context, string) ([]netip.Addr, error) { return nil, nil }
	network.Dial = func(context.Context, string, string) (net.Conn, error) { return nil, net.ErrClosed }
	r.network.Store(&network)

	// The script reads the button's ref off the page, as a model would, while its reply is held.
	look := func() (modeltest.Reply, func(...modeltest.Reply)) {
		reply, held := modeltest.Use("BrowserSnapshot", modeltest.Args{}), make(chan struct{})
		reply.Text, reply.Hold = "Looking.", held
		return reply, func(then ...modeltest.Reply) {
			r.waitFor(func(e event.Event) bool { return e.Parent == r.chat && e.Type == event.TextDelta })
			results := r.model.Last().Results()
			ref := regexp.MustCompile(`button "Add" \[(e\d+)\]`).FindStringSubmatch(results[len(results)-1])
			if ref == nil {
				t.Fatal(results)
			}
			r.model.Branch("TRY", append([]modeltest.Reply{modeltest.Use("BrowserClick", modeltest.Args{"ref": ref[1]})}, then...)...)
			close(held)
		}
	}
	hold, clickAdd := look()
	r.model.Add(modeltest.Task("browser-use", "TRY the Add button"))
	r.model.Branch("TRY", modeltest.Use("BrowserNavigate", modeltest.Args{"url": address}), hold)
	r.send("Why does Add do nothing?")
	clickAdd(modeltest.Use("BrowserConsole", modeltest.Args{}), modeltest.Use("BrowserScreenshot", modeltest.Args{}), modeltest.Say("Line 2 of shop.js throws."))
	r.ending()
	requests := r.requestsOf("TRY")
	found := requests[len(requests)-1]
	r.expect(found.Results()[3], "ReferenceError: totl is not defined", "shop.js:2")
	r.expect(found.Body, "data:image/jpeg")
	if own, parents := found.ToolNames(), r.model.Last().ToolNames(); strings.Contains(own, "Shell") || strings.Contains(parents, "Browser") {
		t.Errorf("the subagent has %s, and its parent %s", own, parents)
	}
	items := r.items()
	r.expect(fmt.Sprint(items[len(items)-2].Tool.View.Pictures), "[data:image/jpeg")

	results := r.model.Last().Results()
	hold, clickAdd = look()
	r.model.Add(modeltest.Read("shop.js"),
		modeltest.Patch("*** Update File: shop.js", "-  totl.textContent = 'One item for ' + document.cookie;", "+  total.textContent = 'One item for ' + document.cookie;"),
		modeltest.Use("Task", modeltest.Args{"description": "Check", "prompt": "Again", "subagent_type": "browser-use", "resume": agentID(results[len(results)-1])}))
	r.model.Branch("TRY", modeltest.Use("BrowserNavigate", modeltest.Args{"url": "reload"}), hold)
	r.send("Fix it.")
	clickAdd(modeltest.Use("BrowserConsole", modeltest.Args{}), modeltest.Say("It works."))
	r.ending()
	requests = r.requestsOf("TRY")
	confirmed := requests[len(requests)-1].Results()
	r.expect(confirmed[len(confirmed)-2], "One item for visitor=1")
	r.expect(confirmed[len(confirmed)-1], "The console is empty")
}
