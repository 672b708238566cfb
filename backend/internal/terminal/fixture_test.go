package terminal

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/workspace"
	"bottega/internal/testkit"
)

// patience is how long a test waits for something that should take an instant.
const patience = 30 * time.Second

// roleVariable makes the test binary play a program that the tests need.
const roleVariable = "TERMINAL_TEST_ROLE"

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// serve listens on a port and, as development servers do, for keys.
func serve() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	fmt.Println("port", listener.Addr().(*net.TCPAddr).Port)
	go func() { _, _ = fmt.Scanln() }()
	_, err = listener.Accept()
	check(err)
	os.Exit(0)
}

func self() string {
	path, err := os.Executable()
	check(err)
	return path
}

// fixture is a set in a scratch workspace, with one chat.
type fixture struct {
	testing.TB
	*Set
	chat *Session
	root string
}

func newFixture(t testing.TB, adjust ...func(*Options)) *fixture {
	root, err := workspace.Real(t.TempDir())
	check(err)
	options := Options{Dir: filepath.Join(t.TempDir(), "it's terminals"), Root: filepath.Join(root, "my prøject")}
	check(os.MkdirAll(filepath.Join(options.Root, "sub"), 0o755))
	for _, change := range adjust {
		change(&options)
	}
	set := NewSet(options)
	t.Cleanup(set.Close)
	return &fixture{TB: t, Set: set, chat: set.Session("chat"), root: options.Root}
}

func (f *fixture) must(err error) {
	f.Helper()
	testkit.Must(f.TB, err)
}

func (f *fixture) start(command string) *Job {
	f.Helper()
	job, err := f.chat.Start(f.Context(), Command{Text: command})
	f.must(err)
	return job
}

func (f *fixture) await(job *Job, signal <-chan struct{}) Progress {
	f.Helper()
	select {
	case <-signal:
	case <-time.After(patience):
		f.Fatalf("gave up waiting: %+v", job.Progress())
	}
	return job.Progress()
}

func (f *fixture) run(command string) Progress {
	f.Helper()
	job := f.start(command)
	return f.await(job, job.Done())
}

func (f *fixture) expect(command, output string, code int) Progress {
	f.Helper()
	got := f.run(command)
	if got.Output != output || *got.Terminal.ExitCode != code {
		f.Errorf("%.200s\ngave %q with code %d, want %q with code %d", command, got.Output, *got.Terminal.ExitCode, output, code)
	}
	return got
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			for _, info := range f.List() {
				f.Logf("%.3000s", f.text(info.ID))
			}
			f.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (f *fixture) path(id string) string { return filepath.Join(f.options.Dir, id+".txt") }

func (f *fixture) text(id string) string {
	data, _ := os.ReadFile(f.path(id))
	return string(data)
}

func (f *fixture) awaitText(id, text string) {
	f.Helper()
	f.eventually(strconv.Quote(text), func() bool { return strings.Contains(f.text(id), text) })
}

func (f *fixture) info(id string) event.Terminal {
	f.Helper()
	tab, err := f.find(id)
	f.must(err)
	return tab.base().describe()
}

func (f *fixture) awaitState(id string, state event.TerminalState) {
	f.Helper()
	f.eventually(string(state), func() bool { return f.info(id).State == state })
}

func (f *fixture) exists(name string) bool {
	_, err := os.Stat(filepath.Join(f.root, name))
	return err == nil
}

func idOf(job *Job) string { return job.Progress().Terminal.ID }
