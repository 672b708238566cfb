//go:build e2e && linux

package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"bottega/internal/hubtest"
	"bottega/internal/modeltest"
)

// llamaStandIn takes llama-server's flags, and passes requests on to UPSTREAM.
const llamaStandIn = `#!/usr/bin/env node
const fs = require("fs"), http = require("http");
const flag = (name) => process.argv[process.argv.indexOf(name) + 1];
if (fs.readFileSync(flag("--model"), "utf8") === "broken") {
  console.error("main: loading model\nerror loading model: unknown model architecture: 'future'\nmain: exiting");
  process.exit(1);
}
http.createServer((request, response) => {
  if (request.url === "/health") return response.end("{}");
  const relay = (answer) => answer.pipe(response.writeHead(answer.statusCode));
  request.pipe(http.request(process.env.UPSTREAM + request.url, { method: request.method }, relay));
}).listen(flag("--port"), flag("--host"), () => fs.writeFileSync(process.env.HOME + "/address", flag("--host") + ":" + flag("--port")));
`

// keylessModel serves the project's scripted model as a local server would: to anyone.
func (p *project) keylessModel() string {
	target, err := url.Parse(p.model.URL)
	must(p.t, err)
	server := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.Out.URL.Scheme, r.Out.URL.Host = target.Scheme, target.Host
		r.Out.Header = http.Header{"Authorization": {"Bearer " + modeltest.Key}}
	}})
	p.t.Cleanup(server.Close)
	return server.URL
}

// installLlama puts the stand-in where only a login shell finds it.
func (p *project) installLlama() {
	writeFiles(p.t, p.home, files{"llama/llama-server": llamaStandIn, ".bashrc": "export PATH=~/llama:$PATH UPSTREAM=" + p.keylessModel()})
	must(p.t, os.Chmod(filepath.Join(p.home, "llama/llama-server"), 0o755))
}

func (p *project) awaitLlama(running bool) {
	p.t.Helper()
	eventually(p.t, func() error {
		address, err := os.ReadFile(filepath.Join(p.home, "address"))
		if err != nil {
			return err
		}
		connection, err := net.Dial("tcp", string(address))
		if err == nil && !running {
			return errors.Join(connection.Close(), errors.New("llama-server still runs"))
		} else if err == nil {
			return connection.Close()
		} else if running {
			return err
		}
		return nil
	})
}

func localRow(name string) string { return fmt.Sprintf(`.local li[aria-label=%q]`, name) }

// doInRow presses the main button of a model's row once it has this label.
func (w *window) doInRow(name, label string) {
	w.t.Helper()
	button := localRow(name) + " .button:last-child"
	w.see(button, label)
	w.clickOn(button)
}

func TestAFirstRunFindsALocalServer(t *testing.T) {
	p := newBareProject(t, shop, modeltest.Say("Hello from this computer."))
	p.env = append(p.env, "BOTTEGA_LOCAL_SERVERS=Ollama="+p.keylessModel()+"/v1,LiteLLM="+p.model.URL)
	p.setSettings(`{"theme": "light"}`)
	w := p.launch()
	w.see(".local", "Ollama", modeltest.Name, "LiteLLM", "requires an API key")
	w.screenshot("local-servers")
	w.doInRow(modeltest.Name, "Use")
	w.until(`!document.querySelector('` + localRow(modeltest.Name) + ` .button')`)
	w.quit("")

	w = p.open()
	w.ask("Hello?")
	w.see("[role=log]", "Hello from this computer.")
}

func TestDownloadRunAndStopAnOpenModel(t *testing.T) {
	const name = "Qwen3.5 4B"
	weights := bytes.Repeat([]byte("weights!"), 1_000_000)
	hub := hubtest.Start(t, "Qwen3.5-4B-Q4_K_M.gguf", weights)
	hub.Next(hubtest.HangAfter(weights[:3_000_000]))
	p := newBareProject(t, shop, modeltest.Say("Hello from llama-server."))
	p.env = append(p.env, "HF_ENDPOINT="+hub.URL)
	p.setSettings(`{"theme": "dark"}`)
	p.installLlama()
	writeFiles(t, p.home, files{"bottega/cache/gguf/mine.gguf": "broken"})

	w := p.open()
	w.press("Control+,")
	w.see(localRow(name), "2.7 GB")
	w.doInRow(name, "Download")
	w.see(localRow(name), "3 MB of 8 MB")
	w.doInRow("mine", "Start")
	w.see(localRow("mine"), "exited with code 1", "unknown model architecture")
	w.screenshot("local-download")
	w.doInRow(name, "Pause")
	w.doInRow(name, "Resume")
	w.doInRow(name, "Start")
	w.see(localRow(name), "In use")
	w.press("Escape")
	w.ask("Hello?")
	w.see("[role=log]", "Hello from llama-server.")
	must(t, contains("the downloads", fmt.Sprint(hub.Ranges()), "bytes=3000000-"))
	w.idle()
	w.quit("")
	p.awaitLlama(false)

	w = p.open()
	p.awaitLlama(true)
	w.press("Control+,")
	w.see(localRow(name), "Running", "In use")
	w.screenshot("local-running")
	w.doInRow(name, "Stop")
	p.awaitLlama(false)
	w.click("Delete the download")
	w.click("Delete")
	w.see(localRow(name), "Download")
}
