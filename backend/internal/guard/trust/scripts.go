package trust

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxHashed is the size past which a script is known by its size and date.
const maxHashed = 8 << 20

var scriptExtensions = strings.Fields(".sh .bash .zsh .py .js .mjs .cjs .ts .mts .rb .pl .php .lua .go .jar .ps1")

// scriptAmong returns the words of a call that name its code: a program with a path, and the first
// script. Later ones are more likely what it works on.
func scriptAmong(words []string) (scripts []string) {
	if len(words) > 0 && strings.Contains(words[0], "/") {
		scripts = append(scripts, words[0])
	}
	at := slices.IndexFunc(words, func(word string) bool {
		return slices.Contains(scriptExtensions, filepath.Ext(word)) && !strings.ContainsAny(word, "*=")
	})
	if at >= 0 {
		scripts = append(scripts, words[at])
	}
	return slices.Compact(scripts)
}

// namedScripts finds the scripts in a shell command, as it writes them.
func namedScripts(command string) (scripts []string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	home, _ := os.UserHomeDir()
	config := &expand.Config{Env: expand.ListEnviron("CURSOR_PROJECT_DIR=${workspaceFolder}", "CLAUDE_PROJECT_DIR=${workspaceFolder}", "PWD=.", "HOME="+home)}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			var words []string
			for _, arg := range call.Args {
				if !substitutes(arg) {
					word, _ := expand.Literal(config, arg) // one that fails names nothing
					words = append(words, word)
				}
			}
			scripts = append(scripts, scriptAmong(words)...)
		}
		return true
	})
	return scripts
}

func substitutes(word *syntax.Word) (found bool) {
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			found = true
		}
		return !found
	})
	return found
}

func (t Trust) scriptsOf(command string) []string { return t.inWorkspace(namedScripts(command)) }

func (t Trust) inWorkspace(names []string) (paths []string) {
	for _, name := range names {
		path, err := t.Workspace.Resolve(strings.ReplaceAll(name, "${workspaceFolder}", t.Workspace.Root()))
		if rel, inside := t.Workspace.Rel(path); err == nil && inside && rel != "." {
			paths = append(paths, path)
		}
	}
	return paths
}

// hasScriptIn reports whether a command names a script by its path from dir.
func hasScriptIn(dir, command string) bool {
	return slices.ContainsFunc(namedScripts(command), func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil && !filepath.IsAbs(name)
	})
}

func scriptDigest(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return "none"
	}
	if info.Size() > maxHashed {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	file, err := os.Open(path)
	if err != nil {
		return "unreadable"
	}
	defer file.Close()
	sum := sha256.New()
	_, _ = io.Copy(sum, file) // a partial read gives a different digest, which is safe
	return fmt.Sprintf("%x", sum.Sum(nil))
}
