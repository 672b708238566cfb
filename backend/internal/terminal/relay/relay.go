// Package relay runs each command in a new shell, which restores the state that the previous one left.
// This is how commands run on Windows.
// A console there cannot be shared between a program and a shell that reads orders from a pipe, and only closing it shows
// that all its output has arrived.
package relay

import (
	_ "embed" // for the script
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"bottega/backend/internal/proc/shells"
	"bottega/backend/internal/terminal/bash"
)

//go:embed alone.ps1
var powerShellLife string

// leg is one shell of the relay. It communicates with that shell through three files.
type leg struct {
	shell   shells.Shell
	config  bash.Config
	reports *os.File
}

func (l *leg) lifePath() string    { return l.config.Script + ".life" }
func (l *leg) reportsPath() string { return l.config.Script + ".reports" }

// open returns the shell, which must not run before brief has been called.
func (l *leg) open() (cmd *exec.Cmd, err error) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(l.config.Script), 0o700), os.WriteFile(l.reportsPath(), nil, 0o600)); err != nil {
		return nil, err
	}
	if l.reports, err = os.Open(l.reportsPath()); err != nil {
		return nil, err
	}
	cmd = exec.Command(string(l.shell), "--noprofile", "--norc", filepath.ToSlash(l.lifePath()))
	if l.shell.IsPowerShell() {
		cmd = exec.Command(string(l.shell), "-NoLogo", "-NoProfile", "-ExecutionPolicy", shells.ExecutionPolicy, "-Command", shells.SourcePowerShell(l.lifePath()))
	}
	cmd.Dir, cmd.Env = l.config.State.Dir, l.shell.Environment(l.config.Env)
	return cmd, nil
}

// brief writes what the shell is to do, and returns the most Midway reports to wait for.
func (l *leg) brief(command, dir string) (checkpoints int, err error) {
	var life string
	if l.shell.IsPowerShell() {
		quote := shells.QuotePowerShell
		life = fmt.Sprintf("$__bottega_reports, $__bottega_state, $__bottega_dir, $__bottega_script = %s, %s, %s, %s\n%s",
			quote(l.reportsPath()), quote(l.config.State.Definitions()), quote(dir), quote(l.config.Script), powerShellLife)
		if dir != "" {
			checkpoints = 1
		}
	} else {
		life = bash.Alone(l.config, dir, l.reportsPath())
		command, checkpoints = bash.Prepare(string(l.shell), command, dir != "")
	}
	if err := errors.Join(os.WriteFile(l.config.Script, []byte(command), 0o600), os.WriteFile(l.lifePath(), []byte(life), 0o600)); err != nil {
		return 0, fmt.Errorf("cannot save the command: %w", err)
	}
	return checkpoints, nil
}

// follow passes on the shell's reports until it has exited, and returns the state that it left.
func (l *leg) follow(exited <-chan struct{}, onReport func(bash.Report)) bash.State {
	defer l.close()
	return bash.ReadReports(&growing{file: l.reports, complete: exited}, l.config.State, onReport)
}

func (l *leg) close() {
	_ = l.reports.Close()
	for _, path := range []string{l.config.Script, l.lifePath(), l.reportsPath()} {
		_ = os.Remove(path) // after an error, it is removed with the folder
	}
}

// growing reads a file that another process adds to, and looks less often the longer nothing comes.
type growing struct {
	file     io.Reader
	complete <-chan struct{}
}

func (g *growing) Read(buffer []byte) (int, error) {
	for pause := 5 * time.Millisecond; ; pause = min(pause*3/2, 2*time.Second) {
		if n, err := g.file.Read(buffer); !errors.Is(err, io.EOF) {
			return n, err
		}
		select {
		case <-g.complete:
			return g.file.Read(buffer)
		case <-time.After(pause):
		}
	}
}
