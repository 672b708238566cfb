package tool

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// aliases are other agents' names for our arguments. Only names with the same meaning and unit
// belong here: a timeout, for one, ends a command, and block_until_ms does not.
var aliases = map[string][]string{
	"path":               {"file_path", "file", "filename", "target_file", "absolute_path", "directory", "dir", "dir_path", "target_directory"},
	"paths":              {"path", "files"},
	"contents":           {"content", "text", "file_text"},
	"old_string":         {"old_str", "old_text"},
	"new_string":         {"new_str", "new_text"},
	"patch":              {"input", "patch_text"},
	"command":            {"cmd"},
	"description":        {"explanation"},
	"working_directory":  {"cwd", "workdir", "working_dir", "directory", "dir", "dir_path"},
	"pattern":            {"regex", "query"},
	"glob":               {"include", "include_pattern", "glob_pattern"},
	"glob_pattern":       {"pattern", "glob"},
	"target_directory":   {"path", "directory", "dir", "dir_path", "cwd"},
	"target_directories": {"path", "paths", "target_directory"},
	"target_notebook":    {"notebook_path", "path"},
	"head_limit":         {"limit", "max_results"},
	"num_results":        {"limit", "max_results"},
	"-A":                 {"after", "after_context", "context_after"},
	"-B":                 {"before", "before_context", "context_before"},
	"-C":                 {"context", "context_lines"},
	"-i":                 {"ignore_case", "case_insensitive"},
	"search_term":        {"query"},
	"toolName":           {"tool"},
	"arguments":          {"args"},
}

var withoutSeparators = strings.NewReplacer("_", "", "-", "")

// SameName reports whether two names differ only in style, as todo_write and TodoWrite do.
// The case of a single letter counts, since grep's -c is not its -C.
func SameName(a, b string) bool {
	a, b = withoutSeparators.Replace(a), withoutSeparators.Replace(b)
	return a == b || len(a) > 1 && strings.EqualFold(a, b)
}

// rename maps fields to their names in the schema.
// It rejects an unknown field, because ignoring it would run a different call from the one that the model meant.
func rename(fields map[string]any, schema *jsonschema.Schema) (map[string]any, error) {
	known := map[string]any{}
	for _, given := range slices.Sorted(maps.Keys(fields)) {
		value := fields[given]
		if value == nil {
			continue
		}
		at := slices.IndexFunc(schema.PropertyOrder, func(name string) bool { return SameName(name, given) })
		if at < 0 {
			at = slices.IndexFunc(schema.PropertyOrder, func(name string) bool {
				return slices.ContainsFunc(aliases[name], func(alias string) bool { return SameName(alias, given) })
			})
		}
		if at < 0 {
			return nil, fmt.Errorf("there is no argument %q, so nothing was done", given)
		}
		name := schema.PropertyOrder[at]
		if other, twice := known[name]; twice && !reflect.DeepEqual(other, value) {
			return nil, fmt.Errorf("the argument %q is given under two names, with different values", name)
		}
		known[name] = value
	}
	return known, nil
}
