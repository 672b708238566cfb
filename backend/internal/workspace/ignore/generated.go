package ignore

import (
	"os"
	"path/filepath"
	"slices"
)

var (
	// generatedNames are folders that only tools write.
	generatedNames = []string{
		"node_modules", "bower_components", "__pycache__", "__pypackages__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".nox", ".eggs",
		".gradle", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache", ".angular", ".pnpm-store", ".dart_tool", ".zig-cache", ".stack-work",
	}
	// markers are files with which a tool marks a folder as its own.
	markers = []string{"pyvenv.cfg", "CACHEDIR.TAG"}
	// buildNames and buildExtensions are build output where git ignores them.
	buildNames      = []string{"dist", "target", "build", "_build", ".build", "obj", "coverage", "htmlcov", ".cache", "DerivedData"}
	buildExtensions = []string{".o", ".obj", ".a", ".so", ".dylib", ".dll", ".exe", ".test", ".pyc", ".pyo", ".class", ".tsbuildinfo", ".coverage", ".eslintcache", ".DS_Store"}
)

// MarksGenerated reports whether a file of this name makes its folder a generated one.
func MarksGenerated(name string) bool { return slices.Contains(markers, name) }

// Generated reports whether a tool has made a folder and could make it again, whatever git's
// patterns say. That is never so of the top folder, or of one that holds something tracked.
func (r *Rules) Generated(dir string) bool {
	marked := func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	}
	if len(dir) <= len(r.top) || !slices.Contains(generatedNames, filepath.Base(dir)) && !slices.ContainsFunc(markers, marked) {
		return false
	}
	_, isRepository := gitDirsAt(dir)
	return !isRepository && !r.Tracked(dir)
}

// BuildOutput reports whether an ignored folder is named as build output is. One that lies in
// another ignored folder may be anything, such as data/target.
func (r *Rules) BuildOutput(dir string) bool {
	return slices.Contains(buildNames, filepath.Base(dir)) && r.Ignored(dir, true) && !r.folder(filepath.Dir(dir)).ignored
}

// BuildProduct reports whether an ignored file is named as a compiler's output is.
func BuildProduct(name string) bool { return slices.Contains(buildExtensions, filepath.Ext(name)) }
