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
	display      string
	// frameDir holds the display's frame buffer.
	frameDir string
)

func program(variable, usual string) string {
	path, err := filepath.Abs(cmp.Or(os.Getenv(variable), usual))
	if err != nil {
		log.Fatal(err)
	}
	return path
}

func TestMain(m *testing.M) {
	defer startDisplay("1440x900")()
	m.Run()
}

// startDisplay gives the projects that are made before stop is called a display of this size.
func startDisplay(size string) (stop func()) {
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
	displayBefore, dirBefore := display, frameDir
	display, frameDir = ":"+strings.TrimSpace(number), dir
	return func() {
		display, frameDir = displayBefore, dirBefore
		_ = xvfb.Process.Signal(syscall.SIGTERM)
		_ = xvfb.Wait()
		_ = os.RemoveAll(dir)
	}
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
