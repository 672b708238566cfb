// Package loginenv finds the environment that the user's shell sets up at login.
package loginenv

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/shells"
)

// loadTimeout is how long a profile is waited for.
const loadTimeout = 30 * time.Second

// The profile may print anything, so the variables and then the definitions come between marks.
const (
	startMark       = "bottega-environment"
	definitionsMark = "bottega-definitions"
	endMark         = "bottega-environment-end"
)

// Get returns the value of a variable in env, or "".
func Get(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Shell is the path of the user's shell.
func Shell(env []string) string {
	if runtime.GOOS == "windows" {
		return string(shells.Agent())
	}
	for _, shell := range []string{Get(env, "SHELL"), "bash"} {
		if path, err := exec.LookPath(shell); err == nil {
			return path
		}
	}
	return "/bin/sh"
}

// Inherited tells whether env comes from a shell in a terminal, which has read the profile already.
func Inherited(env []string) bool { return Get(env, "TERM") != "" && Get(env, "SHLVL") != "" }

// Login is what the user's profile sets up.
type Login struct {
	Env         []string
	Definitions []Definition
	// End ends what the profile has started, such as ssh-agent.
	End func()
}

// Resolve is Ask for a caller that needs only the variables.
func Resolve(ctx context.Context, env []string) (resolved []string, end func()) {
	login, _ := Ask(ctx, env) // the terminals tell the user
	return login.Env, login.End
}

// Ask runs a login shell in env. If that fails, or takes longer than Limit, the result has env as it is.
func Ask(ctx context.Context, env []string) (Login, error) {
	login := Login{Env: env, End: func() {}}
	if runtime.GOOS == "windows" { // every program there starts with the user's variables
		return login, nil
	}
	output, input, err := os.Pipe()
	if err != nil {
		return login, err
	}
	defer output.Close()
	cmd := loginCommand(env)
	cmd.Stdout = input
	family, err := proc.Start(cmd)
	_ = input.Close()
	if err != nil {
		return login, err
	}
	login.End = family.End
	ctx, cancel := context.WithTimeoutCause(ctx, loadTimeout, fmt.Errorf("%s was still loading it after %v", cmd.Path, loadTimeout))
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	fields := readFields(output)
	at := slices.Index(fields, definitionsMark)
	if at < 0 {
		family.Signal(os.Kill)
		return login, cmp.Or(context.Cause(ctx), fmt.Errorf("%s exited while loading it", cmd.Path))
	}
	login.Env, login.Definitions = merge(env, fields[:at]), readDefinitions(fields[at+1:])
	latest.Store(&struct{ given, login string }{Get(env, "PATH"), Get(login.Env, "PATH")})
	return login, nil
}

func loginCommand(env []string) *exec.Cmd {
	shell := Shell(env)
	// Apart from the listing, this means the same in sh, bash, zsh and fish.
	script := `printf '\000` + startMark + `\000'; /usr/bin/env -0; printf '` + definitionsMark + `\000'; ` +
		listings[filepath.Base(shell)] + `printf '` + endMark + `\000'`
	if filepath.Base(shell) == "bash" && !profileReadsBashrc(Get(env, "HOME")) {
		script = "[ -r ~/.bashrc ] && . ~/.bashrc; " + script
	}
	cmd := exec.Command(shell, "-l", "-i", "-c", script)
	cmd.Env, cmd.Dir = env, "/"
	if home, err := os.Stat(Get(env, "HOME")); err == nil && home.IsDir() {
		cmd.Dir = Get(env, "HOME")
	}
	return cmd
}

// profileReadsBashrc matters because a login bash does not read ~/.bashrc by itself.
func profileReadsBashrc(home string) bool {
	for _, name := range []string{".bash_profile", ".bash_login", ".profile"} {
		if profile, err := os.ReadFile(filepath.Join(home, name)); err == nil {
			return strings.Contains(string(profile), ".bashrc")
		}
	}
	return false
}

func readFields(output io.Reader) []string {
	const maxField = 16 << 20
	var fields []string
	scanner := bufio.NewScanner(output)
	scanner.Buffer(nil, maxField)
	scanner.Split(proc.ScanFields)
	for started := false; scanner.Scan(); {
		switch field := scanner.Text(); {
		case field == endMark:
			return fields
		case started:
			fields = append(fields, field)
		default:
			started = field == startMark
		}
	}
	_ = scanner.Err() // whatever cut the list short, none of it is used
	return nil
}

// merge lays the login variables over the given ones, except those that describe the login shell itself.
func merge(given, login []string) []string {
	merged := slices.Clone(given)
	for _, entry := range login {
		switch name, value, _ := strings.Cut(entry, "="); name {
		case "PWD", "OLDPWD", "SHLVL", "_", proc.TagVariable:
		case "PATH":
			merged = append(merged, "PATH="+mergePath(Get(given, "PATH"), value))
		default:
			merged = append(merged, entry)
		}
	}
	return merged
}

// mergePath puts back the folders that a profile dropped by setting PATH again: after the
// profile's own, and before the system's.
func mergePath(given, login string) string {
	system := []string{"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"}
	folders := filepath.SplitList(login)
	dropped := slices.DeleteFunc(filepath.SplitList(given), func(dir string) bool { return slices.Contains(folders, dir) })
	at := slices.IndexFunc(folders, func(dir string) bool { return slices.Contains(system, dir) })
	if at < 0 {
		at = len(folders)
	}
	return strings.Join(slices.Insert(folders, at, dropped...), string(filepath.ListSeparator))
}
