//go:build e2e && linux

package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bottega/internal/modeltest"
)

// askInWorktree starts a chat in a new worktree, and waits until the window shows that.
func (w *window) askInWorktree(message string) {
	w.t.Helper()
	w.click("New chat")
	w.seeNo(".top-bar", "worktree")
	w.until(`document.querySelector(".branch-button")`)
	w.click("Where the agent works")
	w.clickOn("[role=menuitemradio]:nth-of-type(2)")
	w.see(".place-row", "New worktree")
	w.ask(message)
	w.see(".top-bar", "worktree")
}

// openFromTree passes over the controls in review and the chat that have the file's name too.
func (w *window) openFromTree(name string) {
	w.t.Helper()
	w.clickFound(`return [...document.querySelectorAll("[role=treeitem]")].find((e) => e.textContent.startsWith(arguments[0]))`, name)
}

func (w *window) openAgent(title string) {
	w.t.Helper()
	w.click(title)
	w.see(".chat-bar", title)
}

func TestTwoTasksRunAtOnceAndOneIsAppliedAndTheOtherPushed(t *testing.T) {
	p := newProject(t, files{"vat.txt": "20\n", "notes.txt": "old\n"})
	hold := make(chan struct{})
	p.model.Branch("Fix VAT", modeltest.Shell("echo 21 > vat.txt"), modeltest.Reply{Text: "It is 21 now.", Hold: hold})
	p.model.Branch("Export orders", modeltest.Shell("cat vat.txt > orders.csv"), modeltest.Reply{Text: "Exported.", Hold: hold})
	writeFiles(t, p.home, files{".gitconfig": "[user]\nname = Test\nemail = test@example.com\n"})
	p.commitAll("main")
	remote := filepath.Join(p.home, "remote.git")
	p.run("git", "init", "-q", "--bare", remote)
	p.run("git", "remote", "add", "origin", remote)
	p.write(files{"notes.txt": "mine\n"})
	w := p.open()

	w.askInWorktree("Fix VAT")
	w.see("[role=log]", "It is 21 now.")
	w.openFromTree("vat.txt")
	w.see(".cm-content", "21")
	w.askInWorktree("Export orders")
	w.see("[role=log]", "Exported.")
	w.see(".tree", "orders.csv")
	w.click("Agents")
	w.see("[aria-label=Working]", "Fix VAT", "Export orders")
	close(hold)
	w.see(`[aria-label="Ready for review"]`, "Fix VAT", "Export orders", "+1")
	if p.waitForFile("vat.txt", "20\n"); p.exists("orders.csv") {
		t.Error("an agent wrote in the main folder")
	}

	w.openAgent("Fix VAT")
	w.see(".top-bar", "worktree fix-vat")
	w.see(".cm-content", "21")
	w.click("Apply")
	p.waitForFile("vat.txt", "21\n")
	w.click("Review in main folder")
	w.seeNo(".top-bar", "worktree")
	w.see(".stage", "vat.txt", "21")

	w.openAgent("Export orders")
	w.click("Create branch")
	w.fill("Branch name", "orders")
	w.click("Create")
	w.see(".top-bar .branch-button", "orders")
	w.click("Show in Git")
	w.click("Publish")
	eventually(t, func() error { return contains("the remote", p.run("git", "-C", remote, "branch"), "orders") })
	if pushed := p.run("git", "-C", remote, "diff", "--name-only", "orders~", "orders"); pushed != "orders.csv\n" {
		t.Errorf("the branch changes %q", pushed)
	}
	p.waitForFile("notes.txt", "mine\n")
}

// manyFiles is a repository of 1,000 source files.
func manyFiles(b *testing.B) *project {
	content := files{"cart.js": numbered("line 1", "// cart")}
	for n := range 1000 {
		content[fmt.Sprintf("src/part%d/file%d.js", n/50, n)] = fmt.Sprintf("export const value = %d;\n", n)
	}
	p := newProject(b, content)
	p.commitAll("main")
	return p
}

// BenchmarkSwitchCheckout times a click in the Agents list until the other chat's worktree has been painted,
// each with a transcript, a terminal and an open file. The first switch after a start also loads the worktree.
func BenchmarkSwitchCheckout(b *testing.B) {
	p := manyFiles(b)
	w := p.open()
	tasks := []string{"Task one", "Task two"}
	for _, task := range tasks {
		p.model.Branch(task, modeltest.Shell("echo '// "+task+"' > top; cat top cart.js > new; mv new cart.js"), modeltest.Say(explanation(4)))
		w.askInWorktree(task)
		w.see("[role=log]", "price3")
		w.openFromTree("cart.js")
		w.see(".cm-content", task)
	}
	w.click("Agents")
	switchTo := func(task string) (elapsed float64) {
		must(b, w.eval(nil, `const [task] = arguments;
			window.elapsed = 0;
			addEventListener("click", () => {
				const began = performance.now();
				const shows = (selector) => document.querySelector(selector)?.textContent.includes(task);
				const look = () => requestAnimationFrame(shows(".cm-content") && shows("[role=log]")
					? () => setTimeout(() => (window.elapsed = performance.now() - began)) : look);
				queueMicrotask(look);
			}, {capture: true, once: true})`, task))
		w.click(task)
		must(b, w.eval(&elapsed, `return new Promise((done) => { const look = () => window.elapsed ? done(elapsed) : setTimeout(look, 200); look(); })`))
		return elapsed
	}
	var times, cpu []float64
	for b.Loop() {
		for _, task := range slices.Repeat(tasks, 3) {
			meter := w.cpuMeter()
			times, cpu = append(times, switchTo(task)), append(cpu, milliseconds(meter()))
		}
	}
	w.quit("")
	w = p.open()
	w.see(".cm-content", tasks[1])
	w.awaitPopups()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "ms/switch")
	b.ReportMetric(median(cpu), "cpu-ms/switch")
	b.ReportMetric(switchTo(tasks[0]), "ms/first-switch")
}

// BenchmarkFourAgents gives the gaps between frames while four agents, each in its worktree, run ten commands
// that change a file, with a reply at about 200 words a second before each.
func BenchmarkFourAgents(b *testing.B) {
	p := manyFiles(b)
	w := p.open()
	w.click("Agents")
	var gaps []float64
	for round := 0; b.Loop(); round++ {
		start := make(chan struct{})
		for agent := range 4 {
			task, step := fmt.Sprintf("Task %d of round %d", agent, round), modeltest.Shell("date >> cart.js")
			step.Text, step.Pace = explanation(2), 5*time.Millisecond
			first := step
			first.Hold = start
			p.model.Branch(task, slices.Concat([]modeltest.Reply{first}, slices.Repeat([]modeltest.Reply{step}, 9), []modeltest.Reply{modeltest.Say("Done.")})...)
			w.askInWorktree(task)
		}
		w.until(`document.querySelectorAll("[aria-label=Working] .agent-row").length === 4`)
		must(b, w.eval(nil, `window.gaps = new Promise((done) => {
			const gaps = [];
			let last = performance.now();
			const frame = () => {
				const now = performance.now();
				gaps.push(now - last);
				last = now;
				document.querySelector("section[aria-label=Working]") ? requestAnimationFrame(frame) : done(gaps);
			};
			requestAnimationFrame(frame);
		})`))
		close(start)
		var seen []float64
		eventually(b, func() error { return w.eval(&seen, "return window.gaps") })
		if list, _ := w.text(".agent-list"); strings.Contains(list, "Failed") {
			b.Fatal(list)
		}
		gaps = append(gaps, seen...)
	}
	slices.Sort(gaps)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(gaps), "ms/frame")
	b.ReportMetric(gaps[len(gaps)*99/100], "ms/p99-frame")
	b.ReportMetric(gaps[len(gaps)-1], "ms/slowest-frame")
}
