package catalog

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/workspace"
)

const maxManifest = 1 << 20

// Search says where to look for programs.
type Search struct {
	// Top is the workspace's folder, and Root the project's within it.
	Top, Root string
	Env       []string
	// Local lets the project's own programs be found, ahead of the user's.
	Local bool
}

// Find returns the server's command, which starts with an absolute path. It runs nothing.
func (d Definition) Find(search Search) ([]string, error) {
	if d.barred != "" {
		return nil, fmt.Errorf("this turn is read-only, and %s %s. It runs in Agent mode", d.Name, d.barred)
	}
	candidates := d.candidates
	if len(d.Command) > 0 {
		candidates = []candidate{{words: d.Command}}
	}
	if len(candidates) == 0 || len(d.Languages) == 0 {
		return nil, fmt.Errorf("%s needs a command and languages under language_servers in the settings", d.Name)
	}
	if len(d.Command) > 0 && strings.ContainsAny(d.Command[0], `/\`) {
		return search.named(d.Command)
	}
	passedOver := ""
	for _, dir := range slices.Concat(search.projectDirs(), userDirs(search.Env)) {
		for _, c := range candidates {
			path, err := exec.LookPath(filepath.Join(dir, c.words[0]))
			if err != nil || c.ifNative && !isNativeTypeScript(path) {
				continue
			}
			if search.Local || !search.holds(path) {
				return append([]string{path}, c.words[1:]...), nil
			}
			passedOver = cmp.Or(passedOver, path)
		}
	}
	if passedOver != "" {
		return nil, fmt.Errorf("%s is not used, because the agent can change it and there is no sandbox for it. "+
			"Install %s outside the folder, or name that program as its command under language_servers in the settings", passedOver, d.Name)
	}
	return nil, fmt.Errorf("%s is not installed", d.Name)
}

// named takes a path from the settings. A relative one starts at the project's folder.
func (s Search) named(words []string) ([]string, error) {
	path := words[0]
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(home(s.Env), rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(s.Root, path)
	}
	found, err := exec.LookPath(path)
	if err != nil {
		return nil, fmt.Errorf("%s is not a program; fix its command under language_servers in the settings", path)
	}
	return append([]string{found}, words[1:]...), nil
}

func (s Search) holds(path string) bool {
	resolved, _ := workspace.Real(path)
	holdsHome := workspace.WithinAny([]string{s.Top}, home(s.Env)) // then the user's programs are all within it
	dirs := []string{s.Top}
	if holdsHome {
		dirs = s.projectDirs()
	}
	return workspace.WithinAny(dirs, path) || workspace.WithinAny(dirs, resolved)
}

func (s Search) projectDirs() (dirs []string) {
	for _, dir := range upTo(s.Top, s.Root) {
		dirs = append(dirs, filepath.Join(dir, "node_modules", ".bin"))
		dirs = append(dirs, venvDirs(dir)...)
	}
	return dirs
}

func venvDirs(project string) []string {
	bin := "bin"
	if runtime.GOOS == "windows" {
		bin = "Scripts"
	}
	return []string{filepath.Join(project, ".venv", bin), filepath.Join(project, "venv", bin)}
}

// Path is where a server finds the programs that it runs in turn.
func (s Search) Path() []string {
	return slices.DeleteFunc(userDirs(s.Env), func(dir string) bool { return !s.Local && s.holds(dir) })
}

// Python is the interpreter of the project's virtual environment, or "".
func (s Search) Python() string {
	for _, project := range upTo(s.Top, s.Root) {
		for _, dir := range venvDirs(project) {
			if path, err := exec.LookPath(filepath.Join(dir, "python")); err == nil && s.Local {
				return path
			}
		}
	}
	return ""
}

func home(env []string) string {
	return cmp.Or(loginenv.Get(env, "HOME"), loginenv.Get(env, "USERPROFILE"))
}

// userDirs are the folders of the PATH, and then those where installers put programs that it often lacks.
func userDirs(env []string) []string {
	get := func(name string, usual ...string) string {
		return cmp.Or(loginenv.Get(env, name), filepath.Join(usual...))
	}
	goPath, _, _ := strings.Cut(get("GOPATH", home(env), "go"), string(os.PathListSeparator))
	dirs := append(filepath.SplitList(loginenv.Get(env, "PATH")),
		get("GOBIN", goPath, "bin"), filepath.Join(get("CARGO_HOME", home(env), ".cargo"), "bin"),
		filepath.Join(home(env), ".local", "bin"), filepath.Join(home(env), ".npm-global", "bin"), "/opt/homebrew/bin")
	return slices.DeleteFunc(dirs, func(dir string) bool { return !filepath.IsAbs(dir) })
}

// isNativeTypeScript tells TypeScript 7 and later by its package.
func isNativeTypeScript(path string) bool {
	resolved, _ := filepath.EvalSymlinks(path)
	dir := filepath.Dir(path)
	// npm links to the package's bin/, pnpm and Yarn write a script beside the package, and Windows one above it.
	for _, folder := range []string{filepath.Dir(filepath.Dir(resolved)), filepath.Join(dir, "..", "typescript"), filepath.Join(dir, "node_modules", "typescript")} {
		var manifest struct{ Name, Version string }
		if readManifest(filepath.Join(folder, "package.json"), &manifest) && manifest.Name == "typescript" {
			major, _, _ := strings.Cut(manifest.Version, ".")
			number, _ := strconv.Atoi(major)
			return number >= 7
		}
	}
	return false
}

func readManifest(path string, into any) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxManifest {
		return false
	}
	data, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(data, into) == nil
}

func clangdInstall() string {
	switch runtime.GOOS {
	case "darwin":
		return "xcode-select --install"
	case "windows":
		return "winget install LLVM.LLVM"
	}
	return "sudo apt install clangd"
}
