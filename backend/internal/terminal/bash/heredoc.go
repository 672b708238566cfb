package bash

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// catHeredoc matches the way in which models write a commit message, up to its first line.
var catHeredoc = regexp.MustCompile(`^\$\(\s*cat <<\s*(?:'(\w+)'|"(\w+)")[ \t]*\n`)

// inlineHeredocs turns each "$(cat <<'EOF' … EOF)" into a quoted string with the same value. Bash 3.2 looks
// for the closing bracket without regard to the here-document, so it fails on an apostrophe and cuts the text at `1)`.
func inlineHeredocs(command string, parsed *syntax.File) string {
	if parsed == nil || !strings.Contains(command, "<<") {
		return command
	}
	var found []*syntax.CmdSubst
	syntax.Walk(parsed, func(node syntax.Node) bool {
		if quoted, ok := node.(*syntax.DblQuoted); ok {
			for _, part := range quoted.Parts {
				if substitution, ok := part.(*syntax.CmdSubst); ok {
					found = append(found, substitution)
				}
			}
			return false
		}
		inner, isSubstitution := node.(*syntax.CmdSubst)
		return !isSubstitution || !inner.Backquotes // where backslashes mean something else
	})
	slices.SortFunc(found, func(a, b *syntax.CmdSubst) int { return int(b.Pos().Offset()) - int(a.Pos().Offset()) })
	for _, substitution := range found {
		start, end := substitution.Pos().Offset(), substitution.End().Offset()
		opening := catHeredoc.FindStringSubmatch(command[start:end])
		if opening == nil {
			continue
		}
		text, rest, _ := strings.Cut(command[int(start)+len(opening[0])-1:end], "\n"+opening[1]+opening[2]+"\n")
		if strings.TrimSpace(rest) == ")" {
			command = command[:start] + `"` + quote(strings.TrimRight(strings.TrimPrefix(text, "\n"), "\n")) + `"` + command[end:]
		}
	}
	return command
}
