package claudefile

import (
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Rule names tool calls, as Read, Bash(git diff *) and mcp__tracker do.
type Rule struct {
	// Spec narrows Tool to some commands, paths, hosts or subagents. It is empty for every call.
	Tool, Spec string
}

// ParseRule reads one rule.
func ParseRule(text string) (Rule, error) {
	tool, spec, narrowed := strings.Cut(strings.TrimSpace(text), "(")
	spec, closed := strings.CutSuffix(spec, ")")
	if tool == "" || narrowed != closed || strings.ContainsAny(tool, " \t:)[]{}\"'") {
		return Rule{}, fmt.Errorf("%q is not a tool's name, such as Read or Bash(git diff *)", text)
	}
	if spec = strings.TrimSpace(spec); spec == "*" {
		spec = ""
	}
	return Rule{tool, spec}, nil
}

// ParseRules reads a list of rules, which are separated by commas or spaces and may be quoted.
func ParseRules(list string) (rules []Rule, err error) {
	depth := 0
	parts := func(char rune) bool {
		switch char {
		case '(':
			depth++
		case ')':
			depth--
		}
		return depth == 0 && strings.ContainsRune(", \t\"'[]", char)
	}
	start := 0
	for at, char := range list + "," {
		if !parts(char) && at < len(list) {
			continue
		}
		if text := list[start:at]; text != "" {
			rule, err := ParseRule(text)
			if err != nil {
				return nil, err
			}
			rules = append(rules, rule)
		}
		start = at + 1
	}
	return rules, nil
}

func (r Rule) String() string {
	if r.Spec == "" {
		return r.Tool
	}
	return r.Tool + "(" + r.Spec + ")"
}

// Glob is a pattern of absolute paths.
type Glob struct {
	pattern string
	// word appears in every matching path. It lets a search of a large tree skip most of the matching.
	word string
}

var globEscapes = strings.NewReplacer(`*`, `\*`, `?`, `\?`, `[`, `\[`, `{`, `\{`)

// Glob reads Spec as a path. A bare name matches at any depth. If wide is set, so does any relative path that does not start with ./.
func (r Rule) Glob(root, anchor string, wide bool) Glob {
	dir, rest := root, strings.TrimSuffix(r.Spec, "/")
	switch {
	case strings.HasPrefix(rest, "//"):
		dir = filepath.VolumeName(root) + "/"
	case strings.HasPrefix(rest, "~/"):
		dir, rest = Home(), rest[1:]
	case strings.HasPrefix(rest, "/"):
		dir = anchor
	case !strings.HasPrefix(rest, "../") && !strings.HasPrefix(rest, "./") && (wide || !strings.Contains(rest, "/")):
		rest = "**/" + rest
	}
	glob := Glob{pattern: foldCase(path.Join(globEscapes.Replace(filepath.ToSlash(dir)), rest))}
	for word := range strings.FieldsFuncSeq(path.Clean("/"+rest), func(char rune) bool { return strings.ContainsRune("/*?", char) }) {
		if len(word) > len(glob.word) && !strings.ContainsAny(rest, `[{\`) {
			glob.word = foldCase(word)
		}
	}
	return glob
}

// Covers reports whether the pattern names a path, or a folder above it.
func (g Glob) Covers(abs string) bool {
	abs = foldCase(filepath.ToSlash(abs))
	return strings.Contains(abs, g.word) && (doublestar.MatchUnvalidated(g.pattern, abs) || doublestar.MatchUnvalidated(g.pattern+"/**", abs))
}

func foldCase(text string) string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return strings.ToLower(text)
	}
	return text
}
