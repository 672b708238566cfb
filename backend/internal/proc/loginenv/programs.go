package loginenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// LookPath finds a program on the PATH of env, which may be longer than ours. Relative folders are skipped.
func LookPath(env []string, name string) (string, error) {
	for _, dir := range filepath.SplitList(Get(env, "PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
	}
	return "", exec.ErrNotFound
}

// Find is LookPath for a name that may be a path, which is taken from dir.
func Find(env []string, dir, name string) (string, error) {
	switch {
	case filepath.IsAbs(name):
		return exec.LookPath(name)
	case strings.ContainsAny(name, "/"+string(filepath.Separator)):
		return exec.LookPath(filepath.Join(dir, name))
	}
	return LookPath(env, name)
}

// IsShims reports whether a folder on the PATH is a version manager's. What its programs start depends on
// files in the current folder, which the agent can edit.
func IsShims(dir string) bool { return filepath.Base(dir) == "shims" }

// latest is what the last login shell made of the PATH that it was given.
var latest atomic.Pointer[struct{ given, login string }]

// Path is the login PATH if a shell has answered by now, and otherwise ours. It is for programs that are not worth a wait.
func Path() string {
	own := os.Getenv("PATH")
	if known := latest.Load(); known != nil && known.given == own {
		return known.login
	}
	return own
}
