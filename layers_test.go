package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers lists the folders from the top down. Those on one line do not know each other.
var layers = [][]string{
	{"."},
	{"app", "backend/cmd", "eval"},
	{"backend/rpc"},
	{"backend/engine"},
	{"backend/internal/doctor"},
	{"backend/internal/project"},
	{"backend/internal/checkout"},
	{"backend/internal/home", "backend/internal/editor", "backend/internal/uploads"},
	{"backend/internal/acp"},
	{"backend/internal/chat", "backend/internal/tools", "backend/internal/bugs"},
	{"backend/internal/guard"},
	{"backend/internal/agent"},
	{"backend/internal/sourcecontrol", "backend/internal/worktree"},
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
	{"backend/internal/atomicfile", "backend/internal/bus", "backend/internal/chans", "backend/internal/clip"},
	{"backend/internal/robustio"},
	{"backend/event", "backend/fault", "backend/detach", "backend/plural", "backend/escape"},
	{"backend/internal/editor/editorapi", "backend/internal/sourcecontrol/gitapi", "backend/internal/search/searchapi", "backend/internal/lsp/lspapi", "backend/internal/worktree/worktreeapi"},
	{"backend/internal/review/reviewapi", "backend/internal/config/setting"},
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

// A type spread over many small files is still one large type.
func TestNoTypeInTheMiddleHasManyMethods(t *testing.T) {
	for _, dir := range []string{"engine", "internal/project", "internal/checkout", "internal/home", "internal/editor", "internal/chat"} {
		methods := map[string]int{}
		for _, match := range regexp.MustCompile(`(?m)^func \((?:\w+ )?\*?(\w+)\)`).FindAllStringSubmatch(joined(t, "backend/"+dir+"/*.go"), -1) {
			if methods[match[1]]++; methods[match[1]] == 31 && match[1] != "rig" {
				t.Errorf("%s.%s has over 30 methods", dir, match[1])
			}
		}
		if len(methods) == 0 {
			t.Errorf("%s has no methods", dir)
		}
	}
}
