//go:build linux

package terminal

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "server":
		serve()
	case "host":
		host()
	}
	home, err := os.MkdirTemp("", "home")
	check(err)
	path, temp := os.Getenv("PATH"), os.TempDir()
	shell, err := exec.LookPath("bash") // so that another version can be tested
	check(err)
	os.Clearenv()
	for name, value := range map[string]string{
		"HOME": home, "PATH": path, "TMPDIR": temp, "TERM": "xterm", "SHLVL": "1", "LANG": "C.UTF-8", "SHELL": shell,
	} {
		check(os.Setenv(name, value))
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		_ = os.RemoveAll(home)
		os.Exit(code)
	}))
}

// host runs the command in its argument, and waits to be killed.
func host() {
	set := NewSet(Options{Dir: "terminals", Root: "."})
	_, err := set.Session("chat").Start(context.Background(), Command{Text: os.Args[1]})
	check(err)
	time.Sleep(patience)
	os.Exit(1)
}

func serverCommand() string { return roleVariable + "=server '" + self() + "'" }

// pid waits for a command to write a process id to a file.
func (f *fixture) pid(name string) (pid int) {
	f.Helper()
	f.eventually("the file "+name, func() bool {
		data, _ := os.ReadFile(filepath.Join(f.root, name))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(data)))
		return pid != 0
	})
	return pid
}

// sleeper is a command that writes its process id to a file and then does nothing.
func sleeper(file string) string { return "/bin/sh -c 'echo $$ > " + file + "; exec sleep 100'" }

func alive(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

// newHome gives the shells of sets made after it a home folder with these files.
func newHome(t *testing.T, files map[string]string) string {
	home := t.TempDir()
	for name, text := range files {
		check(os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o755))
		check(os.WriteFile(filepath.Join(home, name), []byte(text), 0o755))
	}
	t.Setenv("HOME", home)
	return home
}
