// Package config keeps what belongs to the user rather than to a workspace: settings, keys and recent folders.
package config

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
)

// Home is where settings and data are kept.
type Home struct {
	// Login, if set, reads a variable of the login shell. Keys are looked for there last.
	Login func(name string) string

	settingsDir, dataDir string
	keychain             keychain
	// getenv, if set, replaces the process's environment.
	getenv func(name string) string
	// lastGood stays in force while the settings file has an error.
	lastGood atomic.Pointer[storedSettings]
}

// HomeAt keeps everything in dir, which is absolute. With a getenv, it reads its variables from that.
func HomeAt(dir string, getenv func(name string) string) *Home {
	return &Home{settingsDir: dir, dataDir: dir, keychain: systemKeychain{}, getenv: getenv}
}

// FindHome uses BOTTEGA_HOME, or else the operating system's usual folders. It creates nothing.
func FindHome() (*Home, error) {
	if dir := os.Getenv("BOTTEGA_HOME"); dir != "" {
		dir, err := filepath.Abs(dir)
		return HomeAt(dir, nil), err
	}
	settings, err := os.UserConfigDir()
	if err != nil {
		return nil, fmt.Errorf("cannot find a folder for settings (%w); set BOTTEGA_HOME to one", err)
	}
	data, err := userDataDir(settings)
	if err != nil {
		return nil, fmt.Errorf("cannot find a folder for data (%w); set BOTTEGA_HOME to one", err)
	}
	return &Home{settingsDir: filepath.Join(settings, "bottega"), dataDir: filepath.Join(data, "bottega"), keychain: systemKeychain{}}, nil
}

func userDataDir(settings string) (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // LocalAppData, which does not roam
	case "darwin":
		return settings, nil
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// Dirs are all the folders that hold our own files.
func (h *Home) Dirs() []string { return []string{h.settingsDir, h.dataDir} }

// DataDir holds all but the settings and keys.
func (h *Home) DataDir() string { return h.dataDir }

// CacheDir holds what can be made again.
func (h *Home) CacheDir() string { return filepath.Join(h.dataDir, "cache") }

// WorkspaceDir creates and returns the private data folder of the workspace at root, with links resolved.
func (h *Home) WorkspaceDir(root string) (string, error) {
	dir := h.dirOf(root)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", fmt.Errorf("cannot create Bottega's data folder (%w); set BOTTEGA_HOME to a folder that you can write to", err)
	}
	return filepath.EvalSymlinks(dir)
}

func (h *Home) dirOf(root string) string {
	sum := sha256.Sum256([]byte(root))
	return filepath.Join(h.dataDir, "workspaces", fmt.Sprintf("%x", sum[:8]))
}

// KnownAs returns root, unless its data is stored under the letter case that the user typed.
// The first release did that on case-insensitive Linux disks.
func (h *Home) KnownAs(root, typed string) string {
	typed, _ = filepath.Abs(typed)
	if typed, _ = filepath.EvalSymlinks(typed); typed != root && strings.EqualFold(typed, root) {
		if _, err := os.Stat(h.dirOf(typed)); err == nil {
			return typed
		}
	}
	return root
}
