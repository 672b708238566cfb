package bash

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// direnv and mise run code that the agent can edit. So they run in a subshell of the shell that is to run the
// command, with its sandbox and its write trace. The subshell reports its variables, and we pass on to the shell
// those that a command may see.

// Loaders are the paths of direnv and mise. Each is empty if that program is not installed.
type Loaders struct{ Direnv, Mise string }

var miseFiles = []string{
	".tool-versions", "mise.toml", ".mise.toml", "mise.local.toml", ".mise.local.toml",
	"mise/config.toml", ".mise/config.toml", ".config/mise.toml", ".config/mise/config.toml",
}

// Folder is how to get a folder's variables. The zero value stands for a folder that has none.
type Folder struct {
	dir, code string
	// files changes when other files apply, or one of them is edited.
	files string
}

// For looks for the files that apply in dir. It starts no program.
func (l Loaders) For(dir string) (folder Folder) {
	add := func(program, code string, names ...string) {
		if program == "" {
			return
		}
		if files := filesAbove(dir, names); files != "" {
			folder = Folder{dir, folder.code + `\builtin eval "$(` + code + `)"; `, folder.files + files}
		}
	}
	// In the sandbox, mise warns each time that it cannot add to its list of projects.
	add(l.Mise, `{ `+quote(l.Mise)+` hook-env --shell bash 2>&1 >&3 | \command -p grep -v 'tracking config' >&2; } 3>&1`, miseFiles...)
	add(l.Direnv, quote(l.Direnv)+` export bash`, ".envrc")
	return folder
}

func filesAbove(dir string, names []string) string {
	var files strings.Builder
	for last := ""; dir != last; last, dir = dir, filepath.Dir(dir) {
		for _, name := range names {
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil {
				fmt.Fprintln(&files, dir, name, info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return files.String()
}

// IsLoaderState reports whether direnv or mise notes in a variable what it has set. That includes any key, encoded.
func IsLoaderState(name string) bool {
	return slices.Contains([]string{"DIRENV_DIFF", "DIRENV_DIR", "DIRENV_FILE", "DIRENV_WATCHES", "__MISE_DIFF", "__MISE_SESSION", "__MISE_WATCH"}, name)
}

// overlay is what a folder has done to a shell's variables. It is never modified, since states share it.
type overlay struct {
	files string
	// before and after are the exports without it and with it.
	before, after map[string]string
	// notes are the loaders' own variables, with which they skip their work when nothing has changed.
	notes map[string]string
}

// without returns the exports as they would be had the folder set nothing. What a command has set since then stays.
func (o *overlay) without(exports map[string]string) map[string]string {
	if o == nil {
		return exports
	}
	plain := maps.Clone(exports)
	for _, name := range differing(o.before, o.after) {
		if exports[name] == o.after[name] {
			copyEntry(plain, o.before, name)
		} else if name == "PATH" {
			before, after := filepath.SplitList(o.before[name]), filepath.SplitList(o.after[name])
			added := func(dir string) bool { return slices.Contains(after, dir) && !slices.Contains(before, dir) }
			plain[name] = strings.Join(slices.DeleteFunc(filepath.SplitList(exports[name]), added), ":")
		}
	}
	return plain
}

// reloaded returns the overlay that follows o, given loaded, the shell's exports after the loaders have run.
func (o *overlay) reloaded(files string, exports, loaded map[string]string, admits func(name, value string) bool) *overlay {
	next := &overlay{files: files, before: o.without(exports), after: maps.Clone(loaded), notes: map[string]string{}}
	for _, name := range differing(exports, loaded) {
		value, set := loaded[name]
		if set && IsLoaderState(name) {
			next.notes[name] = value
		}
		if IsLoaderState(name) || !admits(name, value) {
			copyEntry(next.after, exports, name)
		}
	}
	return next
}

func copyEntry(to, from map[string]string, name string) {
	if value, set := from[name]; set {
		to[name] = value
	} else {
		delete(to, name)
	}
}

func differing(a, b map[string]string) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		first, inA := a[name]
		second, inB := b[name]
		return first == second && inA == inB
	})
}

// changeExports returns the code that takes a shell from one set of exports to another.
func changeExports(from, to map[string]string) string {
	var code strings.Builder
	for _, name := range differing(from, to) {
		if value, set := to[name]; set {
			code.WriteString(`\builtin export ` + name + "=" + quote(value) + "; ")
		} else {
			code.WriteString(`\builtin unset -v ` + name + "; ")
		}
	}
	return code.String()
}

// loadLines has a subshell run the loaders on the terminal and report, and then the shell itself report.
func (f Folder) loadLines(o *overlay, device string) string {
	var notes string
	if o != nil {
		notes = changeExports(nil, o.notes)
	}
	return reportAfter(fmt.Sprintf(`( \builtin cd -- %s 2>/dev/null && { %s%s}; %s ) 0<>%s 1>&0 2>&0`,
		quote(f.dir), notes, f.code, report(loaded), quote(device)), "")
}
