package rules

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"bottega/backend/internal/config/mcpfile"
)

// placeholder takes in an awk program, a price and an escaped dollar too, so that they stay as they are.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'\{[^'\n]*\}'|\$\d+[.,]\d|\\\$|\$ARGUMENTS(?:\[\d+\]|\b)|\$\{CLAUDE_\w+\}|\$\w+`)
})

const inlineCommandNote = "\n\n[The commands above that are marked with ! have not been run. Run them first, and read their output in their place.]"

// Fill returns the text of a command or a skill with the words that follow its name in their places.
func (l *Library) Fill(g Guide, arguments string) string {
	arguments = strings.TrimSpace(arguments)
	words := mcpfile.Split(arguments)
	word := func(n int) string { return strings.Join(words[min(n, len(words)):min(n+1, len(words))], "") }
	// Claude Code used to count from $1 and now counts from $0, and both kinds of file exist.
	first := 1
	if slices.Contains(placeholder().FindAllString(g.Body, -1), "$0") {
		first = 0
	}
	filled := placeholder().ReplaceAllStringFunc(g.Body, func(written string) string {
		number, notNumber := strconv.Atoi(strings.Trim(strings.TrimPrefix(written[1:], "ARGUMENTS"), "[]"))
		switch {
		case written == "$ARGUMENTS":
			return arguments
		case written == "${CLAUDE_PROJECT_DIR}":
			return l.ws.Root()
		case written == "${CLAUDE_SKILL_DIR}":
			return filepath.Dir(g.File)
		case strings.HasPrefix(written, "$ARGUMENTS[") && notNumber == nil:
			return word(min(number, len(words)))
		case slices.Contains(g.parameters, written[1:]):
			return word(slices.Index(g.parameters, written[1:]))
		case g.isClaudes() && notNumber == nil && number >= first && number-first < len(words):
			return word(number - first)
		}
		return written
	})
	if g.inlineCommandLine() > 0 {
		filled += inlineCommandNote
	}
	return filled
}

var inlineCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)(?:^|[ \t])!`[^`\n]+`|^```!") })

// inlineCommandLine finds the first command whose output Claude Code would put into the text, or returns 0.
func (g Guide) inlineCommandLine() int {
	if !g.isClaudes() {
		return 0
	}
	if at := inlineCommand().FindStringIndex(g.text); at != nil {
		return g.skipped + strings.Count(g.text[:at[0]], "\n") + 1
	}
	return 0
}
