package mcpfile

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"bottega/backend/internal/config/setting"
)

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([^{}]+)\}`) })

func folders(root string) map[string]string {
	home, _ := os.UserHomeDir()
	return map[string]string{
		"userHome": home, "workspaceFolder": root, "workspaceFolderBasename": filepath.Base(root),
		"pathSeparator": string(filepath.Separator), "/": string(filepath.Separator),
	}
}

// Expand replaces the variables in a definition, for the workspace at root. An unknown one stays as it is written.
func Expand(d setting.McpDefinition, root string, getenv func(name string) string) setting.McpDefinition {
	known := folders(root)
	expand := func(text string) string {
		return variable().ReplaceAllStringFunc(text, func(written string) string {
			name := written[2 : len(written)-1]
			if name, found := strings.CutPrefix(name, "env:"); found {
				name, fallback, _ := strings.Cut(name, ":-")
				return cmp.Or(getenv(name), fallback)
			} else if value, found := known[name]; found {
				return value
			}
			return written
		})
	}
	path := func(text string) string {
		if rest, found := strings.CutPrefix(text, "~/"); found {
			return known["userHome"] + string(filepath.Separator) + expand(rest)
		}
		return expand(strings.TrimSpace(text))
	}
	d.Command, d.EnvFile, d.Cwd, d.URL = path(d.Command), path(d.EnvFile), path(d.Cwd), strings.TrimSpace(expand(d.URL))
	d.Args, d.Env, d.Headers = eachOf(d.Args, expand), eachIn(d.Env, expand), eachIn(d.Headers, expand)
	if a := d.Auth; a != nil {
		d.Auth = &setting.McpAuth{ClientID: expand(a.ClientID), ClientSecret: expand(a.ClientSecret), Scopes: eachOf(a.Scopes, expand), Port: a.Port}
	}
	return d
}

func eachOf(texts []string, change func(string) string) (changed []string) {
	for _, text := range texts {
		changed = append(changed, change(text))
	}
	return changed
}

func eachIn(texts map[string]string, change func(string) string) map[string]string {
	changed := map[string]string{}
	for name, text := range texts {
		changed[name] = change(text)
	}
	return changed
}

// Words are the program and arguments of a local server that runs in dir. A command may be written
// as a whole line, with quotes around what holds spaces, unless a file has that very name.
func Words(d setting.McpDefinition, dir string) []string {
	words := []string{d.Command}
	if _, err := os.Stat(From(dir, d.Command)); err != nil && strings.ContainsAny(d.Command, " \t") {
		words = Split(d.Command)
	}
	return append(words, d.Args...)
}

// From takes a relative path from dir.
func From(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

var quotedWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([^\s"'=]*=)?(?:"([^"]*)"|'([^']*)')(?:\s|$)|(\S+)`) })

// Split splits a line at spaces outside quotes, which may follow a name=.
// Backslashes and apostrophes are ordinary characters, because paths and prose contain them.
func Split(line string) (words []string) {
	for _, match := range quotedWord().FindAllStringSubmatch(line, -1) {
		words = append(words, strings.Join(match[1:], ""))
	}
	return words
}
