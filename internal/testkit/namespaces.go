package testkit

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
)

var refusals sync.Map

// Refused returns what a program said when the system refused it a namespace, or "" if it got one.
func Refused(t testing.TB, program string, args ...string) string {
	t.Helper()
	path := Program(t, program)
	refusal, _ := refusals.LoadOrStore(path, sync.OnceValue(func() string {
		if output, err := exec.Command(path, args...).CombinedOutput(); err != nil {
			return strings.TrimSpace(string(output) + " " + err.Error())
		}
		return ""
	}))
	return refusal.(func() string)()
}

// NeedsSandbox skips a test where the system refuses bubblewrap its namespaces. It does not ask the product,
// so that a broken sandbox still fails.
func NeedsSandbox(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "linux" {
		SkipLoudly(t, Refused(t, "bwrap", "--unshare-user", "--unshare-net", "--unshare-pid", "--ro-bind", "/", "/", "--proc", "/proc", "true"))
	}
}

// SkipLoudly skips a test if there is a refusal, and adds it to the list that `make test` prints last. A live test fails instead.
func SkipLoudly(t testing.TB, refusal string) {
	t.Helper()
	if refusal == "" {
		return
	}
	if strings.Contains(t.Name(), "Live") {
		t.Fatal(refusal)
	}
	if path := os.Getenv("SKIPPED_TESTS"); path != "" {
		list, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
		Must(t, err)
		defer list.Close()
		_, err = fmt.Fprintln(list, "  "+t.Name())
		Must(t, err)
	}
	t.Skip("user namespaces are refused: " + refusal)
}
