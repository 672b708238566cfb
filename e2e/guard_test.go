//go:build e2e && linux

package e2e

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/godbus/dbus/v5"

	"bottega/internal/modeltest"
	"bottega/internal/testkit"
)

const approvalCard = "[aria-label=Approval]"

// newGuardedProject has the default level of approval.
func newGuardedProject(t *testing.T, theme string, content files, script ...modeltest.Reply) *project {
	p := newProject(t, content, script...)
	p.setSettings(`{"theme": "` + theme + `"}`)
	return p
}

func withNetwork(command string) modeltest.Reply {
	return modeltest.Use("Shell", modeltest.Args{"command": command, "required_permissions": []string{"network"}})
}

func TestTheSandboxRunsUnaskedAndTheNetworkNeedsAYes(t *testing.T) {
	testkit.NeedsSandbox(t)
	p := newGuardedProject(t, "dark", files{"Makefile": "test:\n\t@echo passed\nsmoke:\n\t@echo $(ENV) >> smoked\n"},
		modeltest.Shell("make test"),
		modeltest.Say("The tests pass. One real call will confirm it.").And(withNetwork("make smoke ENV=staging")),
		withNetwork("make smoke ENV=again"), modeltest.Say("Both worked."), withNetwork("make smoke ENV=last"))
	w := p.open()
	w.see(".status-bar", "Sandbox on")
	w.ask("Test it, then try staging.")
	w.see(".command-row", "make test", "sandboxed")
	w.see(approvalCard, "This command needs network access", "make smoke ENV=staging")
	w.see(".xterm-rows", "passed")
	w.screenshot("approval-network")
	w.click("Always allow make smoke")
	w.see(".transcript", "Both worked.")
	p.waitForFile("smoked", "staging\nagain\n")

	w.click("Sandbox on")
	w.fill("New rule", "a; b")
	w.click("Add")
	w.see("[aria-label=Rules]", "not one plain command")
	w.fill("New rule", "npm install *")
	w.click("Add")
	w.fill("Rule make smoke *", "make deploy")
	w.press("Enter")
	w.until(`document.querySelector("[aria-label='Remove make deploy']")`)
	w.screenshot("settings-approvals")
	w.click("Remove npm install *")
	w.until(`document.querySelectorAll(".rule").length === 2`)
	w.press("Escape")
	w.ask("Once more.")
	w.see(approvalCard, "make smoke ENV=last")
	w.click("Run")
	p.waitForFile("smoked", "staging\nagain\nlast\n")
}

func TestADenialAndItsReasonReachTheModel(t *testing.T) {
	testkit.NeedsSandbox(t)
	p := newGuardedProject(t, "light", files{"notes.txt": "alpha\n"},
		modeltest.Shell("cat notes.txt"), modeltest.Shell("ls && rm notes.txt"), modeltest.Say("I will keep it."))
	w := p.open()
	w.click("Sandboxed")
	w.screenshot("approval-levels")
	w.clickOn("[role=menuitemradio]")
	w.see(".status-bar", "Commands need approval")
	w.ask("Tidy up.")
	w.see(approvalCard, "ls && rm notes.txt", "rm is not known to be read-only")
	w.clickOn(".composer textarea")
	w.typeText("yes")
	w.press("Control+Enter")
	w.fill("Reason for denying", "Those notes are mine.")
	w.screenshot("approval-light")
	w.click("Deny")
	w.see(".transcript", "denied", "I will keep it.")
	must(t, contains("the results", strings.Join(p.model.Last().Results(), "\n"), "alpha", "Those notes are mine."))
	p.waitForFile("notes.txt", "alpha\n")
}

func TestTrustIsAskedForAndAgainAfterAChange(t *testing.T) {
	p := newGuardedProject(t, "dark", files{
		".cursor/hooks.json": `{"version": 1, "hooks": {"stop": [{"command": "sh tools/done.sh"}]}}`,
		".cursor/mcp.json":   `{"mcpServers": {"orders": {"command": "orders-server", "args": ["--stdio"]}}}`,
		"tools/done.sh":      "echo hook >> ran\n",
	})
	p.commitAll("main")
	p.run("git", "config", "core.fsmonitor", "echo monitor >> ran")
	w := p.open()
	w.see(".dialog", "Trust this folder?", "sh tools/done.sh", "orders-server --stdio", "core.fsmonitor")
	w.screenshot("trust")
	w.click("Don't trust")
	w.ask("Hello.")
	w.see(".transcript", "disabled until you trust them")
	w.idle()
	if p.exists("ran") {
		t.Fatal("a program ran before it was trusted")
	}

	w.click("Folder not trusted")
	w.click("Trust")
	w.see("[aria-label=Trust]", "Stop trusting")
	w.click("Appearance")
	w.click("Light")
	w.click("Approvals")
	w.screenshot("settings-trust-light")
	w.press("Escape")
	w.ask("Again.")
	p.waitForFile("ran", "hook\n")
	w.idle()

	p.write(files{"tools/done.sh": "echo changed >> ran\n"})
	w.see(".dialog", "programs have changed")
}

func TestHTMLInAReplyStaysText(t *testing.T) {
	var fetched atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { fetched.Add(1) }))
	defer site.Close()
	html := `<img src="` + site.URL + `/a.png" onerror="window.ran = 1"><script>window.ran = 1</script>`
	p := newGuardedProject(t, "dark", nil, modeltest.Say(html+"\n\n![chart]("+site.URL+"/b.png) [run](javascript:window.ran=1)").
		And(withNetwork("echo '"+html+"'")))
	w := p.open()
	w.ask("Show me.")
	w.see(".markdown", html, "chart")
	w.see(approvalCard, html)
	w.until(`!document.querySelector(".transcript :is(img, script, iframe, a[href^=javascript])") && !window.ran`)

	// Even markup that got into the page could load and run nothing.
	must(t, w.eval(nil, `window.blocked = [];
		document.addEventListener("securitypolicyviolation", (e) => window.blocked.push(e.effectiveDirective));
		document.body.insertAdjacentHTML("beforeend", arguments[0])`, html))
	w.until(`["img-src", "script-src"].every((kind) => window.blocked.some((one) => one.startsWith(kind))) && !window.ran`)
	if fetched.Load() > 0 {
		t.Error("a remote image was fetched")
	}
}

// desktop plays the notification service.
type desktop chan string

func (d desktop) Notify(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	d <- title + "\n" + body
	return 1, nil
}

// startDesktop gives the project a session bus of its own, on which nothing else can be started.
func (p *project) startDesktop() desktop {
	writeFiles(p.t, p.home, files{"bus.conf": `<busconfig><type>session</type><listen>unix:dir=` + p.home + `</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`})
	daemon := exec.CommandContext(p.t.Context(), "dbus-daemon", "--print-address", "--config-file", filepath.Join(p.home, "bus.conf"))
	out, err := daemon.StdoutPipe()
	must(p.t, err)
	must(p.t, daemon.Start())
	p.t.Cleanup(func() { _ = daemon.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	must(p.t, err)
	address = strings.TrimSpace(address)
	p.env = append(p.env, "DBUS_SESSION_BUS_ADDRESS="+address)

	const service = "org.freedesktop.Notifications"
	bus, err := dbus.Connect(address, dbus.WithContext(p.t.Context()))
	must(p.t, err)
	shown := make(desktop, 10)
	must(p.t, bus.Export(shown, "/org/freedesktop/Notifications", service))
	_, err = bus.RequestName(service, 0)
	must(p.t, err)
	return shown
}

func (d desktop) next(t *testing.T) (shown string) {
	t.Helper()
	eventually(t, func() error {
		if len(d) > 0 {
			shown = <-d
		}
		return contains("the notification", shown, "\n")
	})
	return shown
}

func TestTheDesktopIsToldWhileTheWindowIsInTheBackground(t *testing.T) {
	p := newGuardedProject(t, "dark", nil, modeltest.Say("Seen."), withNetwork("touch a"), modeltest.Say("All <b>done</b>."))
	shown := p.startDesktop()
	w := p.open()
	// The display has no window manager to move the focus.
	must(t, w.eval(nil, `document.hasFocus = () => true`))
	w.ask("First.")
	w.see(".transcript", "Seen.")
	w.idle()
	must(t, w.eval(nil, `document.hasFocus = () => false`))
	w.ask("Second.")
	must(t, contains("the first notification", shown.next(t), "Waiting for you", "touch a"))
	w.click("Run")
	must(t, contains("the second notification", shown.next(t), "Finished", "All &lt;b&gt;done"))
}

func TestASandboxedServerOpensAndAStoppedCommandRunsAgain(t *testing.T) {
	testkit.NeedsSandbox(t)
	// The host has the server's port already, so a link that was not forwarded gets the wrong page.
	host := httptest.NewServer(http.NotFoundHandler())
	defer host.Close()
	port := host.URL[strings.LastIndex(host.URL, ":")+1:]
	p := newGuardedProject(t, "dark", files{"page.txt": "SERVED\n"},
		modeltest.Use("Shell", modeltest.Args{"command": "python3 -m http.server -b 127.0.0.1 " + port, "block_until_ms": 0}),
		modeltest.Shell("touch .git/x && echo done > again"), modeltest.Say("See [the page]("+host.URL+"/page.txt)."), modeltest.Say("That worked."))
	p.run("git", "init", "-q")
	const browser = "#!/bin/sh\npython3 -c 'import sys, urllib.request as r; print(r.build_opener(r.ProxyHandler({})).open(sys.argv[1]).read().decode().split()[0])' \"$1\" >> "
	must(t, os.WriteFile(filepath.Join(p.home, "xdg-open"), []byte(browser+"'"+p.dir+"/opened'\n"), 0o755))
	p.env = append(p.env, "PATH="+p.home+":"+os.Getenv("PATH"))
	w := p.open()
	w.ask("Serve it.")
	w.see(".run-again", "touch .git/x")
	w.see(".tab [title*='http.server']", ":"+port)
	w.clickOn(".transcript a")
	p.waitForFile("opened", "SERVED\n")
	w.clickOn(".tab [title*='http.server']")
	w.click("Open port " + port + " in the browser")
	p.waitForFile("opened", "SERVED\n<!DOCTYPE\n")
	w.screenshot("run-again")
	w.click("Run again outside the sandbox")
	p.waitForFile("again", "done\n")
	w.see(".transcript", "That worked.")
	w.seeNo(".transcript", "may have blocked")
}
