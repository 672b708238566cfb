// Package readonly tells whether a shell command can only read, and only within the workspace.
//
// It knows a short list of programs and of their options, and whatever it does not know is not
// read-only. Its answers hold for a fresh bash that has the variables from Environment.
package readonly

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/proc/shells"
	"bottega/backend/internal/workspace/git"
)

// maxCommand keeps deep nesting away from a parser that recurses.
const maxCommand = 16 << 10

// Scope is what a command may read. Its functions take absolute paths with links resolved.
type Scope struct {
	Readable func(path string) bool
	Hidden   func(path string, isDir bool) bool
}

// Report is what was found in a command.
type Report struct {
	// Obstacle is the first thing that keeps the command from being read-only. If there is none, Confirm decides.
	Obstacle string
	// Others are the words of each plain call of a program that is not known to be read-only.
	Others [][]string
	// Opaque is set when there are obstacles besides Others, such as a redirection to a file.
	Opaque bool
	// Hidden are the hidden files that the command names to a program that would show them.
	Hidden  []string
	UsesGit bool

	costly []func(context.Context) error
}

// Inspect examines a command that would start in dir. It runs nothing and walks no folder.
func Inspect(command, dir string, scope Scope) Report {
	if shells.Agent().IsPowerShell() {
		return inspectPowerShell(command, dir, scope)
	}
	in := &inspection{scope: scope, source: command}
	if !scope.Readable(dir) {
		in.obstruct("It would run outside the workspace")
	}
	if file := parse(command); file == nil {
		in.obstruct("It cannot be parsed")
	} else {
		in.statements(file.Stmts, []string{dir})
	}
	return in.Report
}

// Confirm makes the checks that walk folders or ask git, and returns the obstacle that they find, if any.
func (r Report) Confirm(ctx context.Context) string {
	for _, check := range r.costly {
		if err := check(ctx); err != nil {
			return sentence(err)
		}
	}
	return ""
}

// parse returns nil for bad syntax, and for the forms on which the parser and bash might disagree.
func parse(command string) *syntax.File {
	odd := func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\t' }
	continued := strings.Count(command, "\\\n")
	if len(command) > maxCommand || strings.ContainsFunc(command, odd) ||
		continued != strings.Count(command, " \\\n") || continued > 0 && strings.Contains(command, "#") {
		return nil
	}
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	agreed := true
	syntax.Walk(file, func(node syntax.Node) bool {
		if comment, ok := node.(*syntax.Comment); ok {
			at := comment.Pos().Offset()
			agreed = agreed && (at == 0 || strings.ContainsRune(" \t\n", rune(command[at-1])))
		}
		return agreed
	})
	if !agreed {
		return nil
	}
	return file
}

// inspection is one pass over a command.
type inspection struct {
	Report
	scope  Scope
	source string
	// repository is set if git may write to it, and writesGit once a command has.
	repository *git.Repo
	writesGit  bool
}

func (in *inspection) obstruct(obstacle string) {
	in.Obstacle, in.Opaque = cmp.Or(in.Obstacle, obstacle), true
}

// quote is a node's own text, cut short.
func (in *inspection) quote(node syntax.Node) string {
	const maxQuoted = 60
	return "`" + clip.Line(in.source[node.Pos().Offset():node.End().Offset()], maxQuoted) + "`"
}

func sentence(err error) string {
	text := err.Error()
	return strings.ToUpper(text[:1]) + text[1:]
}
