// Package shells says which shell runs the agent's commands: bash, or on Windows Git Bash or else PowerShell.
package shells

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// ChoiceVariable names, on Windows, the bash or PowerShell to use.
const ChoiceVariable = "BOTTEGA_SHELL"

// ExecutionPolicy is given to each PowerShell of the agent's, for that process alone. Windows PowerShell's default
// refuses every script, npm.ps1 included. This one is PowerShell 7's default.
const ExecutionPolicy = "RemoteSigned"

// Shell is the name or the path of a shell.
type Shell string

// Agent is the shell of the agent's commands. It stays the same while we run, since the model and the gate rely on it.
var Agent = sync.OnceValue(func() Shell {
	if runtime.GOOS != "windows" {
		return "bash"
	}
	return find()
})

func find() Shell {
	candidates := []string{os.Getenv(ChoiceVariable)}
	// Do not use the bash on the PATH: it usually starts WSL, which has different paths and programs.
	for _, root := range gitRoots() {
		candidates = append(candidates, filepath.Join(root, "usr", "bin", "bash.exe"))
	}
	builtIn := filepath.Join(cmp.Or(os.Getenv("SystemRoot"), `C:\Windows`), "System32", "WindowsPowerShell", "v1.0", "powershell.exe")
	for _, candidate := range append(candidates, "pwsh") {
		path, err := exec.LookPath(candidate)
		if shell := Shell(path); err == nil && filepath.IsAbs(path) && (shell.Name() == "bash" || shell.IsPowerShell()) {
			return shell.unwrapped()
		}
	}
	return Shell(builtIn)
}

// gitRoots are the folders in which Git for Windows may be installed.
func gitRoots() (roots []string) {
	if git, err := exec.LookPath("git"); err == nil { // in cmd, bin or mingw64\bin
		above := filepath.Dir(filepath.Dir(git))
		roots = []string{above, filepath.Dir(above)}
	}
	return append(roots, filepath.Join(os.Getenv("ProgramFiles"), "Git"), filepath.Join(os.Getenv("LocalAppData"), "Programs", "Git"))
}

// unwrapped skips Git's bin\bash.exe, which only starts the real one.
func (s Shell) unwrapped() Shell {
	if inner, err := exec.LookPath(filepath.Join(string(s), "..", "..", "usr", "bin", filepath.Base(string(s)))); err == nil {
		return Shell(inner)
	}
	return s
}

// Name is the program's name, in lower case and without ".exe".
func (s Shell) Name() string {
	return strings.TrimSuffix(strings.ToLower(filepath.Base(string(s))), ".exe")
}

// IsPowerShell tells whether commands are written in PowerShell.
func (s Shell) IsPowerShell() bool { return s.Name() == "pwsh" || s.Name() == "powershell" }

func (s Shell) isGitBash() bool { return runtime.GOOS == "windows" && s.Name() == "bash" }

// Describe tells a model what to write its commands in.
func (s Shell) Describe() string {
	switch {
	case s.Name() == "powershell":
		return "Windows PowerShell 5.1 (not bash; it has no && or ||)"
	case s.IsPowerShell():
		return "PowerShell 7 (not bash)"
	case s.isGitBash():
		return "bash (Git Bash; write paths with forward slashes)"
	}
	return s.Name()
}

// Environment adds to env what the shell needs to find its own programs.
func (s Shell) Environment(env []string) []string {
	if !s.isGitBash() {
		return env
	}
	tools := filepath.Dir(string(s))
	path := []string{filepath.Join(tools, "..", "..", "mingw64", "bin"), tools}
	for _, entry := range slices.Backward(env) {
		if name, value, _ := strings.Cut(entry, "="); strings.EqualFold(name, "PATH") {
			path = append(path, value)
			break
		}
	}
	// CHERE_INVOKING keeps the system's profile from changing to the home folder.
	return slices.Concat([]string{"MSYSTEM=MINGW64", "CHERE_INVOKING=1"}, env, []string{"PATH=" + strings.Join(path, ";")})
}

// Script prepares the shell to run one command, with none of the user's config.
func (s Shell) Script(command string, env []string) *exec.Cmd {
	cmd := exec.Command(string(s), "--norc", "-c", command)
	if s.IsPowerShell() {
		cmd = exec.Command(string(s), "-NoLogo", "-NoProfile", "-NonInteractive", "-ExecutionPolicy", ExecutionPolicy, "-Command", command)
	}
	cmd.Env = s.Environment(env)
	return cmd
}

// ChangeFolder is the command that goes to dir.
func (s Shell) ChangeFolder(dir string) string {
	if s.IsPowerShell() {
		return "Set-Location -LiteralPath " + QuotePowerShell(dir)
	}
	// Inside quotes, fish would take a backslash for an escape.
	return "cd '" + strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`).Replace(dir) + "'"
}

// QuotePowerShell makes text a string of PowerShell, to which curly quotes are quotes too.
func QuotePowerShell(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
}

// SourcePowerShell is a command that runs a file of ours as if it were typed. PowerShell itself
// would not take the file for UTF-8, and by default runs no script files.
func SourcePowerShell(path string) string {
	return ". ([scriptblock]::Create([IO.File]::ReadAllText(" + QuotePowerShell(path) + ")))"
}

// RunFile is the command that runs a script, which need not be executable.
func (s Shell) RunFile(path string) string {
	if s.IsPowerShell() {
		return "& " + QuotePowerShell(path)
	}
	quoted := "'" + strings.ReplaceAll(filepath.ToSlash(path), "'", `'\''`) + "'"
	if info, err := os.Stat(path); err == nil && info.Mode()&0o111 != 0 {
		return quoted
	}
	return "bash " + quoted
}
