//go:build !linux

package terminal

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"bottega/backend/event"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/shells"
)

// These tests need no program but the shell. On Windows, BOTTEGA_SHELL chooses which they try.

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "server":
		serve()
	case "greeter":
		var name string
		fmt.Print("Name? ")
		_, _ = fmt.Scanln(&name)
		fmt.Println("Hello,", name)
		os.Exit(7)
	case "daemon": // leaves a server behind
		server := playing("server")
		server.Stdout = os.Stdout
		check(server.Start())
		os.Exit(0)
	}
	m.Run()
}

func playing(role string) *exec.Cmd {
	cmd := exec.Command(self())
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

// say picks the words for the agent's shell.
func say(bash, powerShell string) string {
	if shells.Agent().IsPowerShell() {
		return powerShell
	}
	return bash
}

func play(role string) string {
	program := "'" + filepath.ToSlash(self()) + "'"
	return say(roleVariable+"="+role+" "+program, "$env:"+roleVariable+"='"+role+"'; & "+program)
}

func listens(port int) bool {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err == nil {
		_ = listener.Close()
	}
	return err != nil
}

// underWine is set where the console garbles some marks, and no listening port can be found.
var underWine = os.Getenv("BOTTEGA_TEST_UNDER_WINE") != ""

// prints is expect, except for the warning with which MSYS2's bash starts under Wine.
func (f *fixture) prints(command, output string, code int) Progress {
	f.Helper()
	got := f.run(command)
	if _, rest, warned := strings.Cut(got.Output, "cygwin.com/problems.html\n\n"); warned && underWine {
		got.Output = rest
	}
	if got.Output != output || *got.Terminal.ExitCode != code {
		f.Errorf("%s\ngave %q with code %d, want %q with code %d", command, got.Output, *got.Terminal.ExitCode, output, code)
	}
	return got
}

func (f *fixture) awaitPort(id string) (port int) {
	f.Helper()
	f.eventually("a port", func() bool {
		_, printed, _ := strings.Cut(f.text(id), "\nport ")
		_, err := fmt.Sscan(printed, &port)
		return err == nil && (underWine || slices.Equal(f.info(id).Ports, []int{port}))
	})
	return port
}

func TestElsewhereAFamilyHoldsWhatItsLeaderLeftBehind(t *testing.T) {
	f := newFixture(t)
	output, input, err := os.Pipe()
	f.must(err)
	defer output.Close()
	daemon, port := playing("daemon"), 0
	daemon.Stdout = input
	family, err := proc.Start(daemon)
	f.must(errors.Join(err, input.Close()))
	_, err = fmt.Fscanf(output, "port %d", &port)
	f.must(err)
	if code, left := family.Wait(), family.Since(proc.Moment{}); code != 0 || len(left) != 1 || !listens(port) {
		t.Errorf("the leader gave %d and left %v", code, left)
	}
	family.End()
	f.eventually("the port to be free", func() bool { return !listens(port) })
}

func TestElsewhereTheShellKeepsItsState(t *testing.T) {
	t.Setenv("DROPPED", "given")
	f := newFixture(t)
	f.prints(say(`cd sub; export WORD="it's é"; plain=2; unset DROPPED; greet() { echo "hello $1"; }`,
		`cd sub; $env:WORD = "it's é"; $plain = 2; $env:DROPPED = $null; function greet($name) { "hello $name" }`), "", 0)
	f.prints("echo before; exit 3", "before\n", 3)
	got := f.prints(say(`greet "$WORD $plain$DROPPED"`, `greet "$env:WORD $plain$env:DROPPED"`), "hello it's é 2\n", 0)
	if want := filepath.Join(f.root, "sub"); got.Terminal.Cwd != want || got.Terminal.State != event.TerminalIdle || len(f.List()) != 1 {
		t.Errorf("%+v is not the one terminal, idle in %s", got.Terminal, want)
	}
	if inherited := strings.Join(f.chat.Inherited(), ","); inherited != "WORD=it's é,"+shellDefinitions {
		t.Errorf("the gate would hear of %q", inherited)
	}
	if got := f.run("echo ran; if ("); *got.Terminal.ExitCode != 2 || strings.HasPrefix(got.Output, "ran") {
		t.Errorf("bad syntax gave %+v", got)
	}
}

func TestElsewhereACommandCanBeAnsweredAndStopped(t *testing.T) {
	f := newFixture(t)
	job := f.start(play("greeter"))
	f.awaitText(idOf(job), "Name?")
	f.must(f.Type(idOf(job), "Ada"))
	if got := f.await(job, job.Done()); got.Output != "Name? Ada\nHello, Ada\n" || *got.Terminal.ExitCode != 7 {
		t.Errorf("%q, with code %d", got.Output, *got.Terminal.ExitCode)
	}

	job = f.start(play("server") + "; echo rest > rest")
	port := f.awaitPort(idOf(job))
	job.Stop()
	f.await(job, job.Done())
	f.eventually("the port to be free", func() bool { return !listens(port) })
	if f.prints("echo next", "next\n", 0); f.exists("rest") {
		t.Error("the rest of a stopped command ran")
	}
}

func TestElsewhereTheUsersShellMarksItsCommands(t *testing.T) {
	f := newFixture(t)
	info, err := f.OpenUser(200, 20)
	f.must(err)
	f.must(f.Type(info.ID, "cd sub; "+play("greeter")))
	f.awaitText(info.ID, "Name?")
	f.must(f.Type(info.ID, "Ada"))
	f.awaitText(info.ID, "Hello, Ada")
	if !underWine {
		f.eventually("the command's end", func() bool {
			info = f.info(info.ID)
			return info.ExitCode != nil && *info.ExitCode == 7 && info.Cwd == filepath.Join(f.root, "sub")
		})
	}
	f.must(f.Type(info.ID, "exit"))
	f.awaitState(info.ID, event.TerminalExited)
}

func TestElsewherePowerShellMayRunScripts(t *testing.T) {
	if !shells.Agent().IsPowerShell() {
		t.Skip("the agent's shell is bash")
	}
	newFixture(t).prints("Get-ExecutionPolicy -Scope Process", "RemoteSigned\n", 0)
}
