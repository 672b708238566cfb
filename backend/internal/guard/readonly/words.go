package readonly

import (
	"io/fs"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"bottega/backend/internal/workspace"
)

// maxGlobbed bounds the folders that one pattern may search.
const maxGlobbed = 2000

// arguments returns the words that a program would get.
func (in *inspection) arguments(args []*syntax.Word, dir string) (words []string, understood bool) {
	for n, arg := range args {
		expanded, understood := in.expand(arg, dir)
		if !understood && n > 0 && args[0].Lit() == "echo" {
			understood = in.printable(arg.Parts, dir)
		}
		if !understood {
			in.obstruct("What " + in.quote(arg) + " expands to is not known in advance")
			return nil, false
		}
		words = append(words, expanded...)
	}
	return words, true
}

// printable reports whether a word of unknown value may be passed to echo.
func (in *inspection) printable(parts []syntax.WordPart, dir string) bool {
	return !slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			return !in.printable(part.Parts, dir)
		case *syntax.ParamExp:
			return !slices.Contains([]string{"`$?`", "`$PWD`"}, in.quote(part))
		case *syntax.CmdSubst:
			in.statements(part.Stmts, []string{dir})
			return part.Backquotes || part.TempFile || part.ReplyVar
		}
		return !plain(part) || isPattern(part)
	})
}

// expand returns what a word becomes, if that can be told without running anything.
func (in *inspection) expand(word *syntax.Word, dir string) (words []string, understood bool) {
	if inner, ok := word.Parts[0].(*syntax.ProcSubst); ok && len(word.Parts) == 1 && inner.Op == syntax.CmdIn {
		in.statements(inner.Stmts, []string{dir})
		return []string{devNull}, true
	}
	if message, ok := commitMessage(word); ok && in.repository != nil {
		return []string{message}, true
	}
	if slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool { return !plain(part) }) || hasBraces(word) {
		return nil, false
	}
	searched := 0
	list := func(folder string) ([]fs.DirEntry, error) {
		if searched++; searched > maxGlobbed || workspace.Remote(folder, dir) {
			return nil, fs.ErrInvalid
		}
		return os.ReadDir(folder)
	}
	words, err := expand.Fields(&expand.Config{Env: expand.ListEnviron("PWD=" + dir), ReadDir2: list}, word)
	if err != nil || searched > maxGlobbed || len(words) == 0 {
		return nil, false
	}
	leaves := func(match string) bool { return !in.scope.Readable(resolve(dir, match)) }
	return words, !slices.ContainsFunc(word.Parts, isPattern) || !slices.ContainsFunc(words, leaves)
}

// plain reports whether a part is text, or a pattern of * and ? that every bash matches alike.
func plain(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.Lit:
		text := part.Value
		home := strings.HasPrefix(text, "~") || strings.Contains(text, "=~") || strings.Contains(text, ":~")
		dots := isPattern(part) && (strings.HasPrefix(text, ".") && !strings.HasPrefix(text, "./") || strings.Contains(text, "/.")) // .* may match ..
		return !home && !dots && (text == "[" || !strings.Contains(text, "["))
	case *syntax.SglQuoted:
		return !part.Dollar
	case *syntax.DblQuoted:
		return !part.Dollar && !slices.ContainsFunc(part.Parts, func(inner syntax.WordPart) bool {
			_, isText := inner.(*syntax.Lit)
			return !isText
		})
	}
	return false
}

func isPattern(part syntax.WordPart) bool {
	text, ok := part.(*syntax.Lit)
	return ok && strings.ContainsAny(text.Value, "*?")
}

// hasBraces finds what may be a list such as {a,b}, and lets HEAD@{1} pass.
func hasBraces(word *syntax.Word) bool {
	var bare string
	for _, part := range word.Parts {
		if text, ok := part.(*syntax.Lit); ok {
			bare += text.Value
		}
	}
	_, rest, opens := strings.Cut(bare, "{")
	return opens && (strings.Contains(rest, ",") || strings.Contains(rest, ".."))
}
