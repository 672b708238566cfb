package editor

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/lsp/protocol"
)

const maxSnippetFile = 1 << 20

// Snippets is the service for the snippets in VS Code's .code-snippets files.
type Snippets struct {
	// Dirs hold those files.
	Dirs []string
	// Language returns the protocol's id for a file, or "".
	Language func(path string) string
}

// FoundSnippets are the snippets for one file, and why some files of snippets could not be read.
type FoundSnippets struct {
	Items    []lspapi.Completion `json:"items,omitempty"`
	Problems []string            `json:"problems,omitempty"`
}

type snippet struct {
	Prefix      protocol.OneOrMany[string] `json:"prefix"`
	Body        protocol.OneOrMany[string] `json:"body"`
	Description protocol.OneOrMany[string] `json:"description"`
	Scope       string                     `json:"scope"`
}

// scopes are VS Code's ids for common files that have no built-in server, where the id is not the extension.
var scopes = map[string]string{"md": "markdown", "sh": "shellscript", "yml": "yaml", "rb": "ruby", "cs": "csharp", "kt": "kotlin", "txt": "plaintext"}

// Snippets lists those whose scope has the file's language, or that have no scope.
func (s *Snippets) Snippets(path string) (found FoundSnippets) {
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
	languages := []string{s.Language(path), scopes[extension], extension}
	for _, dir := range s.Dirs {
		entries, _ := os.ReadDir(dir) // most folders have none
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".code-snippets" {
				continue
			}
			all, err := readSnippets(filepath.Join(dir, entry.Name()))
			if err != nil {
				found.Problems = append(found.Problems, err.Error())
			}
			for _, name := range slices.Sorted(maps.Keys(all)) {
				found.Items = append(found.Items, all[name].completions(name, languages)...)
			}
		}
	}
	return found
}

func readSnippets(path string) (all map[string]snippet, err error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSnippetFile {
		return nil, fmt.Errorf("%s must be a regular file of at most %d MiB", path, maxSnippetFile>>20)
	}
	err = jsonfile.File(path).Read(&all)
	return all, err
}

func (s snippet) completions(name string, languages []string) (items []lspapi.Completion) {
	scope := strings.Fields(strings.ReplaceAll(s.Scope, ",", " "))
	if len(scope) > 0 && !slices.ContainsFunc(scope, func(id string) bool { return slices.Contains(languages, id) }) {
		return nil
	}
	for _, prefix := range s.Prefix {
		items = append(items, lspapi.Completion{
			Label: prefix, Filter: prefix, Kind: "snippet", Detail: name, Docs: strings.Join(s.Description, "\n"), Text: strings.Join(s.Body, "\n"), Snippet: true,
		})
	}
	return items
}
