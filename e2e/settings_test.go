//go:build e2e && linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func (p *project) waitForOwnFile(name string, parts ...string) {
	p.t.Helper()
	eventually(p.t, func() error {
		text, _ := os.ReadFile(filepath.Join(p.home, "bottega", name))
		return contains(name, strings.Join(strings.Fields(string(text)), " "), parts...)
	})
}

// windowOf waits for the window that shows a folder, and gives its id on the display.
func (p *project) windowOf(folder string) (id string) {
	p.t.Helper()
	eventually(p.t, func() error {
		// xdotool fails when it finds none.
		if id = strings.TrimSpace(p.run("sh", "-c", `xdotool search --onlyvisible --name "^$0 " || true`, folder)); id == "" || strings.Contains(id, "\n") {
			return fmt.Errorf("the windows of %s are %q", folder, id)
		}
		return nil
	})
	return id
}

// awaitOtherWindow waits for a window that the app has started, and ends it with the test.
func (p *project) awaitOtherWindow(folder string) {
	p.t.Helper()
	pid, err := strconv.Atoi(strings.TrimSpace(p.run("xdotool", "getwindowpid", p.windowOf(folder))))
	must(p.t, err)
	p.t.Cleanup(func() { must(p.t, syscall.Kill(-pid, syscall.SIGKILL)) })
}

func TestTheSettingsFileTheFrameAndASecondWindow(t *testing.T) {
	p := newProject(t, files{"a.txt": "", "../orchard/b.txt": "", "../meadow/c.txt": ""})
	w := p.open()
	p.setSettings("{\n// mine\n\"theme\": \"lihgt\",\n}\n")
	w.see(".settings-problems", "line 3", `not "lihgt"`)
	w.until(`document.documentElement.dataset.theme === "dark"`)
	w.click("Open the file")
	w.see(".cm-content", "// mine")
	w.screenshot("settings-fault")
	w.until(`document.activeElement.matches(".cm-content")`)
	w.press("Control+a")
	w.typeText(`{"theme": "light", "aprove": "ask"}`)
	w.press("Control+s")
	w.until(`document.documentElement.dataset.theme === "light"`)
	w.see(".settings-problems", "line 1", `did you mean "approve"`)

	w.press("Control+=", "Control+=")
	w.until(`innerWidth === 1440 / 1.25`)
	p.run("xdotool", "windowsize", p.windowOf("shop"), "1250", "800")
	p.waitForOwnFile("window.json", `"zoom": 125`, `"width": 1250`)
	// The driver's clicks miss while the view is zoomed.
	w.press("Control+Shift+g")
	w.see(".git-pane", "No repository")
	w.quit("")

	w = p.launch()
	w.until(`innerWidth === 1000`)
	w.see(".git-pane", "No repository")
	w.see(".cm-content", "aprove")
	w.until(`(({scrollWidth, clientWidth}) => scrollWidth <= clientWidth)(document.querySelector(".sidebar-tabs"))`)
	w.screenshot("zoomed")
	w.press("Control+0")
	w.until(`innerWidth === 1250`)

	// It returns only because it opens no window.
	p.run(windowBinary, p.dir)
	w.press("Control+o")
	p.answerFolderDialog(w, filepath.Join(p.dir, "../orchard"))
	p.awaitOtherWindow("orchard")
	w.drop(filepath.Join(p.dir, "../meadow"))
	p.awaitOtherWindow("meadow")
	w.see(".top-bar", "shop")
}
