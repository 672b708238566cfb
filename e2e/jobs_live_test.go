//go:build e2e && linux && live

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"bottega/internal/modeltest"
)

// commitFromTheWindow stages everything, and commits it with a drafted message.
func commitFromTheWindow(p *project, w *window, subject, picture string) {
	p.model.AnswerSideCalls(modeltest.Say(subject))
	w.click("Continue to commit")
	w.editing("Commit message")
	w.fromPalette("Git: Stage all")
	w.see(".git-list", "Staged")
	w.click("Draft a message")
	w.see("[aria-label='Commit message']", subject)
	w.audit(picture)
	w.click("Commit")
	w.see(".git-row.commit", subject)
	w.see(".git-pane", "No changes.")
	w.focusIsOn(".git-pane *")
	p.waitForGit(subject, "log", "-1")
}

func TestLiveJobFixABugInAGoModule(t *testing.T) {
	p := newGuardedProject(t, "dark", payments, studyPayments, addRetries.And(modeltest.Shell("go test ./...")), modeltest.Say("The test passes."))
	p.shareGoCache()
	writeFiles(t, p.home, files{".gitconfig": gitIdentity})
	p.commitAll("main")
	w := p.open()
	w.openTerminal()
	w.typeText("go test ./...\n")
	w.see(screen, "FAIL", "the gateway is busy")
	w.see(".terminal-bar", "exit 1")
	w.audit("job-go-1-failing")

	// A look at the code first.
	w.press("F6")
	w.focusIsOn(inComposer)
	w.press("Control+p")
	w.focusIsOn("[cmdk-input]")
	w.typeText("clienttest:13:20\n")
	w.editing("pay/client_test.go")
	w.see(".status-bar", "Ln 13, Col 20")
	w.click("Turn on gopls?")
	w.click("Trust and turn on")
	w.see("[aria-label=Problems]", "No problems found")
	w.focusIsOn(".panel *")
	w.press("Control+1")
	w.focusIsOn(inEditor)
	w.press(definitionKey)
	w.editing("pay/client.go")
	w.see(".cm-activeLine", "Charge(o Order)")
	w.press("Control+Alt+-")
	w.editing("pay/client_test.go")
	w.see(".status-bar", "Ln 13, Col 20")
	w.press(definitionKey)
	w.editing("pay/client.go")

	w.click("Terminals")
	w.click("Fix in chat")
	w.focusIsOn(inComposer)
	w.typeText(retryRequest)
	w.audit("job-go-2-asking")
	w.press("Enter")
	w.see("[role=log]", "The test passes.")
	w.idle()
	must(t, contains("the command's result", p.model.Last().Results()[4], "ok", "Exit code: 0"))
	w.see(".cm-line.cm-added", "Key: o.ID")
	w.focusIsOn(inComposer)
	w.audit("job-go-3-hunks")
	w.click("Accept file")
	w.focusIsOn(inEditor)
	w.press("Control+Shift+r")
	w.see(".review", "1 file", "func retry")
	w.press("y")
	w.see(".review", "Nothing to review")
	commitFromTheWindow(p, w, "Retry a charge while the gateway is busy", "job-go-4-commit")
}

var todoApp = files{
	"package.json": `{"name": "todo", "type": "module", "scripts": {"dev": "node server.js"}}` + "\n",
	"server.js": `import { readFileSync } from "node:fs";
import { createServer } from "node:http";

createServer((request, response) => {
  response.setHeader("Content-Type", "text/html; charset=utf-8");
  response.end(readFileSync("index.html"));
}).listen(process.env.PORT, "127.0.0.1", () => console.log("Ready on port " + process.env.PORT));
`,
	"index.html": `<!doctype html>
<title>To do</title>
<body style="font: 28px sans-serif">
<h1>To do</h1>
<ul>
  <li>Water the basil</li>
  <li>Call the bakery</li>
</ul>
`,
}

func TestLiveJobAddAFeatureToARunningWebApp(t *testing.T) {
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	port, address := probe.Addr().(*net.TCPAddr).Port, "http://"+probe.Addr().String()
	must(t, probe.Close())
	const check = "Check the count on the page"
	p := newGuardedProject(t, "dark", todoApp, modeltest.Read("index.html"),
		modeltest.Say("I'll add the count under the list, and look at the page.").And(modeltest.Patch("*** Update File: index.html", "@@", " </ul>",
			`+<p id="left"></p>`, `+<script>left.textContent = document.querySelectorAll("li").length + " left"</script>`)),
		modeltest.Task("browser-use", check), modeltest.Say("The page now says how many are left."))
	p.model.Branch(check, modeltest.Use("BrowserNavigate", modeltest.Args{"url": address}),
		modeltest.Use("BrowserScreenshot", modeltest.Args{}), modeltest.Say("It says 2 left."))
	w := p.open()
	w.openTerminal()
	w.typeText(fmt.Sprintf("PORT=%d npm run dev\n", port))
	w.see(".terminal-bar", fmt.Sprintf(":%d", port))
	w.ask("Show how many things are left to do.")
	w.see(approvalCard, "127.0.0.1")
	w.audit("job-web-1-approval")
	w.press("Control+Enter")
	w.see("[role=log]", "how many are left.")
	w.idle()
	w.until(`document.querySelector(".subagent img")?.naturalWidth`)
	w.audit("job-web-2-checked")

	w.press("Control+Shift+r", "o")
	w.editing("index.html")
	w.press("Control+Alt+y")
	w.until(`!document.querySelector(".pending-bar")`)
	p.model.AnswerSideCalls(modeltest.Say("```html\n<h1>Today</h1>\n```"))
	w.goToEndOf(4)
	w.press("Control+k")
	w.editing("What to change")
	w.typeText("Call it Today\n")
	w.see(".inline-prompt", "Accept")
	w.audit("job-web-3-inline")
	w.press("Control+Enter", "Control+s")
	eventually(t, func() error {
		response, err := http.Get(address)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		page, _ := io.ReadAll(response.Body) // a short page fails below
		return contains("the served page", string(page), "<h1>Today</h1>", `id="left"`)
	})
	w.click("1 command running")
	w.focusIsOn(inTerminal)
	w.press("Control+c")
	w.seeNo(".status-bar", "running")
}

func TestLiveJobReviewAThirtyFileRefactor(t *testing.T) {
	content := files{}
	for _, area := range []string{"billing", "cart", "catalog", "orders", "shipping"} {
		for _, verb := range []string{"create", "export", "list", "remove", "search", "update"} {
			content[fmt.Sprintf("src/%s/%s.ts", area, verb)] = fmt.Sprintf(`import { getUser } from "../auth";
import { store } from "../store";

export interface Options {
  dryRun?: boolean;
  limit?: number;
  locale?: string;
}

/** Runs for the signed-in user. */
export async function %sItems(request: Request, options: Options) {
  const user = await getUser(request);
  return store.%s.%[1]s(user.id, options);
}
`, verb, area)
		}
	}
	p := newGuardedProject(t, "dark", content,
		modeltest.Use("Grep", modeltest.Args{"pattern": "getUser"}), modeltest.Shell("sed -i s/getUser/requireUser/ src/*/*.ts"),
		modeltest.Say("Renamed in 30 files."), modeltest.Say("I'll leave the catalog public."))
	writeFiles(t, p.home, files{".gitconfig": gitIdentity})
	p.commitAll("main")
	w := p.open()
	w.focusIsOn(inComposer)
	w.typeText("Rename getUser to requireUser.\n")
	w.see(".review", "30 files, 60 hunks left", "requireUser")
	w.idle()
	w.fromPalette("View: Changes")
	w.focusIsOn(".review")
	w.audit("job-review-1-start")
	w.typeText("yy")
	for range 11 {
		w.press("Shift+y")
	}
	w.see(".review", "18 files")
	w.press("c")
	w.editing("Comment")
	w.typeText("The catalog is public.\n")
	w.focusIsOn(".review")
	w.fromPalette("Review: Toggle side by side")
	w.until(`document.querySelector(".diff-pair")`)
	w.audit("job-review-2-comment")
	w.focusIsOn(".review")
	w.press("Shift+n")
	w.see(".review", "17 files")
	w.press("Control+l")
	w.focusIsOn(inComposer)
	w.press("Enter")
	w.see("[role=log]", "leave the catalog public")
	must(t, contains("the request", p.model.Last().From("user"), "The catalog is public.", "src/catalog/create.ts"))
	w.press("Control+Shift+r", "Control+Enter")
	w.see(".toasts", "Accepted 17 files")
	w.audit("job-review-3-accepted")
	commitFromTheWindow(p, w, "Rename getUser to requireUser", "job-review-4-commit")
	if changed := strings.Fields(p.run("git", "show", "--name-only", "--format=")); len(changed) != 29 {
		t.Errorf("the commit holds %d files, not the 29 that were accepted", len(changed))
	}
}
