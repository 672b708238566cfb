// Package claudefile reads Claude Code's settings files, and the rules by which they name tool calls.
package claudefile

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"bottega/backend/internal/config/jsonfile"
)

const maxSize = 1 << 20

// Names are a project's settings files. The user's home has only the first.
var Names = []string{".claude/settings.json", ".claude/settings.local.json"}

// Settings is what Bottega understands of one file.
type Settings struct {
	Path string `json:"-"`
	// Personal is set for the file in the user's home.
	Personal bool `json:"-"`
	// Err says why the file is not used. Nothing else is then set.
	Err error `json:"-"`
	// Members are all that the file has, understood or not.
	Members map[string]json.RawMessage `json:"-"`

	Hooks           map[string][]Group `json:"hooks"`
	DisableAllHooks bool               `json:"disableAllHooks"`
	DisabledServers []string           `json:"disabledMcpjsonServers"`
	Permissions     struct {
		Allow       []string `json:"allow"`
		Ask         []string `json:"ask"`
		Deny        []string `json:"deny"`
		Mode        string   `json:"defaultMode"`
		Directories []string `json:"additionalDirectories"`
	} `json:"permissions"`
}

// Group is the hooks that share a matcher.
type Group struct {
	Matcher string    `json:"matcher"`
	Hooks   []Handler `json:"hooks"`
}

// Handler is one hook as it is written.
type Handler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Timeout float64  `json:"timeout"` // in seconds
	If      string   `json:"if"`
	Async   bool     `json:"async"`
}

// Read returns the user's settings and then those of the project at root, as far as they exist.
func Read(root string) (all []Settings) {
	if home := Home(); home != "" && home != root {
		all = read(all, filepath.Join(home, Names[0]), true)
	}
	for _, name := range Names {
		all = read(all, filepath.Join(root, name), false)
	}
	return all
}

// Home is the user's home with links resolved, or "".
func Home() string {
	home, _ := os.UserHomeDir()
	if resolved, known := resolvedHomes.Load(home); known {
		return resolved.(string)
	}
	if resolved, err := filepath.EvalSymlinks(home); err == nil && home != "" {
		resolvedHomes.Store(home, resolved)
		return resolved
	}
	return home
}

// resolvedHomes saves a walk that each of the agent's steps would make six times.
var resolvedHomes sync.Map

func read(all []Settings, path string, personal bool) []Settings {
	info, err := os.Stat(path)
	if err != nil {
		return all
	}
	settings := Settings{Path: path, Personal: personal}
	if !info.Mode().IsRegular() || info.Size() > maxSize { // a repository may ship a link to a device
		err = fmt.Errorf("%s is not a regular file of at most %d MiB", path, maxSize>>20)
	} else if err = jsonfile.File(path).Read(&settings); err == nil {
		err = jsonfile.File(path).Read(&settings.Members)
	}
	if err != nil {
		settings = Settings{Path: path, Personal: personal, Err: err}
	}
	return append(all, settings)
}

// Anchor is the folder from which the file's rules take a path that starts with one slash.
func (s Settings) Anchor(root string) string {
	if s.Personal {
		return filepath.Dir(s.Path)
	}
	return root
}

// Unreadable returns the paths that the settings of root forbid to read.
func Unreadable(root string) (globs []Glob) {
	for _, settings := range Read(root) {
		for _, text := range settings.Permissions.Deny {
			if rule, err := ParseRule(text); err == nil && rule.Tool == "Read" && rule.Spec != "" {
				globs = append(globs, rule.Glob(root, settings.Anchor(root), true))
			}
		}
	}
	return globs
}
