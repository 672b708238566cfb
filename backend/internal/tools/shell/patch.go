package shell

import (
	"errors"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	errPatch = errors.New("this is a patch, not a command, so nothing was run. Make the change with your file editing tool")
	// patchLine starts a line of a patch or a diff, or a call of another agent's patch program.
	patchLine = regexp.MustCompile("^(```\\w*\\s+)?(\\*\\*\\* |--- |\\+\\+\\+ |@@|diff --git |apply_?patch\\b)")
)

// isPatch reports whether the shell would run the lines of a patch, in which a ">" overwrites a file.
// A patch in quotes or in a here-document, as for git apply, is only data.
func isPatch(command string) bool {
	found := patchLine.MatchString(strings.TrimSpace(command))
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(command)) {
		if err != nil {
			break
		}
		syntax.Walk(statement, func(node syntax.Node) bool {
			if call, ok := node.(*syntax.CallExpr); ok && patchLine.MatchString(command[call.Pos().Offset():]) {
				found = true
			}
			return !found
		})
	}
	return found
}
