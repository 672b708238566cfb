//go:build e2e && linux

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

type object = map[string]any

// driver is a WebKitWebDriver process with one session.
type driver struct {
	address string
	process *exec.Cmd
}

func startDriver(t testing.TB, env, args []string) *driver {
	t.Helper()
	port := freePort(t)
	d := &driver{address: fmt.Sprintf("http://127.0.0.1:%d", port), process: exec.Command("WebKitWebDriver", fmt.Sprintf("--port=%d", port))}
	output, err := os.Create(filepath.Join(t.TempDir(), "window.log"))
	must(t, err)
	d.process.Env, d.process.Stdout, d.process.Stderr = env, output, output
	d.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, d.process.Start())
	t.Cleanup(func() {
		d.kill()
		_ = output.Close()
		logged, _ := os.ReadFile(output.Name())
		if bytes.Contains(logged, []byte("WARNING: DATA RACE")) {
			t.Error("the window has a data race")
		}
		if t.Failed() {
			t.Logf("the window printed:\n%s", logged)
		}
	})
	eventually(t, func() error { return d.call(http.MethodGet, "/status", nil, nil) })

	var session struct{ SessionID string }
	browser := object{"binary": windowBinary, "args": append([]string{"--"}, args...)}
	err = d.post("/session", object{"capabilities": object{"alwaysMatch": object{"webkitgtk:browserOptions": browser}}}, &session)
	// The driver chooses the window's port itself, and another test may take it before the window has started.
	if logged, _ := os.ReadFile(output.Name()); err != nil && bytes.Contains(logged, []byte("Address already in use")) {
		d.kill()
		return startDriver(t, env, args)
	}
	must(t, err)
	d.address += "/session/" + session.SessionID
	return d
}

var portsGiven atomic.Int32

// freePort stays below the ports that the system hands out, so that it is still free when it is used.
func freePort(t testing.TB) (port int) {
	eventually(t, func() error {
		port = 10000 + (os.Getpid()*100+int(portsGiven.Add(1)))%20000
		probe, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		if err != nil {
			return err
		}
		return probe.Close()
	})
	return port
}

// kill ends the driver and the window, which share a process group, and waits until they are gone.
func (d *driver) kill() {
	if d.process.ProcessState == nil {
		_ = syscall.Kill(-d.process.Process.Pid, syscall.SIGKILL)
		_ = d.process.Wait()
		// The window holds its folder until its last thread has ended, and the next one would hand over to it.
		for deadline := time.Now().Add(patience); groupIsAlive(d.process.Process.Pid) && time.Now().Before(deadline); {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func (d *driver) post(path string, body object, result any) error {
	return d.call(http.MethodPost, path, body, result)
}

func (d *driver) call(method, path string, body object, result any) error {
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body) // plain values
	}
	request, err := http.NewRequest(method, d.address+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", path, reply.Value)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(reply.Value, result)
}

// eval runs the body of a function in the page.
func (d *driver) eval(result any, script string, args ...any) error {
	return d.post("/execute/sync", object{"script": script, "args": append([]any{}, args...)}, result)
}

// act performs one input source's actions.
func (d *driver) act(kind string, actions ...object) error {
	return d.post("/actions", object{"actions": []object{{"type": kind, "id": kind, "actions": actions}}}, nil)
}
