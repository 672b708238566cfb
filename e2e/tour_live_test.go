//go:build e2e && linux && live

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

// stop is one part of the tour. It opens its project with open, and calls look at each view.
type stop func(t *testing.T, open func(*project, ...string) *window, look func(view string))

// TestLiveTour audits every view, in the smallest window and a large one.
func TestLiveTour(t *testing.T) {
	for _, size := range [][2]int{{860, 560}, {2560, 1440}} {
		for name, visit := range map[string]stop{"empty": tourEmpty, "filled": tourFilled, "failing": tourFailing, "overfull": tourOverfull} {
			t.Run(fmt.Sprintf("%d/%s", size[0], name), func(t *testing.T) {
				usual := shared
				shared = startDisplay(fmt.Sprintf("%dx%d", size[0], size[1]))
				t.Cleanup(func() {
					shared.stop()
					shared = usual
				})
				var w *window
				open := func(p *project, args ...string) *window {
					writeFiles(t, p.home, files{"bottega/window.json": fmt.Sprintf(`{"version": 1, "width": %d, "height": %d}`, size[0], size[1])})
					w = p.launch(args...)
					w.until(fmt.Sprintf(`innerWidth === %d && document.querySelector(".composer, .welcome")`, size[0]))
					p.parkPointer()
					return w
				}
				visit(t, open, func(view string) { w.audit(fmt.Sprintf("tour-%d-%s-%s", size[0], name, view)) })
			})
		}
	}
}

// shareGoCache spares the project's commands from compiling the standard library.
func (p *project) shareGoCache() {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(p.t, err)
	p.env = append(p.env, "GOCACHE="+strings.TrimSpace(string(cache)))
}

// parkPointer puts the display's own pointer, which the driver does not move, where it raises no tooltip.
func (p *project) parkPointer() { p.run("xdotool", "mousemove", "700", "8") }

// showProblems breaks the module of newPayments, and lists what gopls says of it.
func showProblems(p *project, w *window) {
	p.write(files{"main.go": strings.NewReplacer("Cents: 4200", `Cents: "42.00"`, "NewClient(nil)", "NewClient()").Replace(payments["main.go"])})
	w.click("Files")
	w.editFile("main.go")
	w.command("show-problems")
	w.click("Trust and turn on")
	w.see(".places", "not enough arguments", "42.00")
	w.see(".cm-lintRange-error", "42.00")
}

func tourEmpty(t *testing.T, open func(*project, ...string) *window, look func(string)) {
	p := newBareProject(t, nil)
	p.setSettings(`{"theme": "dark"}`)
	w := open(p)
	look("welcome")
	w.click("Open Folder")
	p.answerFolderDialog(w, p.dir)
	w.see(".review", "Nothing to review")
	look("files")
	w.click("Changes")
	w.command("show-problems")
	w.command("show-inspector")
	w.see("[aria-label=Problems]", "Problems")
	look("changes")
	w.click("Terminals")
	w.click("Search")
	w.see("[aria-label=Terminals]", "No terminal")
	look("search")
	w.click("Git")
	w.see(".git-pane", "No repository")
	w.command("history")
	w.see("[role=dialog]", "no chats")
	look("git")
	w.press("Escape")
	showSettings(w, look)
}

func tourFilled(t *testing.T, open func(*project, ...string) *window, look func(string)) {
	p := newPayments(t, "git status --short")
	w := open(p, p.dir)
	showMainViews(w, look)
	showProblems(p, w)
	w.command("replace")
	w.editing("Find")
	w.typeText("client")
	look("problems")
	w.editFile("README.md")
	w.click("Preview")
	w.see(".markdown-page", "Talks to the gateway")
	w.fill("Message", "@c")
	w.see(".suggestions", "client.go")
	look("preview")
	w.press("Escape")
	for view, opener := range map[string]string{"modes": ".mode-menu", "context": ".context-meter", "branches": ".branch-button"} {
		w.clickOn(opener)
		w.until(`document.querySelector(".menu, .dialog [cmdk-item]")`)
		look(view)
		w.press("Escape")
		w.until(`!document.querySelector(".menu, .dialog")`)
	}
	w.click("Restore to here")
	w.see("[role=dialog]", "client.go")
	look("restore")
}

func tourFailing(t *testing.T, open func(*project, ...string) *window, look func(string)) {
	hold := make(chan struct{})
	options := []modeltest.Args{{"id": "a", "label": "Look for the build script"}, {"id": "b", "label": "Write a new one"}}
	p := newProject(t, files{"logo.png": "not a picture", "a.txt": "one\n", ".cursor/rules/broken.mdc": "---\nalwaysApply: true\nNever closed."},
		modeltest.Reply{Text: "Looking into", Hold: hold}.And(modeltest.Read("missing.go")).And(modeltest.Shell("./build.sh")).
			And(modeltest.Patch("*** Update File: a.txt", "-two", "+three")),
		modeltest.Use("AskQuestion", modeltest.Args{"questions": []modeltest.Args{{"id": "next", "prompt": "What next?", "options": options}}}),
		modeltest.Fail(400, "This model is being retired"))
	p.setSettings(`{"theme": "dark", "approve": "all", "aprove": "ask", "mcp_servers": {"orders": {"command": "orders-server"}}}`)
	p.commitAll("main")
	must(t, os.WriteFile(filepath.Join(p.dir, ".git/hooks/pre-commit"), []byte("#!/bin/sh\necho 'a.txt:1: missing full stop'; exit 1\n"), 0o755))
	p.write(files{"a.txt": "one more\n"})
	p.run("git", "add", "-A")
	writeFiles(t, p.home, files{".gitconfig": gitIdentity})
	w := open(p, p.dir)
	w.ask("Build it.")
	w.see("[role=log]", "Looking into", "Working")
	w.ask("And be quick.")
	w.see(".queue", "be quick")
	look("loading")
	close(hold)
	w.see(".question", "What next?")
	w.editFile("a.txt")
	w.typeText("mine ")
	w.unsavedTabs(1)
	p.replace("a.txt", "theirs\n")
	w.see(".file-notice", "changed on disk")
	w.command("search-text")
	w.editing("Search the workspace")
	w.typeText("(")
	w.press("Alt+r")
	w.see(".search-notes", "missing closing )")
	look("conflict")
	w.click("Skip")
	w.see("[role=log]", "being retired")
	w.until(atEnd)
	w.click("Files")
	w.click("logo.png")
	w.click("Git")
	w.fill("Commit message", "Say more")
	w.click("Commit")
	w.click("Commit without saving")
	w.see(".git-failure", "Git could not commit")
	w.command("toggle-preview")
	w.see(".toasts", "Markdown")
	look("commit")
	w.click("Dismiss")
	showSettings(w, func(view string) {
		if strings.HasSuffix(view, "mcp") || strings.HasSuffix(view, "rules") {
			look(view)
		}
	})
	must(t, os.Rename(p.dir, p.dir+"-moved"))
	w.ask("Still there?")
	w.see(".folder-problem", "put it back")
	look("vanished")
}

func tourOverfull(t *testing.T, open func(*project, ...string) *window, look func(string)) {
	long := strings.Repeat("ExtraordinarilyLong", 6)
	words := strings.Repeat("and then a good many more words ", 12)
	content := files{}
	path := func(n int) string { return fmt.Sprintf("packages/%s/%s%03d.ts", long, long, n) }
	for n := range 120 {
		content[path(n)] = "export const name = 1;\n"
	}
	content[".cursor/rules/"+long+".mdc"] = "---\ndescription: " + words + "\n---\n"
	p := newBareProject(t, content,
		modeltest.Say("# "+long+"\n\n`"+long+"` https://example.com/"+long+"\n\n|"+long+"|"+long+"|\n|-|-|\n|a|b|\n\n```1:1:"+path(0)+"\n"+words+"\n```").
			And(modeltest.Read(path(0))).And(modeltest.Patch("*** Update File: "+path(0), "-export const name = 1;", "+export const other = 1;")).
			And(modeltest.Shell("sed -i 's/= 1/= \""+long+" "+words+"\"/' packages/*/*.ts")),
		withNetwork(long+" "+words))
	p.model.AnswerSideCalls(modeltest.Say(long))
	p.env = append(p.env, "OPENAI_API_KEY="+modeltest.Key)
	p.setSettings(fmt.Sprintf(`{"theme": "dark", "base_url": %q, "model": %q, "mcp_servers": {%q: {"command": %[3]q}}}`, p.model.URL, long, long[:60]))
	p.commitAll("feature/" + long)
	w := open(p, p.dir)
	paste := func(text string) {
		w.click("Message")
		must(t, w.eval(nil, `document.execCommand("insertText", false, arguments[0])`, text))
	}
	paste(long + " " + words + "\n```\n" + long + "\n```")
	w.click("Send")
	w.see(approvalCard, long)
	w.see(".review", "120 files", long)
	w.click("Changes")
	look("review")
	for range 6 {
		w.command("new-terminal")
	}
	w.until(`document.querySelectorAll(".terminal-bar .tab").length === 7`)
	w.click("Files")
	for n := range 8 {
		w.command("go-to-file")
		w.until(`document.activeElement.matches("[cmdk-input]")`)
		w.typeText(fmt.Sprintf("g%03d.ts\n", n))
		w.editing(path(n))
	}
	paste(strings.Repeat(words+"\n", 10))
	look("tabs")
	w.command("search-text")
	w.editing("Search the workspace")
	w.typeText("many")
	w.see(".search-pane[aria-busy=false]", "121 files")
	w.command("show-inspector")
	w.see(".inspector", "calls")
	look("search")
	w.click("Git")
	w.command("git-show-unstaged")
	w.see("[aria-label='Git diff']", long)
	look("git")
	for id, shown := range map[string]string{"go-to-file": long, "history": "Extraordinarily", "git-branches": long} {
		w.command(id)
		w.see("[cmdk-item]", shown)
		look(id)
		w.press("Escape")
	}
	showSettings(w, func(view string) {
		if strings.HasSuffix(view, "mcp") || strings.HasSuffix(view, "rules") || strings.HasSuffix(view, "models") {
			look(view)
		}
	})
}
