//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

const screen = ".xterm-rows"

func (w *window) openTerminal() {
	w.t.Helper()
	w.click("Terminal")
	w.see(screen, "shop $")
	w.until(`document.activeElement.closest(".xterm")`)
}

var buttonDown, buttonUp = object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}

// toFirstRow moves the pointer to this many pixels along the terminal's first row.
func (w *window) toFirstRow(along int) object {
	var corner struct{ X, Y float64 }
	must(w.t, w.eval(&corner, `const {x, y} = document.querySelector(".xterm-rows").getBoundingClientRect(); return {x, y}`))
	return object{"type": "pointerMove", "x": int(corner.X) + along, "y": int(corner.Y) + 8}
}

// waitUntilEnded waits for the end of the process whose id is in a file.
func (p *project) waitUntilEnded(pidFile string) {
	p.t.Helper()
	pid, err := os.ReadFile(filepath.Join(p.dir, pidFile))
	must(p.t, err)
	eventually(p.t, func() error {
		if stat, err := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/stat"); err == nil && !strings.Contains(string(stat), ") Z ") {
			return fmt.Errorf("still running: %s", stat)
		}
		return nil
	})
}

func TestFastTypingArrivesInOrder(t *testing.T) {
	p := newProject(t, nil)
	w := p.open()
	w.openTerminal()
	w.typeText("cat > typed.txt\n")
	w.see(".terminal-bar", "cat > typed.txt")
	line := strings.Repeat("the quick brown fox 0123456789 ", 2) + "\n"
	w.typeText(line)
	// One burst with no pause at all, which no driver can type.
	burst := strings.Repeat(line, 10) + "è漢🫩\n"
	must(t, w.eval(nil, `for (const data of arguments[0])
		document.activeElement.dispatchEvent(new InputEvent("input", {data, inputType: "insertText"}))`, burst))
	p.waitForFile("typed.txt", line+burst)
	w.see(screen, "è漢🫩")
}

func TestWebKitsRendererSettingStaysOutOfTheTerminal(t *testing.T) {
	const variable = "WEBKIT_DISABLE_DMABUF_RENDERER"
	p := newProject(t, nil)
	w := p.open()
	if !strings.Contains(strings.Join(family(w.process.Process.Pid).read("environ"), ""), variable+"=1") {
		t.Error("WebKit's processes do not have " + variable)
	}
	w.openTerminal()
	w.typeText("echo ${" + variable + "-unset} > value.txt\n")
	p.waitForFile("value.txt", "unset\n")
}

func TestAnsweringTheAgentsPromptStaysSecret(t *testing.T) {
	p := newProject(t, nil, modeltest.Shell(`read -rs -p "Password: " word; echo "${#word} letters"; echo "$word" > ../got`))
	w := p.open()
	w.ask("Log in.")
	w.see(".terminal-bar", "waiting for input")
	w.see(screen, "Password:")
	w.idle()
	w.click("Show terminal")
	w.until(`document.activeElement.closest(".xterm")`)
	w.typeText("hunter22\n")
	p.waitForFile("../got", "hunter22\n")
	w.see(screen, "8 letters")
	w.seeNo(".terminal-bar", "waiting")

	p.model.Add(modeltest.Say("Logged in."))
	w.ask("And now?")
	w.see("[role=log]", "Logged in.")
	if sent := p.model.Last(); strings.Contains(sent.Body, "hunter22") || !strings.Contains(sent.From("user"), "8 letters") {
		t.Errorf("the model should hear of the end, and not the password: %s", sent.From("user"))
	}
}

const server = `node -e 'require("http").createServer().listen(0, "127.0.0.1", function () {
	require("fs").writeFileSync("../pid", String(process.pid)); console.log("listening on", this.address().port) })'`

func TestStoppingABackgroundServer(t *testing.T) {
	p := newProject(t, nil, modeltest.Use("Shell", modeltest.Args{"command": server, "block_until_ms": 600_000}))
	w := p.open()
	w.ask("Serve.")
	w.see(".card .output", "listening on")
	w.click("Send to background")
	w.see("[role=log]", "background", "Done.")
	w.until(`/:\d{4,5}/.test(document.querySelector(".terminal-bar .pill")?.innerText)`)
	w.screenshot("server")
	w.click("Stop the command")
	p.waitUntilEnded("../pid")
	w.seeNo(".status-bar", "running")
	w.seeNo("[role=log]", "background")
	w.clickOn(".xterm-screen")
	w.see(".idle-note", "only while a command runs")
	w.until(`getComputedStyle(document.querySelector(".xterm-cursor")).visibility === "hidden"`)
	w.until(`document.querySelector(".xterm-rows").children.length >= 11 && document.querySelector(".terminal-bar .tab").offsetWidth < 270`)
	w.screenshot("idle")

	must(t, os.Remove(filepath.Join(p.dir, "../pid")))
	w.click("Restart")
	w.until(`/:\d{4,5}/.test(document.querySelector(".terminal-bar .pill")?.innerText)`)
	w.until(`document.querySelector(".xterm-rows").innerText.match(/^listening.on/gm)?.length === 2`)
	w.quit("Stop and quit")
	p.waitUntilEnded("../pid")
}

func TestAFailureAndASelectionGoToTheChat(t *testing.T) {
	p := newProject(t, files{"src/a.txt": numbered()})
	w := p.open()
	w.openTerminal()
	w.typeText("clear; echo src/a.txt:$((10+20)) broke; (exit 3)\n")
	w.see(".terminal-bar", "exit 3")
	w.click("Fix in chat")
	w.see("[aria-label=Message]", "exit code 3", "src/a.txt:30 broke")

	w.fill("Message", "x")
	w.clickOn(".xterm-screen")
	w.press("Control+Shift+f")
	w.fill("Find in the terminal", "broke")
	w.press("Escape")
	w.click("Add to chat")
	w.see("[aria-label=Message]", "From the terminal:\n```\nbroke\n```")

	must(t, w.act("pointer", w.toFirstRow(12), w.toFirstRow(30)))
	w.until(`document.querySelector(".xterm-cursor-pointer")`)
	must(t, w.act("pointer", buttonDown, buttonUp))
	w.see(".cm-content", "line 30")
}

func TestCopyAndPaste(t *testing.T) {
	p := newProject(t, files{"word.txt": "città\n"})
	w := p.open()
	w.openTerminal()
	w.typeText("clear; cat word.txt\n")
	w.see(screen, "città")
	must(t, w.act("pointer", w.toFirstRow(1), buttonDown, w.toFirstRow(20), w.toFirstRow(100), buttonUp))
	w.see(".terminal-view", "Add to chat")
	w.press("Control+Shift+c")
	w.typeText("echo > pasted.txt ")
	w.press("Control+Shift+v")
	w.see(screen, "pasted.txt città")
	w.press("Enter")
	p.waitForFile("pasted.txt", "città\n")
}

func TestCtrlCEndsAFlood(t *testing.T) {
	w := newProject(t, nil).open()
	w.openTerminal()
	w.typeText("yes flood-$((6*7))\n")
	w.see(screen, "flood-42\nflood-42")
	w.press("Control+c")
	w.see(".terminal-bar", "exit 130")
	w.typeText("echo calm-$((1+1))\n")
	w.see(screen, "calm-2")
}

// BenchmarkInterruptFlood times, in the page, from Ctrl-C in the middle of a flood to the prompt on screen.
func BenchmarkInterruptFlood(b *testing.B) {
	w := newProject(b, nil).open()
	w.openTerminal()
	var total float64
	for b.Loop() {
		w.typeText("seq 999999999\n")
		w.until(`/^\d{7}/.test(document.querySelector(".xterm-rows").innerText)`)
		total += w.timeUntil("keydown", "event.key === 'c'", screen, "shop", func() { w.press("Control+c") })
	}
	b.ReportMetric(total/float64(b.N), "ms/interrupt")
}
