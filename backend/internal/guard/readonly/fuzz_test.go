//go:build unix

package readonly

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// FuzzInspect runs nothing. A second, plainer reading of the command must find nothing wrong with what Inspect lets through.
func FuzzInspect(f *testing.F) {
	for _, command := range slices.Concat(reading, writing) {
		f.Add(command)
	}
	root := f.TempDir()
	scope := Scope{
		Readable: func(path string) bool { return strings.HasPrefix(path+"/", root+"/") },
		Hidden:   func(string, bool) bool { return false },
	}
	f.Fuzz(func(t *testing.T, command string) {
		if Inspect(command, root, scope).Obstacle != "" {
			return
		}
		file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
		if err != nil {
			t.Fatalf("%q is read-only, yet has bad syntax: %v", command, err)
		}
		for node := range syntax.Preorder(file) {
			if acts(node) {
				t.Fatalf("%q is read-only, yet acts at %v", command, node.Pos())
			}
		}
	})
}

func acts(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.FuncDecl, *syntax.CoprocClause:
		return true
	case *syntax.CallExpr:
		return len(node.Args) > 0 && slices.Contains([]string{"touch", "rm", "tee", "eval", "bash", "xargs", "awk"}, node.Args[0].Lit())
	case *syntax.Redirect:
		target := node.Word.Lit()
		harmless := target == "" || strings.HasSuffix(target, "null") || node.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == ""
		return strings.Contains(node.Op.String(), ">") && !harmless
	}
	return false
}
