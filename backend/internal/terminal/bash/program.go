package bash

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"

	"bottega/backend/internal/proc/loginenv"
	"bottega/backend/internal/workspace"
)

const systemBash = "/bin/bash"

// Find returns the bash for the commands of the workspace at root, which must not have put it there.
func Find(goos string, env []string, root string) (string, error) {
	writable := []string{root}
	for _, repo := range workspace.Monorepos(root) {
		writable = append(writable, repo.Output)
	}
	for _, path := range candidates(goos, filepath.SplitList(loginenv.Get(env, "PATH"))) {
		if _, err := exec.LookPath(path); err != nil {
			continue
		}
		target, err := filepath.EvalSymlinks(path)
		if err == nil && !workspace.WithinAny(writable, path) && !workspace.WithinAny(writable, target) {
			return path, nil
		}
	}
	return "", errors.New("commands need bash, which is not installed or not on the PATH")
}

// candidates puts Apple's bash last, since that stays at version 3.2.
func candidates(goos string, dirs []string) (paths []string) {
	if goos == "darwin" {
		dirs = append(slices.Clone(dirs), "/opt/homebrew/bin", "/usr/local/bin")
	}
	for _, dir := range dirs {
		if path := filepath.Join(dir, "bash"); filepath.IsAbs(dir) && !loginenv.IsShims(dir) && (goos != "darwin" || path != systemBash) {
			paths = append(paths, path)
		}
	}
	return append(paths, systemBash)
}

// DescribeOnMac tells a model how the bash at program, and the tools around it, differ from those of Linux.
func DescribeOnMac(program string) string {
	const tools = "the tools are BSD's, not GNU's: write sed -i '', and expect no grep -P or timeout"
	if program == systemBash {
		return "bash 3.2 (no associative arrays, mapfile, ** or ${x,,}; " + tools + ")"
	}
	return "bash (" + tools + ")"
}
