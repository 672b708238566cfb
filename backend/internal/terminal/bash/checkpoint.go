package bash

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A shell cannot be asked for its state while it waits for a program. So that the folder of
// `cd web && npm start` still reaches the next shell, a report is put in after the `cd`.

const maxCheckpoints = 8

// insertion is text to go into a command at an offset.
type insertion struct {
	at   int
	text string
}

// addCheckpoints puts a report after the top-level steps that change the folder or variables,
// wherever that cannot alter what the command does. parsed may be nil.
func addCheckpoints(command string, parsed *syntax.File, atStart bool) (script string, count int) {
	checkpoint := "{ " + report(midway) + " || :; } 2>/dev/null"
	var insertions []insertion
	if atStart {
		insertions = append(insertions, insertion{0, checkpoint + "; "})
	}
	for i := 0; parsed != nil && i < len(parsed.Stmts); i++ {
		stmt := parsed.Stmts[i]
		at := int(stmt.Pos().Offset())
		if i > 0 && changesState(parsed.Stmts[i-1]) && followsSeparator(command[:at]) && !looksBack(stmt) {
			insertions = append(insertions, insertion{at, checkpoint + "; "})
		}
		for _, at := range andsAfterChanges(stmt) {
			if strings.HasPrefix(command[at:], "&&") {
				insertions = append(insertions, insertion{at, " && " + checkpoint + " "})
			}
		}
	}
	insertions = insertions[:min(len(insertions), maxCheckpoints)]
	for _, in := range slices.Backward(insertions) {
		command = command[:in.at] + in.text + command[in.at:]
	}
	return command, len(insertions)
}

func followsSeparator(before string) bool {
	before = strings.TrimRight(before, " \t")
	return strings.HasSuffix(before, ";") || strings.HasSuffix(before, "\n")
}

// andsAfterChanges returns, in order, the offset of each && that follows a change of state.
func andsAfterChanges(stmt *syntax.Stmt) []int {
	list, ok := stmt.Cmd.(*syntax.BinaryCmd)
	if !ok || stmt.Background || !isList(list) {
		return nil
	}
	offsets := andsAfterChanges(list.X)
	if list.Op == syntax.AndStmt && changesState(list.X) && !looksBack(list.Y) {
		offsets = append(offsets, int(list.OpPos.Offset()))
	}
	return offsets
}

// looksBack tells whether a statement may use what the one before it left: its status or its last word.
func looksBack(stmt *syntax.Stmt) (found bool) {
	syntax.Walk(stmt, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.ParamExp:
			found = found || node.Param != nil && slices.Contains([]string{"?", "_", "PIPESTATUS"}, node.Param.Value)
		case *syntax.CallExpr:
			found = found || len(node.Args) == 1 && slices.Contains([]string{"exit", "return"}, node.Args[0].Lit())
		}
		return !found
	})
	return found
}

func isList(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt }

// changesState tells whether a statement may end with a change of folder or variables.
func changesState(stmt *syntax.Stmt) bool {
	if stmt.Background {
		return false
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.DeclClause:
		return true
	case *syntax.CallExpr:
		return len(cmd.Args) > 0 && slices.Contains([]string{"cd", "pushd", "popd", "source", ".", "unset"}, cmd.Args[0].Lit())
	case *syntax.BinaryCmd:
		return isList(cmd) && (changesState(cmd.Y) || cmd.Op == syntax.OrStmt && changesState(cmd.X))
	}
	return false
}
