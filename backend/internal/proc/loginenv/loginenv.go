// Package loginenv finds the environment that the user's shell sets up at login.
package loginenv

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/shells"
)

// The profile may print anything, so the variables come between two marks.
const (
	startMark = "bottega-environment"
	endMark   = "bottega-environment-end"
	// dump means the same in sh, bash, zsh and fish.
	dump = `printf '\000` + startMark + `\000'; /usr/bin/env -0; printf '` + endMark + `\000'`
)

// Get gives the value of a variable in env, or "".
func Get(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// LookPath finds a program on the PATH of env, which may be longer than ours. Relative folders are passed over.
func LookPath(env []string, name string) (string, error) {
	for _, dir := range filepath.SplitList(Get(env, "PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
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

// Resolve gives env as a login shell changes it, or as it is if the shell fails or ctx ends first.
// What the profile has started, such as ssh-agent, runs until end is called.
func Resolve(ctx context.Context, env []string) (resolved []string, end func()) {
	if runtime.GOOS == "windows" { // every program there starts with the user's variables
		return env, func() {}
	}
	output, input, err := os.Pipe()
	if err != nil {
		return env, func() {}
	}
	defer output.Close()
	cmd := loginCommand(env)
	cmd.Stdout = input
	family, err := proc.Start(cmd)
	_ = input.Close()
	if err != nil {
		return env, func() {}
	}
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	login := readVariables(output)
	if login == nil {
		family.Signal(os.Kill)
		return env, family.End
	}
	return merge(env, login), family.End
}

func loginCommand(env []string) *exec.Cmd {
	shell, script := Shell(env), dump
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

func readVariables(output io.Reader) []string {
	const maxField = 1 << 20
	var variables []string
	scanner := bufio.NewScanner(output)
	scanner.Buffer(nil, maxField)
	scanner.Split(proc.ScanFields)
	for started := false; scanner.Scan(); {
		switch field := scanner.Text(); {
		case field == endMark:
			return variables
		case started:
			variables = append(variables, field)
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

// mergePath puts back the folders that a profile dropped by setting PATH afresh: after the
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
