package readonly

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// A `cd` may or may not have run by the time of a later part. So each function here takes all the
// folders that the shell may be in, and returns those that it may be in afterwards.

const maxFolders = 16

func (in *inspection) statements(list []*syntax.Stmt, dirs []string) []string {
	for _, stmt := range list {
		dirs = in.statement(stmt, dirs)
	}
	return dirs
}

func (in *inspection) statement(stmt *syntax.Stmt, dirs []string) []string {
	if stmt.Background || stmt.Coprocess {
		in.obstruct("It leaves " + in.quote(stmt) + " running")
	}
	for _, redirect := range stmt.Redirs {
		in.redirect(redirect, dirs)
	}
	after := in.command(stmt.Cmd, dirs)
	if len(stmt.Redirs) > 0 { // one that fails skips the command
		return in.either(dirs, after)
	}
	return after
}

func (in *inspection) command(command syntax.Command, dirs []string) []string {
	switch command := command.(type) {
	case nil:
	case *syntax.CallExpr:
		return in.call(command, dirs)
	case *syntax.Block:
		return in.statements(command.Stmts, dirs)
	case *syntax.Subshell:
		in.statements(command.Stmts, dirs)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return in.statement(command.Stmt, dirs)
		}
	case *syntax.BinaryCmd:
		first := in.statement(command.X, dirs)
		if command.Op == syntax.AndStmt || command.Op == syntax.OrStmt {
			return in.either(first, in.statement(command.Y, first))
		}
		in.statement(command.Y, dirs) // each part of a pipe has a shell of its own
	default:
		in.obstruct(in.quote(command) + " is not known to be read-only")
	}
	return dirs
}

func (in *inspection) either(some, others []string) []string {
	dirs := slices.Compact(slices.Sorted(slices.Values(slices.Concat(some, others))))
	if len(dirs) > maxFolders {
		in.obstruct("It changes folder too often to follow")
		return dirs[:1]
	}
	return dirs
}

func (in *inspection) redirect(redirect *syntax.Redirect, dirs []string) {
	if _, isText := quotedText(redirect); isText && in.repository != nil {
		return
	}
	standard := func(fd string) bool { return fd == "0" || fd == "1" || fd == "2" }
	for _, dir := range dirs {
		words, understood := in.expand(redirect.Word, dir)
		if !understood || len(words) != 1 || redirect.N != nil && !standard(redirect.N.Value) {
			in.obstruct(in.quote(redirect) + " cannot be followed")
			return
		}
		switch redirect.Op {
		case syntax.WordHdoc:
		case syntax.RdrIn:
			if err := (place{in, dir}).content(words[0]); err != nil {
				in.obstruct(sentence(err))
			}
		case syntax.Hdoc, syntax.DashHdoc:
			in.obstruct("It has a here-document")
		default:
			isCopy := (redirect.Op == syntax.DplOut || redirect.Op == syntax.DplIn) && standard(words[0])
			if !isCopy && words[0] != devNull {
				in.obstruct(in.quote(redirect) + " writes to a file")
			}
		}
	}
}

var harmlessVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((LANG|LC_[A-Z]+|TZ|NO_COLOR|COLUMNS)=[\w.@-]*|(GIT_)?PAGER=cat)$`)
})

func (in *inspection) call(call *syntax.CallExpr, dirs []string) (after []string) {
	for _, assign := range call.Assigns {
		if len(call.Args) == 0 || !harmlessVariable().MatchString(strings.Trim(in.quote(assign), "`")) {
			in.obstruct(in.quote(assign) + " sets a variable")
		}
	}
	if len(call.Args) == 0 {
		return dirs
	}
	in.UsesGit = in.UsesGit || slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return word.Lit() == "git" })
	for _, dir := range dirs {
		after = in.either(after, []string{in.callFrom(call, dir)})
	}
	return after
}

// callFrom returns the folder that the shell is in after the call.
func (in *inspection) callFrom(call *syntax.CallExpr, dir string) string {
	words, understood := in.arguments(call.Args, dir)
	if !understood {
		return dir
	}
	if words[0] == "cd" {
		target, err := place{in, dir}.enter(words[1:])
		if err != nil {
			in.obstruct(sentence(err))
		}
		return cmp.Or(target, dir)
	}
	if err := (place{in, dir}).run(words); err != nil {
		in.Obstacle = cmp.Or(in.Obstacle, sentence(err))
		if !slices.ContainsFunc(in.Others, func(other []string) bool { return slices.Equal(other, words) }) {
			in.Others = append(in.Others, words)
		}
	}
	return dir
}
