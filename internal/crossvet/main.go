// Crossvet does what `go vet` does, for other systems and without cgo.
//
// `go vet` would first compile every dependency for each system, which takes minutes. This reads
// only the declarations of the dependencies, from source.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/analysis/suite/vet"
	"golang.org/x/tools/go/packages"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: crossvet SYSTEM/ARCH PACKAGE...")
	}
	debug.SetGCPercent(400) // nearly all that it makes stays in use
	faults, err := check(os.Args[1], os.Args[2:])
	if err != nil {
		log.Fatal(err)
	}
	if slices.Sort(faults); len(faults) > 0 {
		log.Fatalf("On %s:\n%s", os.Args[1], strings.Join(slices.Compact(faults), "\n"))
	}
}

func check(target string, patterns []string) (faults []string, err error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	system, arch, _ := strings.Cut(target, "/")
	loaded, err := packages.Load(&packages.Config{
		Mode:  packages.LoadAllSyntax | packages.NeedModule,
		Env:   append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0"),
		Tests: true,
		ParseFile: func(files *token.FileSet, path string, text []byte) (*ast.File, error) {
			if strings.HasPrefix(path, root+string(filepath.Separator)) {
				return parser.ParseFile(files, path, text, parser.ParseComments)
			}
			return declarations(files, path, text)
		},
	}, patterns...)
	if err != nil {
		return nil, err
	}
	for p := range packages.Postorder(loaded) {
		for _, fault := range p.Errors {
			// The other type errors are caused by the missing bodies.
			if fault.Kind != packages.TypeError || strings.HasPrefix(fault.Pos, root+string(filepath.Separator)) {
				faults = append(faults, fault.Error())
			}
		}
		p.IllTyped, p.Imports = false, nil // so that the analysers skip the dependencies
	}
	if len(faults) > 0 {
		return faults, nil
	}
	return analyse(slices.DeleteFunc(loaded, func(p *packages.Package) bool { return strings.HasSuffix(p.ID, ".test") }))
}

func declarations(files *token.FileSet, path string, text []byte) (*ast.File, error) {
	file, err := parser.ParseFile(files, path, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return file, nil
}

func analyse(ours []*packages.Package) (faults []string, err error) {
	graph, err := checker.Analyze(vet.Suite, ours, nil)
	if err != nil {
		return nil, err
	}
	for _, action := range graph.Roots {
		if action.Err != nil {
			return nil, fmt.Errorf("%s: %w", action, action.Err)
		}
		for _, found := range action.Diagnostics {
			faults = append(faults, fmt.Sprintf("%s: %s", action.Package.Fset.Position(found.Pos), found.Message))
		}
	}
	return faults, nil
}
