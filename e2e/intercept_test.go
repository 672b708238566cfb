//go:build e2e && linux

package e2e

// intercept puts a script between the page and Go. Its request(call) may change a call before it is sent,
// and its answer(method, text) gives the answer that the page gets.
func (w *window) intercept(script string) {
	w.t.Helper()
	must(w.t, w.eval(nil, `let request = () => {}, answer = (method, text) => text;
		`+script+`;
		const methods = new Map(), {Write} = go.app.Bridge, {EventsNotify} = window.wails;
		go.app.Bridge.Write = (connection, number, text) => {
			const calls = text.split("\n").map((line) => JSON.parse(line));
			for (const call of calls) if (!call.cancel) methods.set(call.id, call.method), request(call);
			return Write(connection, number, calls.map((call) => JSON.stringify(call)).join("\n"));
		};
		window.wails.EventsNotify = (message) => {
			const {name, data} = JSON.parse(message);
			const text = name.startsWith("answer-") && atob(data[0]), method = text && methods.get(JSON.parse(text).id);
			EventsNotify(method ? JSON.stringify({name, data: [btoa(answer(method, text))]}) : message);
		}`))
}
