// Package integration starts the user's shell, with its own config, so that bash, zsh, fish and PowerShell
// mark where commands start and end. Other shells run as they are.
package integration

import (
	"crypto/rand"
	_ "embed" // for the scripts
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/internal/proc/shells"
)

var (
	//go:embed hooks.bash
	bashHooks string
	//go:embed hooks.zsh
	zshHooks string
	//go:embed hooks.fish
	fishHooks string
	//go:embed hooks.ps1
	powerShellHooks string
)

// Integration is the hooks of one shell. Its marks are operating system commands of the form "6973;nonce;kind;payload".
// The nonce keeps ordinary output from being mistaken for a mark.
type Integration struct {
	prefix string
}

// New makes an integration with a nonce of its own.
func New() Integration { return Integration{prefix: "6973;" + rand.Text() + ";"} }

// Command prepares shell to run with the hooks, which it may write to the folder dir.
func (i Integration) Command(shell string, env []string, dir string) (cmd *exec.Cmd, err error) {
	// Terminals on macOS start login shells, as Git Bash's does, and profiles there expect it.
	login := runtime.GOOS != "linux"
	cmd = exec.Command(shell)
	cmd.Env = shells.Shell(shell).Environment(slices.Clone(env))
	name := shells.Shell(shell).Name()
	switch name {
	case "bash":
		path := filepath.Join(dir, "bashrc")
		cmd.Args = append(cmd.Args, "--rcfile", filepath.ToSlash(path))
		err = i.write(path, fmt.Sprintf("__bottega_login=%t\n%s", login, bashHooks))
	case "zsh":
		for _, entry := range env {
			if strings.HasPrefix(entry, "ZDOTDIR=") {
				cmd.Env = append(cmd.Env, "BOTTEGA_"+entry)
			}
		}
		cmd.Env = append(cmd.Env, "ZDOTDIR="+dir)
		err = i.write(filepath.Join(dir, ".zshenv"), zshHooks)
	case "fish":
		cmd.Args = append(cmd.Args, "--init-command", i.fill(fishHooks))
	case "pwsh", "powershell":
		path := filepath.Join(dir, "hooks.ps1")
		cmd.Args = append(cmd.Args, "-NoLogo", "-NoExit", "-Command", shells.SourcePowerShell(path))
		return cmd, i.write(path, powerShellHooks)
	}
	if login && name != "bash" { // a login bash would ignore --rcfile
		cmd.Args[0] = "-" + name
	}
	return cmd, err
}

func (i Integration) fill(hooks string) string {
	return strings.ReplaceAll(hooks, "@PREFIX@", i.prefix)
}

func (i Integration) write(path, hooks string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(i.fill(hooks)), 0o600)
}

// Started marks the start of a command.
type Started struct {
	Command string
	// FromHistory is set when Command is the newest entry of a history that may have left it out.
	FromHistory bool
}

// Prompted marks a prompt, and so the end of any command before it.
type Prompted struct {
	ExitCode int
	Cwd      string
}

// Parse returns the Started or the Prompted that an operating system command stands for, or nil.
func (i Integration) Parse(osc string) any {
	mark, ours := strings.CutPrefix(osc, i.prefix)
	kind, escaped, _ := strings.Cut(mark, ";")
	payload, err := url.PathUnescape(escaped)
	if !ours || err != nil {
		return nil
	}
	switch kind {
	case "command":
		return Started{Command: payload}
	case "history":
		_, command, _ := strings.Cut(strings.TrimSpace(payload), " ") // after the entry's number
		return Started{Command: strings.TrimSpace(command), FromHistory: true}
	case "prompt":
		status, cwd, _ := strings.Cut(payload, ";")
		if code, err := strconv.Atoi(status); err == nil {
			return Prompted{ExitCode: code, Cwd: filepath.FromSlash(cwd)}
		}
	}
	return nil
}
