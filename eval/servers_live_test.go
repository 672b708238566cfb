//go:build live

package main

import (
	"crypto/rand"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bottega/backend/engine"
	"bottega/backend/event"
)

// A build of llama.cpp for any x86-64 writes about one token a second on a busy machine.
var liveLimits = limits{time: 20 * time.Minute, steps: 2}

func TestLiveServers(t *testing.T) {
	// Not t.TempDir: the model would spell out its long name, token by token.
	dir, err := os.MkdirTemp("", "")
	must(t, err)
	defer os.RemoveAll(dir)
	must(t, writeFiles(dir, map[string][]byte{"shop/note.txt": []byte("The door is green.\n")}))
	bottega, project := isolated(t).with("BOTTEGA_HOME="+filepath.Join(dir, "home")), filepath.Join(dir, "shop")
	models := openLibrary(t)
	baseURL, err := models.Start(liveModel)
	if err != nil {
		t.Fatalf("%v\n%+v", err, models.Status())
	}

	t.Run("llama-server", func(t *testing.T) {
		wantFound(t, event.LocalServer{Name: "llama.cpp", Preset: "llamacpp", BaseURL: baseURL, Models: []string{liveModel}})
		wantToolUse(t, project, bottega.with("OPENAI_BASE_URL="+baseURL, "BOTTEGA_MODEL="+liveModel))
	})
	t.Run("LiteLLM", func(t *testing.T) {
		var tried atomic.Bool
		dead := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			tried.Store(true)
			panic(http.ErrAbortHandler)
		}))
		defer dead.Close()
		key := "sk-" + rand.Text() + rand.Text()
		proxy := startLiteLLM(t, key, fmt.Sprintf(liteLLMConfig, dead.URL, liveModel, baseURL))
		wantFound(t, event.LocalServer{Name: "LiteLLM", Preset: "litellm", BaseURL: proxy, NeedsKey: true})
		wantToolUse(t, project, bottega.with("OPENAI_BASE_URL="+proxy, "OPENAI_API_KEY="+key, "BOTTEGA_MODEL=first", "BOTTEGA_CONTEXT_TOKENS=8192"))
		if !tried.Load() {
			t.Error("the dead upstream was never tried")
		}
	})

	models.Close()
	if found := discover(t, baseURL); len(found) > 0 {
		t.Errorf("llama-server still runs: %+v", found)
	}
}

// openLibrary is the product's own way to run llama-server, with the model as a file of the user's.
func openLibrary(t *testing.T) *engine.LocalModels {
	llamaDir := installLlama(t)
	file := installModel(t, llamaDir, liveRepository, liveModel)
	_, models := openHome(t, llamaDir)
	addModel(t, models, file)
	return models
}

func openHome(t *testing.T, llamaDir string) (*engine.Home, *engine.LocalModels) {
	for name, value := range map[string]string{
		"BOTTEGA_HOME": t.TempDir(), "PATH": llamaDir + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"TERM": "dumb", "SHLVL": "1", // as from a terminal, so that the user's profile is not read
		"LLAMA_ARG_CTX_SIZE": "8192", "LLAMA_ARG_N_PREDICT": "60",
	} {
		t.Setenv(name, value)
	}
	home, err := engine.FindHome()
	must(t, err)
	models := home.LocalModels()
	t.Cleanup(models.Close)
	return home, models
}

func addModel(t *testing.T, models *engine.LocalModels, file string) (folder string) {
	folder = models.Status().Folder
	must(t, os.MkdirAll(folder, 0o700))
	must(t, os.Symlink(file, filepath.Join(folder, filepath.Base(file))))
	return folder
}

func discover(t *testing.T, baseURL string) []event.LocalServer {
	t.Setenv("BOTTEGA_LOCAL_SERVERS", baseURL)
	return engine.LocalServers(t.Context())
}

func wantFound(t *testing.T, want event.LocalServer) {
	t.Helper()
	if found := discover(t, want.BaseURL); !reflect.DeepEqual(found, []event.LocalServer{want}) {
		t.Errorf("found %+v, want %+v", found, want)
	}
}

// wantToolUse tests the route and not the model: a call arrives, and its result is accepted.
func wantToolUse(t *testing.T, dir string, bottega agent) {
	t.Helper()
	turn, err := bottega.run(t.Context(), dir, `Call Read with {"path": "note.txt"}.`, liveLimits)
	must(t, err)
	t.Logf("%s:\n%s", turn.ending, turn.transcript())
	read := slices.ContainsFunc(turn.calls(), func(call event.ToolCall) bool { return call.Name == "Read" && call.Status == event.CallDone })
	// The server's output limit is so low that a wordy model's replies are all cut off.
	wordy := slices.ContainsFunc(turn.inOrder(), func(item event.Item) bool { return strings.Contains(item.Text, "unusable replies in a row") })
	if !read || !wordy && turn.ending != string(event.TurnDone) && turn.ending != errOutOfSteps.Error() {
		t.Error("want a Read that succeeds, and a reply to its result")
	}
}

const liteLLMConfig = `
model_list:
  - {model_name: first, litellm_params: {model: openai/first, api_base: %q, api_key: none}}
  - {model_name: second, litellm_params: {model: openai/%s, api_base: %q, api_key: none}}
router_settings: {num_retries: 0, timeout: 1200, fallbacks: [{first: [second]}]}
litellm_settings: {telemetry: false}
`

func startLiteLLM(t *testing.T, key, config string) (baseURL string) {
	program := filepath.Join(installPython(t, "litellm", "litellm[proxy]"), "litellm")
	dir := t.TempDir()
	must(t, writeFiles(dir, map[string][]byte{"config.yaml": []byte(config)}))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	host, port, _ := strings.Cut(listener.Addr().String(), ":")
	must(t, listener.Close())

	var log strings.Builder
	proxy := exec.Command(program, "--config", "config.yaml", "--host", host, "--port", port)
	proxy.Dir, proxy.Stdout, proxy.Stderr = dir, &log, &log
	// Nothing else, so that it finds no provider's key and fetches nothing.
	proxy.Env = []string{"HOME=" + dir, "LITELLM_MODE=PRODUCTION", "LITELLM_MASTER_KEY=" + key}
	for _, list := range []string{"MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES"} {
		proxy.Env = append(proxy.Env, "LITELLM_LOCAL_"+list+"=True")
	}
	must(t, proxy.Start())
	exited := make(chan struct{})
	go func() {
		_ = proxy.Wait() // the log says why
		close(exited)
	}()
	t.Cleanup(func() {
		_ = proxy.Process.Kill()
		<-exited
		if t.Failed() {
			t.Log(log.String())
		}
	})
	baseURL = "http://" + listener.Addr().String() + "/v1"
	for deadline := time.After(10 * time.Minute); len(discover(t, baseURL)) == 0; {
		select {
		case <-exited:
			t.Fatal("LiteLLM ended")
		case <-deadline:
			t.Fatal("LiteLLM never answered")
		case <-time.After(time.Second):
		}
	}
	return baseURL
}
