package local

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/llm/local/hub"
	"bottega/internal/hubtest"
	"bottega/internal/testkit"
)

// mockServer plays llama-server on a real port. What the model's file says decides how it behaves.
type mockServer struct {
	alive  atomic.Int32
	latest atomic.Pointer[standInProcess]
}

type standInProcess struct {
	*mockServer
	server *http.Server
	exited chan struct{}
}

func (s *mockServer) Installed() bool { return true }

func (s *mockServer) Launch(args, _ []string, output *os.File) (Process, error) {
	value := func(flag string) string { return args[slices.Index(args, flag)+1] }
	listener, err := net.Listen("tcp", value("--host")+":"+value("--port"))
	if err != nil {
		return nil, err
	}
	behaviour, _ := os.ReadFile(value("--model"))
	fmt.Fprintf(output, "%sloading a %s model\n", strings.Repeat("an early line\n", 1000), behaviour)
	p := &standInProcess{s, &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if string(behaviour) != "good" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})}, make(chan struct{})}
	if string(behaviour) == "broken" {
		_ = listener.Close()
	}
	s.alive.Add(1)
	s.latest.Store(p)
	go func() {
		_ = p.server.Serve(listener)
		close(p.exited)
	}()
	return p, nil
}

func (p *standInProcess) Wait() int {
	<-p.exited
	return 7
}

func (p *standInProcess) End() {
	_ = p.server.Close()
	<-p.exited
	p.alive.Add(-1)
}

type fixture struct {
	*Library
	t      *testing.T
	llama  *mockServer
	source *hubtest.Hub
}

var offered = catalog[0].id

func setUp(t *testing.T) *fixture {
	f := &fixture{t: t, llama: &mockServer{}, source: hubtest.Start(t, offered+extension, []byte("good"))}
	f.open(t.TempDir())
	for name, behaviour := range map[string]string{"one": "good", "two": "good", "slow": "slow", "broken": "broken"} {
		f.must(os.WriteFile(f.path(name), []byte(behaviour), 0o600))
	}
	return f
}

func (f *fixture) open(dir string) {
	f.Library = NewLibrary(dir, hub.Hub(f.source.URL), f.llama)
	f.t.Cleanup(f.Close)
}

func (f *fixture) must(err error) {
	f.t.Helper()
	testkit.Must(f.t, err)
}

func (f *fixture) start(id string) string {
	f.t.Helper()
	baseURL, err := f.Start(id)
	f.must(err)
	return baseURL
}

func (f *fixture) await(id string, state event.LocalState, received int64) event.LocalModel {
	f.t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		models := f.Status().Models
		model := models[slices.IndexFunc(models, func(m event.LocalModel) bool { return m.ID == id })]
		if model.State == state && model.Received == received {
			return model
		}
		if time.Now().After(deadline) {
			f.t.Fatalf("never %s with %d bytes: %+v", state, received, model)
		}
	}
}

func TestADownloadPausesAndResumesInTheNextRun(t *testing.T) {
	f := setUp(t)
	f.source.Next(hubtest.HangAfter([]byte("go")))
	f.must(errors.Join(f.Download(offered), f.Download(offered)))
	if model := f.await(offered, event.LocalDownloading, 2); model.Size != 4 {
		t.Errorf("the size is not the hub's: %+v", model)
	}
	f.Pause(offered)
	if model := f.await(offered, event.LocalAbsent, 2); model.Problem != "" {
		t.Errorf("a pause is no failure: %+v", model)
	}
	f.Close()
	f.open(f.dir)
	f.must(f.Download(offered))
	f.await(offered, event.LocalReady, 0)
	if want := []string{"", "bytes=2-"}; !slices.Equal(f.source.Ranges(), want) {
		t.Errorf("asked for %q", f.source.Ranges())
	}
	f.start(offered)
	if f.Remove(offered) == nil {
		t.Error("removed a running model")
	}
	f.Stop()
	f.must(f.Remove(offered))
	f.await(offered, event.LocalAbsent, 0)
}

func TestAFailedDownloadSaysWhy(t *testing.T) {
	f := setUp(t)
	f.must(f.Download(catalog[1].id))
	if model := f.await(catalog[1].id, event.LocalAbsent, 0); !strings.Contains(model.Problem, "no longer has") {
		t.Errorf("got %+v", model)
	}
}

func TestOnlyListedModelsAreTouched(t *testing.T) {
	f := setUp(t)
	_, absent := f.Start(offered)
	_, outside := f.Start(filepath.Join("..", filepath.Base(f.dir), "one"))
	for n, err := range []error{absent, outside, f.Remove("one"), f.Download("one")} {
		if err == nil {
			t.Errorf("case %d was not refused", n)
		}
	}
	f.await("one", event.LocalReady, 0)
}

func TestTheAddressLastsAcrossModelsAndRuns(t *testing.T) {
	f := setUp(t)
	first := f.start("one")
	if again, other := f.start("one"), f.start("two"); again != first || other != first || f.llama.alive.Load() != 1 {
		t.Fatalf("%s, then %s and %s, with %d servers", first, again, other, f.llama.alive.Load())
	}
	f.await("one", event.LocalReady, 0)
	f.Close()
	if _, err := f.Start("one"); err == nil || f.llama.alive.Load() != 0 {
		t.Fatalf("after Close: %v, with %d servers", err, f.llama.alive.Load())
	}
	f.open(f.dir)
	if id, baseURL := f.LeftRunning(); id != "two" || baseURL != first || f.start(id) != first {
		t.Errorf("left running: %s at %s", id, baseURL)
	}
	f.Stop()
	if id, _ := f.LeftRunning(); id != "" {
		t.Errorf("%s would come back after it was stopped", id)
	}
	squatter, err := net.Listen("tcp", addressOf(f.recall().Port))
	f.must(err)
	defer squatter.Close()
	if f.start("one") == first {
		t.Error("used a port that was taken")
	}
}

func TestAServerThatFailsShowsItsLog(t *testing.T) {
	f := setUp(t)
	if _, err := f.Start("broken"); err == nil || !strings.Contains(err.Error(), "exited with code 7") {
		t.Errorf("got %v", err)
	}
	log := f.await("broken", event.LocalReady, 0).Log
	if !strings.HasPrefix(log, "an early line\n") || !strings.HasSuffix(log, "loading a broken model") || len(log) > logTailBytes {
		t.Errorf("the log is %q", log)
	}
	f.start("one")
	f.must(f.llama.latest.Load().server.Close())
	if model := f.await("one", event.LocalReady, 0); model.Problem == "" || model.BaseURL != "" {
		t.Errorf("after a crash: %+v", model)
	}
}

func TestAModelCanBeStoppedWhileItLoads(t *testing.T) {
	f := setUp(t)
	started := make(chan error)
	go func() {
		_, err := f.Start("slow")
		started <- err
	}()
	f.await("slow", event.LocalStarting, 0)
	f.Stop()
	if err, model := <-started, f.await("slow", event.LocalReady, 0); !errors.Is(err, errStopped) || model.Problem != "" || f.llama.alive.Load() != 0 {
		t.Errorf("got %v and %+v, with %d servers", err, model, f.llama.alive.Load())
	}
}
