package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders from the top down. Those on one line do not know each other.
var layers = [][]string{
	{"."},
	{"app", "backend/cmd", "eval"},
	{"backend/engine"},
	{"backend/internal/chat", "backend/internal/tools"},
	{"backend/internal/guard"},
	{"backend/internal/agent"},
	{"backend/internal/sourcecontrol"},
	{"backend/internal/review"},
	{"backend/internal/search"},
	{"backend/internal/lsp", "backend/internal/mcp", "backend/internal/browser"},
	{"backend/internal/web"},
	{"backend/internal/terminal"},
	{"backend/internal/workspace"},
	{"backend/internal/proc"},
	{"backend/internal/store", "backend/internal/config"},
	{"backend/internal/llm"},
	{"backend/internal/patch", "backend/internal/notebook", "backend/internal/linediff"},
	{"backend/internal/textfile", "backend/internal/config/jsonfile"},
	{"backend/internal/atomicfile", "backend/internal/clip"},
	{"backend/event", "backend/fault", "backend/detach", "backend/plural", "backend/escape"},
	{"internal"},
}

// layerOf finds the nearest listed folder that holds dir.
func layerOf(t *testing.T, dir string) (depth int, name string) {
	for name = dir; name == dir || name != "."; name = path.Dir(name) {
		if depth = slices.IndexFunc(layers, func(names []string) bool { return slices.Contains(names, name) }); depth >= 0 {
			return depth, name
		}
	}
	t.Fatalf("%s has no place among the layers", dir)
	return 0, ""
}

func TestImportsPointDown(t *testing.T) {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{".git", "frontend", "testdata", "node_modules"}, entry.Name()) {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			checkImport(t, filepath.ToSlash(filepath.Dir(path)), strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkImport(t *testing.T, dir, imported string) {
	depth, layer := layerOf(t, dir)
	if strings.Contains(imported, "wailsapp") && layer != "app" && dir != "internal/blankpage" {
		t.Errorf("%s imports Wails", dir)
	}
	target, ours := strings.CutPrefix(imported, "bottega/")
	if !ours {
		return
	}
	targetDepth, targetLayer := layerOf(t, target)
	pastTheEngine := layer == "backend/cmd" && strings.HasPrefix(target, "backend/internal/")
	if pastTheEngine || (targetLayer != layer && targetDepth <= depth) {
		t.Errorf("%s imports %s", dir, target)
	}
}

// The engine's API is frozen at release, so it must not pin the types of the parts behind it.
func TestTheEngineExportsNoInternalType(t *testing.T) {
	paths, _ := filepath.Glob("backend/engine/*.go")
	for _, name := range slices.DeleteFunc(paths, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		internal := map[string]bool{}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			local := path.Base(imported)
			if spec.Name != nil {
				local = spec.Name.Name
			}
			internal[local] = strings.Contains(imported, "/internal/")
		}
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				return node.Recv == nil || ast.IsExported(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"))
			case *ast.SelectorExpr:
				if internal[types.ExprString(node.X)] {
					t.Errorf("%s exports %s", name, types.ExprString(node))
				}
			case *ast.BlockStmt:
				return false
			}
			return true
		})
	}
}
