package bash

import (
	"slices"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Outline is what a command needs from the user's environment, as far as its text shows.
type Outline struct {
	// Calls are the names that it runs and does not define.
	Calls []string
	// Folder is where its first step goes, if that is a cd.
	Folder string
}

// Read outlines a command.
func Read(command string) (outline Outline) {
	parsed := parse(command)
	if parsed == nil || len(parsed.Stmts) == 0 {
		return outline
	}
	var defined []string
	syntax.Walk(parsed, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				defined = append(defined, node.Name.Value)
			}
		case *syntax.CallExpr:
			if len(node.Args) > 0 && node.Args[0].Lit() != "" {
				outline.Calls = append(outline.Calls, node.Args[0].Lit())
			}
		}
		return true
	})
	slices.Sort(outline.Calls)
	outline.Calls = slices.DeleteFunc(slices.Compact(outline.Calls), func(name string) bool { return slices.Contains(defined, name) })
	outline.Folder = firstFolder(parsed.Stmts[0])
	return outline
}

func firstFolder(stmt *syntax.Stmt) string {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		if isList(cmd) {
			return firstFolder(cmd.X)
		}
	case *syntax.CallExpr:
		if len(cmd.Args) == 2 && cmd.Args[0].Lit() == "cd" {
			dir, _ := literal(cmd.Args[1])
			return dir
		}
	}
	return ""
}

// literal returns a word's text, unless that depends on a variable or a command.
func literal(word *syntax.Word) (text string, ok bool) {
	ok = true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			ok = false
		}
		return ok
	})
	if !ok {
		return "", false
	}
	text, err := expand.Literal(&expand.Config{}, word)
	return text, err == nil
}
