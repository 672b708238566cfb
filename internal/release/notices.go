package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// notices holds the licence texts of each part, by its name and version.
type notices map[string][]string

var licenceFile = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|copyright|notice|patents|ofl)([-_.].*)?$`)

func writeNotices(path string) error {
	found := notices{}
	if err := errors.Join(found.addGo("linux", "darwin", "windows"), found.addNpm(),
		found.add("LiteLLM's list of models", "backend/internal/llm/catalog")); err != nil {
		return err
	}
	// Many parts have the very same text, which is then given once.
	parts := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if len(found[name]) == 0 {
			return fmt.Errorf("%s states no licence, so it cannot be shipped", name)
		}
		text := strings.Join(found[name], "\n\n")
		parts[text] = append(parts[text], name)
	}
	var sections []string
	for text, names := range parts {
		sections = append(sections, strings.Join(names, "\n")+"\n\n"+text)
	}
	slices.Sort(sections)
	const opening = "Bottega, on one system or another, contains the following work by others."
	rule := "\n\n" + strings.Repeat("=", 78) + "\n"
	return os.WriteFile(path, []byte(opening+rule+strings.Join(sections, rule)+"\n"), 0o644)
}

// add takes the licence files that lie in dir.
func (n notices) add(name, dir string) error {
	entries, err := os.ReadDir(dir)
	texts := n[name]
	for _, entry := range entries {
		if entry.IsDir() || !licenceFile.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return err
		}
		if text := strings.TrimSpace(strings.ReplaceAll(string(data), "\r\n", "\n")); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	n[name] = texts
	return err
}

// addGo takes the packages that are linked for any of the systems.
func (n notices) addGo(systems ...string) error {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}{{"\t"}}{{.Dir}}{{"\t"}}{{$.Dir}}{{"\t"}}{{join $.EmbedFiles "\t"}}{{end}}{{end}}`
	for _, system := range systems {
		listed, err := askGo(system, "list", "-deps", "-tags", "desktop,production,webkit2_41", "-f", format, ".", "./backend/cmd/bottega")
		if err != nil {
			return err
		}
		for line := range strings.Lines(listed) {
			if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) >= 3 {
				if err := n.addPackage(fields[0], fields[1], fields[2], fields[3:]); err != nil {
					return err
				}
			}
		}
	}
	root, err := askGo(runtime.GOOS, "env", "GOROOT")
	name := "The Go standard library " + runtime.Version()
	if err = errors.Join(err, n.add(name, root)); len(n[name]) == 0 { // distributions keep it elsewhere
		n[name] = []string{"Copyright The Go Authors, under the BSD 3-Clause licence: https://go.dev/LICENSE"}
	}
	return err
}

// addPackage takes the package in dir, with the folders above it in its module and the programs that it embeds.
func (n notices) addPackage(module, moduleDir, dir string, embedded []string) error {
	for ; len(dir) >= len(moduleDir); dir = filepath.Dir(dir) {
		if err := n.add(module, dir); err != nil {
			return err
		}
	}
	return n.addPrebuilt(module, embedded)
}

func askGo(system string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env, command.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=1"), os.Stderr
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}

// addNpm takes all that the page depends on, its fonts included.
func (n notices) addNpm() error {
	var lock struct {
		Packages map[string]struct {
			Version, License string
			Dev, DevOptional bool
		}
	}
	data, err := os.ReadFile("frontend/package-lock.json")
	if err = errors.Join(err, json.Unmarshal(data, &lock)); err != nil {
		return err
	}
	for dir, p := range lock.Packages {
		const folder = "node_modules/"
		if dir == "" || p.Dev || p.DevOptional {
			continue
		}
		name := dir[strings.LastIndex(dir, folder)+len(folder):] + " " + p.Version
		if err := n.add(name, filepath.Join("frontend", dir)); err != nil {
			return fmt.Errorf("%w; run `npm ci` in frontend", err)
		}
		if len(n[name]) == 0 && p.License != "" {
			n[name] = []string{"Under the licence " + p.License + ". The package holds no copy of it."}
		}
	}
	return nil
}
