// Package catalog knows which language server handles a file, in which folder, and where its program is.
package catalog

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/config"
)

// Definition is one kind of server. It is plain data, so that a change can be found by comparing.
type Definition struct {
	Name string
	config.LanguageServer
	// Install is a command that installs it.
	Install string
	// Configs are the names of other files, besides those of its languages, whose changes it must be told about.
	Configs []string
	// Packages are patterns for the folders, below its root, into which dependencies are installed.
	Packages []string
	// Pushes is set if it publishes every file's problems by itself. PushOnly are the languages for which problems cannot be requested.
	Pushes   bool
	PushOnly []string
	// candidates are alternatives to Command, best first.
	candidates []candidate
	// builds is set if it cannot check without writing in the project, and onlyReads if it never writes there.
	builds, onlyReads bool
	// barred says why it may not start.
	barred string
}

// candidate is one program that can serve.
type candidate struct {
	words []string
	// ifNative is set for TypeScript's compiler, of which only the native one is a server.
	ifNative bool
}

func builtIn() []Definition {
	return []Definition{{
		Name: "gopls", Install: "go install golang.org/x/tools/gopls@latest",
		// It finds nested modules by itself, so one serves the whole workspace.
		LanguageServer: config.LanguageServer{
			Languages: map[string]string{".go": "go", "go.mod": "go.mod", "go.work": "go.work"},
			Options:   map[string]any{"pullDiagnostics": true, "diagnosticsDelay": "250ms", "symbolScope": "workspace"},
		},
		Configs: []string{"go.sum"},
		Pushes:  true, PushOnly: []string{"go.mod", "go.work"},
		candidates: []candidate{{words: []string{"gopls"}}},
	}, {
		Name: "typescript", Install: "npm install -g typescript",
		LanguageServer: config.LanguageServer{
			Languages: map[string]string{
				".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
				".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact",
			},
			RootMarkers: []string{"node_modules/typescript"},
		},
		Configs:   []string{"tsconfig.json", "jsconfig.json", "package.json"},
		Packages:  []string{"node_modules", "node_modules/@*"},
		onlyReads: true,
		candidates: []candidate{
			{words: []string{"tsc", "--lsp", "--stdio"}, ifNative: true},
			{words: []string{"typescript-language-server", "--stdio"}},
		},
	}, {
		Name: "pyright", Install: "npm install -g pyright",
		LanguageServer: config.LanguageServer{
			Languages:   map[string]string{".py": "python", ".pyi": "python"},
			RootMarkers: []string{"pyrightconfig.json", "pyproject.toml", ".venv"},
		},
		Configs:   []string{"pyrightconfig.json", "pyproject.toml"},
		Packages:  []string{"*venv/lib/*/site-packages", "*venv/Lib/site-packages"},
		onlyReads: true,
		candidates: []candidate{
			{words: []string{"pyright-langserver", "--stdio"}},
			{words: []string{"basedpyright-langserver", "--stdio"}},
		},
	}, {
		Name: "rust-analyzer", Install: "rustup component add rust-analyzer rust-src",
		LanguageServer: config.LanguageServer{
			Languages:   map[string]string{".rs": "rust"},
			RootMarkers: []string{"Cargo.lock", "Cargo.toml"},
		},
		Configs:    []string{"Cargo.toml", "Cargo.lock"},
		candidates: []candidate{{words: []string{"rust-analyzer"}}},
		builds:     true,
	}, {
		Name: "clangd", Install: clangdInstall(),
		LanguageServer: config.LanguageServer{
			Languages: map[string]string{
				".c": "c", ".h": "c", ".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp", ".hxx": "cpp",
			},
		},
		Configs:    []string{"compile_commands.json", "compile_flags.txt", ".clangd"},
		candidates: []candidate{{words: []string{"clangd", "--log=error"}}},
	}}
}

// With returns the built-in servers as the user has changed them, after the user's own.
func With(users map[string]config.LanguageServer) []Definition {
	known, own := builtIn(), []Definition{}
	for _, name := range slices.Sorted(maps.Keys(users)) {
		if at := slices.IndexFunc(known, func(d Definition) bool { return d.Name == name }); at >= 0 {
			known[at].change(users[name])
		} else {
			own = append(own, Definition{Name: name, LanguageServer: users[name]})
		}
	}
	return append(own, known...)
}

func (d *Definition) change(user config.LanguageServer) {
	user.Languages, user.Options = merged(d.Languages, user.Languages), merged(d.Options, user.Options)
	if user.RootMarkers == nil {
		user.RootMarkers = d.RootMarkers
	}
	if d.LanguageServer = user; len(user.Command) > 0 {
		d.Install, d.onlyReads = "", false
	}
}

// ForReading returns the server as it may run when nothing in the workspace may change. sandboxed says whether that can be enforced.
func (d Definition) ForReading(sandboxed bool) Definition {
	switch d.Unsandboxed = false; {
	case d.builds:
		d.Install, d.barred = "", "checks by building the project"
	case !sandboxed && !d.onlyReads:
		d.Install, d.barred = "", "can write in the workspace, with no sandbox here to stop it"
	}
	return d
}

func merged[V any](base, over map[string]V) map[string]V {
	if base == nil {
		return over
	}
	maps.Copy(base, over)
	return base
}

// For picks the server of a file: the first that is on, or else the first that is off.
func For(definitions []Definition, path string) (found Definition, ok bool) {
	for _, d := range definitions {
		if d.Language(path) != "" && (!ok || found.Disabled && !d.Disabled) {
			found, ok = d, true
		}
	}
	return found, ok
}

// Language is the protocol's id for a file, or "" if the server does not handle it.
func (d Definition) Language(path string) string {
	if id, ok := d.Languages[filepath.Base(path)]; ok {
		return id
	}
	return d.Languages[strings.ToLower(filepath.Ext(path))]
}

// DependsOn reports whether a change to a file can change what the server says.
func (d Definition) DependsOn(path string) bool {
	return d.Language(path) != "" || slices.Contains(d.Configs, filepath.Base(path))
}

// Root is the folder in which the server of a file runs: the nearest with the best marker, or else top.
func (d Definition) Root(top, path string) string {
	for _, marker := range d.RootMarkers {
		for _, dir := range upTo(top, filepath.Dir(path)) {
			if _, err := os.Stat(filepath.Join(dir, marker)); err == nil {
				return dir
			}
		}
	}
	return top
}

// Installed changes when a dependency is added or removed. Such folders are not watched.
func (d Definition) Installed(root string) (stamp string) {
	project := os.DirFS(root)
	for _, pattern := range d.Packages {
		folders, _ := fs.Glob(project, pattern) // the patterns are well formed
		for _, folder := range folders {
			if info, err := fs.Stat(project, folder); err == nil {
				stamp += fmt.Sprintln(folder, info.ModTime().UnixNano())
			}
		}
	}
	return stamp
}

// upTo lists dir and the folders above it, as far as top, which holds it.
func upTo(top, dir string) (dirs []string) {
	for ; len(dir) > len(top); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return append(dirs, top)
}
