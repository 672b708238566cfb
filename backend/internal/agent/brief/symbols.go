package brief

import (
	"fmt"
	"regexp"
	"strings"

	"bottega/backend/event"
)

// preamble matches a comment, a decorator or an attribute, which belongs to the declaration below it.
var preamble = regexp.MustCompile(`^\s*(//|/\*|\*[ /]|\*$|#[ \[]|#$|@)`)

// symbol attaches the declaration that a name such as cart.go#Cart.Add stands for, or its whole file if that cannot be found.
func (e *expander) symbol(text, name string) bool {
	path, symbol, _ := strings.Cut(name, "#")
	if path == "" || symbol == "" || strings.TrimRight(symbol, `.,;:!?)]"'`) != symbol {
		return false
	}
	abs, info, err := e.reach(path)
	if err != nil || info.IsDir() {
		return e.path(text, path)
	}
	mention, part := event.Mention{Kind: event.SymbolMention, Text: text}, Part{tag: fileTag, path: path}
	mention.Path, _ = e.Workspace.Rel(abs)
	e.Files = append(e.Files, abs)
	if part.body, err = e.file(abs, info); err != nil {
		e.attach(mention, part, err)
		return true
	}
	if found, missing := e.Declaration(e.ctx, abs, symbol); missing != nil {
		mention.Problem = "the whole file was sent instead: " + missing.Error()
	} else {
		lines, first := strings.Split(part.body, "\n"), found.Start.Line
		for first > 1 && first <= len(lines) && preamble.MatchString(lines[first-2]) {
			first--
		}
		part.path = fmt.Sprintf("%s:%d-%d", path, first, found.End.Line)
		part.body, err = lineRange(part.body, first, max(first, found.End.Line))
	}
	e.attach(mention, part, err)
	return true
}
