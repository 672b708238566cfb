package ignore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MixedFolder is the one name of build output under which people also keep their own files: scripts, icons, keys and settings.
const MixedFolder = "build"

// What CMake, Meson, Gradle, setuptools, Sphinx and web bundlers put in it. Scripts, pages and makefiles are left out, since people write those too.
var (
	toolsFolders = []string{
		"CMakeFiles", ".cmake", "_deps", "Testing", "meson-*", "*.p", "classes", "generated", "intermediates", "kotlin", "libs", "outputs", "reports", "test-results", "tmp",
		"lib.*", "temp.*", "bdist.*", "doctrees", "html", "static", "_app",
	}
	toolsNames      = []string{"CMakeCache.txt", "cmake_install.cmake", "compile_commands.json", "asset-manifest.json", ".ninja_log", ".ninja_deps"}
	toolsExtensions = []string{".d", ".ninja", ".jar", ".wasm", ".map"}
)

// ToolsFolder reports whether build tools make a folder of this name in a MixedFolder.
func ToolsFolder(name string) bool {
	return slices.ContainsFunc(toolsFolders, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, name) // the patterns are valid
		return matches
	})
}

// ToolsFile reports whether a file in a MixedFolder is named as build output is, or is a compiled program.
func ToolsFile(abs string) bool {
	name := filepath.Base(abs)
	if BuildProduct(name) || slices.Contains(toolsNames, name) || slices.Contains(toolsExtensions, filepath.Ext(name)) || strings.HasSuffix(name, ".d.ts") {
		return true
	}
	if info, err := os.Lstat(abs); err != nil || !info.Mode().IsRegular() || info.Mode()&0o100 == 0 {
		return false
	}
	file, err := os.Open(abs)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [4]byte
	_, _ = file.Read(start[:]) // a shorter file is no program
	return string(start[:]) == "\x7fELF"
}
