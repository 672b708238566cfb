//go:build e2e && linux

package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// article has a button that swaps red for blue, above many screens of text. It spins when the address names it.
func article(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, `<!doctype html><body style="margin: 0; font: 16px/1.5 sans-serif">
		<style>:target { animation: spin 1s infinite } @keyframes spin { to { rotate: 1turn } }</style>
		<button id="spinning" style="width: 200px; height: 60px; border: 0; background: red" onclick="this.style.background = this.style.background === 'red' ? 'blue' : 'red'"></button>`,
		strings.Repeat("<h2>Tides</h2><p>"+strings.Repeat("The moon pulls the sea into two bulges, and the earth turns under both. ", 12), 200))
}

// countFrames has the window note when it has drawn each frame, and when the mouse was last let go.
const countFrames = `const {drawImage} = CanvasRenderingContext2D.prototype;
	window.drawn = [];
	addEventListener("mouseup", () => (window.clicked = performance.now()), true);
	CanvasRenderingContext2D.prototype.drawImage = function (...given) {
		drawImage.apply(this, given);
		drawn.push({at: performance.now(), blue: !window.scrolling && this.getImageData(60, 30, 1, 1).data[2] > 200});
	}`

// scroll turns the wheel at each of the window's frames for three seconds, and gives the frames drawn in a second.
const scroll = `const layer = document.querySelector(".preview-layer"), {x, y} = layer.getBoundingClientRect(), began = performance.now();
	window.scrolling = true;
	return new Promise((done) => (function turn() {
		layer.dispatchEvent(new WheelEvent("wheel", {bubbles: true, deltaY: 20, clientX: x + 100, clientY: y + 100}));
		if (performance.now() - began < 3000) requestAnimationFrame(turn);
		else done(drawn.filter(({at}) => at > began).length / 3);
	})())`

// BenchmarkPreview measures in the real window, from its own mouse event to the frame on its canvas.
func BenchmarkPreview(b *testing.B) {
	site := httptest.NewServer(http.HandlerFunc(article))
	defer site.Close()
	w := newProject(b, nil).open()
	w.command("show-preview")
	w.fill("Address", site.URL+"\n")
	w.seeColour(60, 30, 0)
	must(b, w.eval(nil, countFrames))
	var clicks, rates, cpu []float64
	for n := range 18 {
		w.onPage(60, 30, pointerDown, pointerUp)
		changed := fmt.Sprintf(`drawn.find(({at, blue}) => at > clicked && blue === %v)`, n%2 == 0)
		w.until(changed)
		var elapsed float64
		must(b, w.eval(&elapsed, "return "+changed+".at - clicked"))
		clicks = append(clicks, elapsed)
	}
	for b.Loop() {
		var rate float64
		meter := w.cpuMeter()
		must(b, w.eval(&rate, scroll))
		rates, cpu = append(rates, rate), append(cpu, milliseconds(meter())/(3*rate))
	}
	w.fill("Address", site.URL+"/#spinning\n")
	must(b, w.eval(nil, "drawn.length = 0"))
	w.until("drawn.length > 20")
	w.click("Review")
	time.Sleep(2 * time.Second) // lets the window finish drawing
	meter := w.cpuMeter()
	time.Sleep(3 * time.Second)
	b.ReportMetric(milliseconds(meter())/3, "hidden-cpu-ms/s")
	b.ReportMetric(median(cpu), "cpu-ms/frame")
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(clicks), "ms/click")
	b.ReportMetric(median(rates), "frames/s")
}
