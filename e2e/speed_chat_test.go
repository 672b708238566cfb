//go:build e2e && linux

package e2e

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"bottega/internal/modeltest"
)

// explanation is Markdown with prose, a list, a table and so many functions of code.
func explanation(functions int) string {
	var code strings.Builder
	for n := range functions {
		fmt.Fprintf(&code, "export function price%d(item: Item): string {\n  const net = item.cents * %d; // before tax\n  return `${net} cents`;\n}\n\n", n, n)
	}
	return "## Prices\n\nThe total was **rounded twice**, once in `price` and once in `total`, so a cart of many cheap items could be a cent short. " +
		"It now keeps cents as integers until the end.\n\n- `price` gives the net amount\n- `total` adds the tax *once*\n\n" +
		"| Case | Before | After |\n|---|---|---|\n| One item | 1.00 | 1.00 |\n| Three items | 2.99 | 3.00 |\n\n```ts\n" + code.String() + "```\n\n"
}

// longChat holds one real turn of five messages, and stores it again until the chat has so many.
// The model's own history stays short, as after a compaction.
func longChat(t testing.TB, messages int) *project {
	look := modeltest.Read("cart.js")
	look.Text = "I will read the cart first."
	p := newProject(t, files{"cart.js": numbered("line 1", "// cart")},
		look.Counted(900, 0, 40), modeltest.Shell("head cart.js").Counted(1500, 900, 20), modeltest.Say(explanation(4)).Counted(1700, 1500, 400))
	p.run(cliBinary, "run", "--approve", "all", "Why is the total a cent short?")
	found, _ := filepath.Glob(filepath.Join(p.home, "bottega/*/*/chats.db"))
	if len(found) != 1 {
		t.Fatalf("want one chats.db, got %q", found)
	}
	db, err := sql.Open("sqlite", found[0])
	must(t, err)
	defer db.Close()
	_, err = db.Exec(`CREATE TEMP TABLE copies AS WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n + 1 < ?) SELECT n FROM c;
		INSERT INTO turns (chat, number, checkpoint) SELECT chat, 1 + n, checkpoint FROM turns, copies;
		INSERT INTO items (chat, turn, id, json) SELECT chat, 1 + n, id + 5 * n, json_set(json, '$.id', id + 5 * n, '$.turn', 1 + n) FROM items, copies;
		INSERT INTO calls (chat, id, turn, json, runs, detail) SELECT chat, id + 10 * n, 1 + n, json, runs, detail FROM calls, copies`, messages/5)
	must(t, err)
	return p
}

func TestALongChatOpensOnItsEndAndGrowsUpwardInPlace(t *testing.T) {
	const messages = `document.querySelectorAll("[role=log] .user-message")`
	p := longChat(t, 150)
	w := p.open()
	w.until(messages + ".length === 16 && " + atEnd)

	held := make(chan struct{})
	reply := modeltest.Say(explanation(8))
	reply.Hold = held
	p.model.Add(reply)
	w.ask("More")
	w.until(`[...document.querySelectorAll("[role=log] pre")].at(-1).querySelectorAll(".tok-comment").length === 8 && ` + atEnd)
	var code string
	must(t, w.eval(&code, `getSelection().selectAllChildren([...document.querySelectorAll("[role=log] pre")].at(-1)); return String(getSelection())`))
	must(t, contains("the reply", reply.Text, "```ts\n"+strings.TrimSpace(code)+"\n\n```"))

	must(t, w.eval(nil, `document.querySelector(".transcript").dispatchEvent(new WheelEvent("wheel", {deltaY: -1}));
		document.querySelector(".transcript").scrollTop = 0;
		window.mark = `+messages+`[0];
		window.place = mark.getBoundingClientRect().top`))
	w.until(`document.querySelector(".to-end")`)
	w.click("Show earlier messages")
	w.until(messages + ".length === 31 && Math.abs(mark.getBoundingClientRect().top - place) < 2")
	w.seeNo("[role=log]", "Show earlier messages")
	close(held)
	w.idle()
	w.see("[role=log]", "price7")
	w.until("Math.abs(mark.getBoundingClientRect().top - place) < 2")
}

// BenchmarkOpenLongChat times a chat of 5,000 messages, from the key that opens it until its end has been painted.
func BenchmarkOpenLongChat(b *testing.B) {
	w := longChat(b, 5000).open()
	w.see("[role=log]", "price3")
	var times, cpu []float64
	for b.Loop() {
		w.click("New chat")
		w.click("History")
		w.see("[role=option]", "cent short")
		must(b, w.eval(nil, `window.elapsed = 0;
			addEventListener("keydown", () => {
				const began = performance.now();
				const look = () => requestAnimationFrame(document.querySelector("[role=log] .code-block")
					? () => setTimeout(() => (window.elapsed = performance.now() - began)) : look);
				look();
			}, {capture: true, once: true})`))
		meter := w.cpuMeter()
		w.press("Enter")
		var elapsed float64
		must(b, w.eval(&elapsed, `return new Promise((done) => { const look = () => window.elapsed ? done(elapsed) : setTimeout(look, 50); look(); })`))
		times, cpu = append(times, elapsed), append(cpu, milliseconds(meter()))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(times), "ms/open")
	b.ReportMetric(median(cpu), "cpu-ms/open")
}

// BenchmarkStreamReply gives the gaps between frames while a chat of 5,000 messages gets replies
// of 30 KB, each with a block of 600 lines of code, at about 1,000 words a second.
func BenchmarkStreamReply(b *testing.B) {
	p := longChat(b, 5000)
	w := p.open()
	w.until(`document.querySelector("[role=log] .tok-keyword")`)
	reply := modeltest.Say(strings.Repeat(explanation(4), 10) + explanation(120) + strings.Repeat(explanation(4), 10))
	reply.Pace = time.Millisecond
	var gaps, cpu []float64
	for b.Loop() {
		p.model.Add(reply)
		w.fill("Message", "More")
		meter := w.cpuMeter()
		must(b, w.eval(nil, `window.gaps = new Promise((done) => {
			const log = document.querySelector("[role=log]"), gaps = [];
			let last = performance.now();
			const frame = () => {
				const now = performance.now(), busy = log.getAttribute("aria-busy") === "true";
				if (busy || gaps.length) gaps.push(now - last);
				last = now;
				busy || !gaps.length ? requestAnimationFrame(frame) : done(gaps);
			};
			frame();
		})`))
		w.press("Enter")
		var seen []float64
		eventually(b, func() error { return w.eval(&seen, "return window.gaps") })
		gaps, cpu = append(gaps, seen...), append(cpu, milliseconds(meter())/float64(len(seen)))
		w.until(atEnd)
	}
	slices.Sort(gaps)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(gaps), "ms/frame")
	b.ReportMetric(gaps[len(gaps)*99/100], "ms/p99-frame")
	b.ReportMetric(gaps[len(gaps)-1], "ms/slowest-frame")
	b.ReportMetric(median(cpu), "cpu-ms/frame")
}

const atEnd = `((e) => e.scrollHeight - e.scrollTop - e.clientHeight < 2)(document.querySelector(".transcript"))`
