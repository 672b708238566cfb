//go:build e2e && linux && live

// Each of these starts a window to check one narrow thing.

package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"bottega/internal/modeltest"
)

func TestLiveExportTheCalls(t *testing.T) {
	p := newProject(t, files{}, modeltest.Say("Hello."))
	w := p.open()
	w.press("Control+Shift+p")
	w.see("[role=dialog]", "Inspect")
	w.typeText("inspect\n")
	w.see(".stage", "No calls yet")
	w.ask("Hi.")
	w.see(".inspector", "Call 1 to scripted", "Price unknown")
	w.click("Export")
	var saved []string
	// The native dialog takes keys only once it has loaded, which nothing announces.
	eventually(t, func() error {
		press := exec.Command("xdotool", "search", "--onlyvisible", "--name", "^Export Model Calls$", "windowfocus", "key", "Return", "sleep", "0.5")
		press.Env = p.env
		err := press.Run()
		p.run("xdotool", "keyup", "Return") // xdotool dies with the key down if the dialog closes too quickly
		if saved, _ = filepath.Glob(filepath.Join(p.home, "bottega-trace-*.json")); len(saved) == 0 {
			return errors.Join(errors.New("nothing was exported"), err)
		}
		return nil
	})
	w.see("body", "Exported to")
	var calls []struct{ Request json.RawMessage }
	data, err := os.ReadFile(saved[0])
	must(t, err)
	if must(t, json.Unmarshal(data, &calls)); len(calls) != 1 || string(calls[0].Request) != p.model.Last().Body {
		t.Errorf("exported %s", data)
	}
}

func TestLiveARateLimitCountsDownUntilItIsStopped(t *testing.T) {
	w := newChainProject(t, `"side_model": "small"`, modeltest.Fail(400, "No."), modeltest.Fail(429, "Please try again in 10m.")).open()
	w.ask("Make the total 1.")
	w.see("[role=log]", "is rate limiting your requests")
	w.see("[role=timer]", "Retrying in 9 min")
	first, _ := w.text("[role=timer]")
	w.seeNo("[role=timer]", first)
	w.screenshot("retry-countdown")
	w.click("Stop")
	w.see("[role=log]", "Stopped.")
	w.seeNo("[role=log]", "Retrying in")
}

// A shell that inherited the pipe of a file on its way to the page would keep that file from ever arriving.
func TestLiveThePagesFilesLoadWhileShellsStart(t *testing.T) {
	w := newProject(t, files{"README.md": "# Shop\n"}).open()
	must(t, w.eval(nil, `
		const script = document.querySelector("script[type=module]").src;
		let starting = true;
		const loading = async (lane) => {
			for (let n = 0; starting; n++) await (await fetch(script + "?" + lane + n)).arrayBuffer();
		};
		const shells = async () => {
			for (let n = 0; n < 6; n++) await go.app.Bridge.Call("OpenTerminal", "[80, 24]");
			starting = false;
		};
		Promise.all([loading("a"), loading("b"), shells()]).then(() => (window.allLoaded = true));`))
	w.until("window.allLoaded")
}

func TestLiveAKilledWindowLeavesNoModelRunning(t *testing.T) {
	p := newBareProject(t, shop)
	p.installLlama()
	writeFiles(t, p.home, files{"bottega/cache/gguf/mine.gguf": "weights"})
	w := p.launch()
	w.doInRow("mine", "Start")
	p.awaitLlama(true)
	w.kill()
	p.awaitLlama(false)
}

func TestLiveRulesPage(t *testing.T) {
	p := newProject(t, files{
		"AGENTS.md": "Be brief.", "web/AGENTS.md": "No jQuery.",
		".cursor/rules/types.mdc":         "---\nglobs: *.ts, *.tsx\n---\nNo any.",
		".cursor/rules/database.mdc":      "---\ndescription: Migrations: how we write them\n---\n",
		".cursor/rules/broken.mdc":        "\n---\nalwaysApply: true\nNever closed.",
		".agents/skills/release/SKILL.md": "---\ndescription: Cut a release\n---\n",
	})
	writeFiles(t, p.home, files{".cursor/commands/audit.md": "Look for mistakes"})
	w := p.open()
	w.press("Control+,")
	w.click("Rules")
	w.see(".rules-page", "Always", "With files in web/", "With *.ts, *.tsx", "Migrations: how", "by /release", "By /audit", "yours", "Not used", "no closing ---")
	p.write(files{".cursor/rules/later.mdc": "Only when asked."})
	w.see(".rules-page", "By @later")
	w.screenshot("rules")
	p.write(files{
		".claude/settings.json":        `{"permissions": {"allow": ["Bash"], "deny": ["Bash(git push *)"]}, "hooks": {"Notification": []}}`,
		".claude/commands/git/push.md": "---\nallowed-tools: Bash\n---\nPush it.", ".claude/agents/db.md": "---\ntools: Bash(psql\n---\n",
		"web/.claude/agents/a.md": "", "web/.cursor/rules/css.mdc": "---\nglobs: *.css\n---\n",
	})
	w.see(".rules-page", "0 hooks, 1 permission rule", `the event "Notification"`, "By /git:push", "Skipped on line 2: allowed-tools", "tools cannot be enforced",
		"With *.css in web/", "only when you open web")
	must(t, w.eval(nil, `document.querySelector(".rules-page").scrollIntoView(false)`))
	w.shots("rules-skipped")
	w.click(".cursor/rules/broken.mdc, line 2")
	w.see(".text-view", "Never closed.")
}

func TestLiveAFullScreenProgram(t *testing.T) {
	editor := "vim"
	if _, err := exec.LookPath(editor); err != nil {
		editor = "vim.tiny"
	}
	p := newProject(t, files{"note.txt": "first words\n"})
	w := p.open()
	w.openTerminal()
	w.typeText(editor + " -u NONE -N note.txt\n")
	w.see(screen, "first words", "~")
	w.typeText("osecond wrong")
	w.press("Control+w") // a shortcut of the window's, which the terminal must get
	w.typeText("line")
	w.press("Escape")
	w.seeNo(screen, "INSERT")
	w.typeText(":wq\n")
	p.waitForFile("note.txt", "first words\nsecond line\n")
	w.seeNo(screen, "first words")

	w.click("Chat")
	w.clickOn(".xterm-screen")
	w.typeText("until [ $(stty size | cut -d' ' -f2) -gt 140 ]; do sleep 0.05; done; echo wide-$((1+1))\n")
	w.see(screen, "wide-2")
}
