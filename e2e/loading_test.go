//go:build e2e && linux

package e2e

import "testing"

// A shell that inherited the pipe of a file on its way to the page would keep that file from ever arriving.
func TestThePagesFilesLoadWhileShellsStart(t *testing.T) {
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
