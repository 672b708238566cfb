package writetrace

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"bottega/internal/testkit"
)

var opNames = strings.Fields("append edit overwrite truncate create chmod remove rmdir rename exchange delegate setuid")

// trace runs a script in dir, and gives its calls on what lies there.
func trace(t *testing.T, dir, script string) string {
	var mutex sync.Mutex
	var calls []string
	cmd := exec.Command("bash", "-c", script)
	cmd.Dir = dir
	testkit.Must(t, Start(cmd, func(call Call) {
		mutex.Lock()
		defer mutex.Unlock()
		if strings.HasPrefix(call.Path, dir) || call.Op == Delegate {
			words := strings.Fields(fmt.Sprint(opNames[call.Op], " ", call.From, " ", call.Path))
			calls = append(calls, strings.ReplaceAll(strings.Join(words, " "), dir+"/", ""))
		}
	}))
	testkit.Must(t, cmd.Wait())
	mutex.Lock()
	defer mutex.Unlock()
	return strings.Join(calls, ", ")
}

func TestCallsAreReportedWithTheirRealPaths(t *testing.T) {
	for script, want := range map[string]string{
		"cat a link; grep -r x .; ls -R":                "",
		"echo > b; echo >> a; : <> a":                   "overwrite b, append a, edit a",
		"echo > link; rm link":                          "overwrite a, remove link",
		"cd folder-link; echo > ../b; echo > c":         "overwrite d/b, overwrite d/e/c",
		"exec 7< d; echo > /proc/self/fd/7/b":           "overwrite d/b",
		"exec 7< a; echo > /dev/fd/7":                   "overwrite a",
		"mv a d/b; ln -s x y; chmod 600 d/b; rm -r d/e": "rename a d/b, create y, chmod d/b, rmdir d/e",
		"(setsid sh -c 'echo > b' &) | cat":             "overwrite b",
		"echo > " + strings.Repeat("./", 300) + "b":     "overwrite b",
		"ln -s loop loop; echo > loop; true":            "create loop",
		"./privileged; true":                            "setuid privileged",
	} {
		dir, _ := filepath.EvalSymlinks(t.TempDir())
		testkit.Sh(t, dir, `mkdir -p d/e; echo x > a; ln -s a link; ln -s "$PWD/d/e" folder-link; cp /bin/true privileged; chmod u+s privileged`)
		if got := trace(t, dir, script); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", script, got, want)
		}
	}
}

func TestOnlyAConnectionToAnUntracedServerIsReported(t *testing.T) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Must(t, err)
	defer server.Close()
	if got := trace(t, t.TempDir(), fmt.Sprint(": <> /dev/tcp/127.0.0.1/", server.Addr().(*net.TCPAddr).Port)); got != "delegate" {
		t.Errorf("our server: %q", got)
	}
	const own = `node -e 'const net = require("net")
		for (const at of [{host: "127.0.0.1", port: 0}, {path: "socket"}]) {
			const server = net.createServer(c => { c.end(); server.close() })
			server.listen(at, () => net.connect(at.path ? at : {...at, port: server.address().port}))
		}'`
	if got := trace(t, t.TempDir(), own); strings.Contains(got, "delegate") {
		t.Errorf("its own servers: %q", got)
	}
}

// With one core, a trapped first exec would wait for ever for the runtime that it holds up.
func TestStartingNeedsNoSecondCoreAndLeavesUsUnfiltered(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for range 20 {
		trace(t, t.TempDir(), "true")
	}
	own, _ := os.ReadFile("/proc/self/status")
	_, filters, _ := strings.Cut(string(own), "Seccomp_filters:")
	testkit.Contains(t, testkit.Sh(t, "/", "grep Seccomp_filters /proc/self/status"), "\t"+strings.Fields(filters)[0])
}
