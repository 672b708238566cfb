//go:build e2e && linux

// Package e2e drives the real window through WebKitWebDriver, on a display of its own, with a
// scripted model behind HTTP. `make e2e` builds what it needs and runs it.
//
// BOTTEGA_E2E_WINDOW and BOTTEGA_E2E_CLI name other binaries to test. With BOTTEGA_SCREENSHOTS
// set to a folder, screenshots go there, and so does one of each failure.
package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"bottega/internal/testkit"
)

// patience is how long a condition may take to come true on a busy machine.
const patience = 40 * time.Second

var (
	windowBinary = program("BOTTEGA_E2E_WINDOW", "../build/tools/bottega-e2e")
	cliBinary    = program("BOTTEGA_E2E_CLI", "../build/bin/bottega")
	// shared is the display of the tests that run alone.
	shared display
	// spare holds the displays of finished tests, for the next ones.
	spare = make(chan display, 64)
)

// display is an Xvfb, and the folder that holds its frame buffer.
type display struct {
	name, frameDir string
	stop           func()
}

func program(variable, usual string) string {
	path, err := filepath.Abs(cmp.Or(os.Getenv(variable), usual))
	if err != nil {
		log.Fatal(err)
	}
	return path
}

const usualSize = "1440x900"

func TestMain(m *testing.M) {
	shared = startDisplay(usualSize)
	defer shared.stop()
	m.Run()
	for len(spare) > 0 {
		(<-spare).stop()
	}
}

// displayFor lets a test run beside others. It then needs a display to itself, for the focus and the clipboard.
// Benchmarks and live tests run alone, since they keep time or install programs.
func displayFor(t testing.TB) (own display) {
	test, isTest := t.(*testing.T)
	if !isTest || strings.HasPrefix(t.Name(), "TestLive") {
		return shared
	}
	test.Parallel()
	select {
	case own = <-spare:
	default:
		own = startDisplay(usualSize)
	}
	t.Cleanup(func() { spare <- own })
	return own
}

func startDisplay(size string) display {
	dir, err := os.MkdirTemp("", "e2e-screen")
	if err != nil {
		log.Fatal(err)
	}
	// Keys do not repeat (-r), so one that a test leaves down cannot type into the tests after it.
	xvfb := exec.Command("Xvfb", "-r", "-displayfd", "1", "-screen", "0", size+"x24", "-fbdir", dir, "-nolisten", "tcp", "-noreset", "-nocursor")
	xvfb.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	out, err := xvfb.StdoutPipe()
	if err == nil {
		err = xvfb.Start()
	}
	if err != nil {
		log.Fatalf("Xvfb: %v; `make e2e` installs it", err)
	}
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		log.Fatalf("Xvfb did not start: %v", err)
	}
	return display{":" + strings.TrimSpace(number), dir, func() {
		_ = xvfb.Process.Signal(syscall.SIGTERM)
		_ = xvfb.Wait()
		_ = os.RemoveAll(dir)
	}}
}

// eventually waits until check returns nil, and fails with its last error otherwise.
func eventually(t testing.TB, check func() error) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		time.Sleep(25 * time.Millisecond)
	}
}

func contains(what, text string, parts ...string) error {
	for _, part := range parts {
		if !strings.Contains(text, part) {
			return fmt.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
	return nil
}

var must = testkit.Must
