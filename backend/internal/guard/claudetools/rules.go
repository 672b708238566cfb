package claudetools

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/config/claudefile"
)

// Rule is a rule with the folders from which its paths are taken.
type Rule struct {
	claudefile.Rule
	Root, Anchor string
}

// Touches reports whether the rule matches any part of a use. When unsure it returns true, which is the safe answer for a deny rule.
func (r Rule) Touches(use Use) bool {
	switch {
	case !r.names(use):
		return false
	case r.Spec == "":
		return true
	case use.Names[0] == "Bash":
		commands, _ := commandsOf(use.Subject)
		return slices.ContainsFunc(append(commands, []string{use.Subject}), r.touchesCommand)
	}
	return r.fits(use, true)
}

func (r Rule) names(use Use) bool {
	if r.Spec != "" && use.Writes && slices.Contains([]string{"Edit", "Write", "MultiEdit"}, r.Tool) {
		return true // a path rule applies to every way of changing the file
	}
	return slices.ContainsFunc(use.Names, r.isNamed)
}

// isNamed takes our own names too, which Cursor's files use, and a server's name for all its tools.
func (r Rule) isNamed(name string) bool {
	isServer := strings.HasPrefix(r.Tool, "mcp__") && strings.HasPrefix(name, r.Tool+"__")
	return isServer || strings.EqualFold(r.Tool, name) || namesOf(r.Tool)[0] == name || fitsWildcards(r.Tool, name)
}

func (r Rule) fits(use Use, wide bool) bool {
	if host, isHost := strings.CutPrefix(r.Spec, "domain:"); isHost {
		return fitsWildcards(strings.ToLower(host), use.Subject)
	} else if use.Path != "" {
		return r.Glob(r.Root, r.Anchor, wide).Covers(use.Path)
	}
	return tool.SameName(r.Spec, use.Subject)
}

// wrappers run the command that follows them.
var wrappers = strings.Fields("sudo env time timeout nice nohup stdbuf command exec xargs")

func (r Rule) touchesCommand(words []string) bool {
	for from := range words {
		byName := append([]string{filepath.Base(words[from])}, words[from+1:]...)
		if r.fitsCommand(words[from:]) || r.fitsCommand(byName) {
			return true
		} else if !slices.Contains(wrappers, words[0]) {
			break
		}
	}
	return false
}

// fitsCommand lets a last " *", or the older ":*", stand for no further words too.
func (r Rule) fitsCommand(words []string) bool {
	line := strings.Join(words, " ")
	for _, ending := range []string{":*", " *"} {
		if start, found := strings.CutSuffix(r.Spec, ending); found {
			return fitsWildcards(start+" *", line+" ")
		}
	}
	return fitsWildcards(r.Spec, line)
}

func fitsWildcards(pattern, text string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == text
	}
	fits, _ := regexp.MatchString(`(?s)^`+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+`$`, text)
	return fits
}

// commandsOf returns the words of each command in a line. plain is false if the line does more than run them.
func commandsOf(line string) (commands [][]string, plain bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil, false
	}
	plain = true
	unquote := strings.NewReplacer(`"`, "", `'`, "", `\`, "")
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			var words []string
			for _, word := range node.Args {
				words = append(words, unquote.Replace(line[word.Pos().Offset():word.End().Offset()]))
			}
			commands = append(commands, words)
		case *syntax.Assign, *syntax.DeclClause, *syntax.FuncDecl:
			plain = false
		case *syntax.Redirect:
			plain = plain && slices.Contains([]string{"/dev/null", "1", "2"}, node.Word.Lit()) && (node.Op == syntax.DplOut || node.Word.Lit() == "/dev/null")
		}
		return true
	})
	return commands, plain
}
