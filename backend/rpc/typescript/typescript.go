// Package typescript generates TypeScript declarations for an rpc server's methods and the types that they use.
package typescript

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"bottega/backend/rpc"
)

type generator struct {
	// root is the module's folder. Constants and parameter names are read from its source, because reflection cannot see them.
	root     string
	packages map[string][]*ast.File
	types    map[string]string
	named    map[string]reflect.Type
}

// Generate declares one interface for each set of methods, by name.
func Generate(root string, interfaces map[string]map[string]rpc.Method) string {
	g := generator{root, map[string][]*ast.File{}, map[string]string{}, map[string]reflect.Type{}}
	var methods strings.Builder
	for _, name := range slices.Sorted(maps.Keys(interfaces)) {
		fmt.Fprintf(&methods, "\nexport interface %s {\n", name)
		for _, called := range slices.Sorted(maps.Keys(interfaces[name])) {
			methods.WriteString(g.method(called, interfaces[name][called]))
		}
		methods.WriteString("}\n")
	}
	out := "// Generated from the Go sources by `make generate`. Do not edit.\n"
	for _, name := range slices.Sorted(maps.Keys(g.types)) {
		out += "\n" + g.types[name] + "\n"
	}
	return out + methods.String()
}

// method declares only the types of a stream, which the page's connection opens by itself.
func (g generator) method(name string, m rpc.Method) string {
	if m.Stream != nil {
		g.typeOf(m.Stream)
		return ""
	}
	names := g.parameters(m.Service, m.Name)
	names = names[len(names)-len(m.Arguments):] // a context comes first
	for n, argument := range m.Arguments {
		names[n] += ": " + g.typeOf(argument)
		if argument.Kind() == reflect.Pointer {
			names[n] += " | null"
		}
	}
	result := "void"
	if m.Result != nil {
		result = g.typeOf(m.Result)
	}
	return fmt.Sprintf("  %s(%s): Promise<%s>;\n", strings.ToLower(name[:1])+name[1:], strings.Join(names, ", "), result)
}

// parameters finds a method on a type, or on those that it embeds. It returns nil if there is none.
func (g generator) parameters(t reflect.Type, method string) []string {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	var found *ast.FuncType
	g.inspect(t, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Name.Name == method && node.Recv != nil && strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*") == t.Name() {
				found = node.Type
			}
		case *ast.Field:
			if declared, is := node.Type.(*ast.FuncType); is && t.Kind() == reflect.Interface && len(node.Names) == 1 && node.Names[0].Name == method {
				found = declared
			}
		}
	})
	if found != nil {
		names := []string{}
		for _, group := range found.Params.List {
			for _, name := range group.Names {
				names = append(names, name.Name)
			}
		}
		return names
	}
	for n := 0; t.Kind() == reflect.Struct && n < t.NumField(); n++ {
		if field := t.Field(n); field.Anonymous {
			if names := g.parameters(field.Type, method); names != nil {
				return names
			}
		}
	}
	return nil
}

// inspect visits the source of a type's package, if that is ours.
func (g generator) inspect(t reflect.Type, visit func(ast.Node)) {
	dir, ours := strings.CutPrefix(t.PkgPath(), "bottega/")
	if ours && g.packages[dir] == nil {
		paths, _ := filepath.Glob(filepath.Join(g.root, dir, "*.go")) // the pattern is well formed
		for _, path := range paths {
			if file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution); err == nil && !strings.HasSuffix(path, "_test.go") {
				g.packages[dir] = append(g.packages[dir], file)
			}
		}
	}
	for _, file := range g.packages[dir] {
		for node := range ast.Preorder(file) {
			visit(node)
		}
	}
}

func (g generator) typeOf(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[json.RawMessage]():
		return "unknown"
	case t == reflect.TypeFor[[]byte](), t == reflect.TypeFor[string](): // bytes are base64
		return "string"
	case kind == reflect.Pointer:
		return g.typeOf(t.Elem())
	case kind == reflect.Slice:
		return g.typeOf(t.Elem()) + "[]"
	case kind == reflect.Map:
		return "Record<string, " + g.typeOf(t.Elem()) + ">"
	case kind == reflect.Bool:
		return "boolean"
	case t.ConvertibleTo(reflect.TypeFor[float64]()):
		return "number"
	case g.named[t.Name()] == nil:
		g.named[t.Name()] = t
		g.types[t.Name()] = g.declare(t)
	case g.named[t.Name()] != t:
		panic(fmt.Sprintf("%s and %s would have one name in TypeScript", t, g.named[t.Name()]))
	}
	return t.Name()
}

func (g generator) declare(t reflect.Type) string {
	if t.Kind() == reflect.String {
		var values []string
		g.inspect(t, func(node ast.Node) {
			if spec, is := node.(*ast.ValueSpec); is && spec.Type != nil && len(spec.Values) == 1 && types.ExprString(spec.Type) == t.Name() {
				values = append(values, types.ExprString(spec.Values[0]))
			}
		})
		return fmt.Sprintf("export type %s = %s;", t.Name(), strings.Join(values, " | "))
	}
	out := "export interface " + t.Name() + " {\n"
	for field := range t.Fields() {
		key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "-" {
			continue
		} else if key == "" {
			panic(fmt.Sprintf("%s.%s has no name in JSON", t, field.Name))
		}
		fieldType := g.typeOf(field.Type)
		if option != "" {
			key += "?"
		} else if fieldType != "unknown" && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Map}, field.Type.Kind()) {
			fieldType += " | null"
		}
		out += fmt.Sprintf("  %s: %s;\n", key, fieldType)
	}
	return out + "}"
}
