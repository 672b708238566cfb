package mcp

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"bottega/backend/event"
	"bottega/backend/internal/atomicfile"
	"bottega/backend/internal/clip"
)

const (
	// resultsFolder cannot be a server's, since fileName returns no leading dot.
	resultsFolder = ".results"
	resultLife    = 7 * 24 * time.Hour
	maxFileName   = 120
	// lookPatience is how long after a server starts that a read of its folder waits for it.
	lookPatience = 30 * time.Second
)

// fileName makes a name safe as one part of a path, on every system. A name that has to change gets a
// hash, so that two names never share a file.
func fileName(name string) string {
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_. @+", r) {
			return r
		}
		return '_'
	}, name)
	safe = strings.Trim(strings.ToValidUTF8(safe[:min(len(safe), maxFileName)], ""), ". ")
	if safe == name && filepath.IsLocal(name) {
		return name
	}
	return withHash(strings.ReplaceAll(safe, ".", "_"), name)
}

func withHash(safe, name string) string {
	return fmt.Sprintf("%s~%.4x", safe, sha256.Sum256([]byte(name)))
}

type descriptor struct {
	Name         string `json:"name"`
	Description  string `json:"description"`
	InputSchema  any    `json:"inputSchema"`
	OutputSchema any    `json:"outputSchema,omitempty"`
	Annotations  any    `json:"annotations,omitempty"`
}

type resourceEntry struct {
	URI         string `json:"uri,omitempty"`
	Template    string `json:"uriTemplate,omitempty"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	MimeType    string `json:"mimeType,omitempty"`
}

// files returns the content of a server's folder, by relative path.
func (c *catalog) files() map[string][]byte {
	files, taken := map[string][]byte{}, map[string]bool{}
	for _, tool := range c.tools {
		name := fileName(tool.Name)
		if taken[strings.ToLower(name)] { // some file systems fold case
			name = withHash(name, tool.Name)
		}
		taken[strings.ToLower(name)] = true
		d := descriptor{Name: tool.Name, Description: tool.Description, InputSchema: tool.InputSchema, OutputSchema: tool.OutputSchema}
		if tool.Annotations != nil {
			d.Annotations = tool.Annotations
		}
		files[filepath.Join("tools", name+".json")] = encode(d, "  ")
	}
	var resources []resourceEntry
	for _, r := range c.resources {
		resources = append(resources, resourceEntry{URI: r.URI, Name: r.Name, Description: r.Description, MimeType: r.MIMEType})
	}
	for _, t := range c.templates {
		resources = append(resources, resourceEntry{Template: t.URITemplate, Name: t.Name, Description: t.Description, MimeType: t.MIMEType})
	}
	if resources != nil {
		files["resources.json"] = encode(resources, "  ")
	}
	if c.instructions != "" {
		files["instructions.md"] = []byte(c.instructions)
	}
	return files
}

// write brings a folder up to date, a whole file at a time, since another process may be reading or writing it.
func (c *catalog) write(folder string) error {
	files := c.files()
	err := os.MkdirAll(filepath.Join(folder, "tools"), 0o700)
	for name, data := range files {
		if path := filepath.Join(folder, name); err == nil {
			if old, _ := os.ReadFile(path); !bytes.Equal(old, data) {
				err = atomicfile.WriteCache(path, data)
			}
		}
	}
	return errors.Join(err, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if name = filepath.FromSlash(name); err == nil && !entry.IsDir() && files[name] == nil && entry.Name()[0] != '.' {
			_ = os.Remove(filepath.Join(folder, name)) // the other process may have been first
		}
		return err
	}))
}

// encode takes only what has come from JSON, and so cannot fail.
func encode(value any, indent string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	_ = encoder.Encode(value)
	return out.Bytes()
}

// Text is a string as it is, and any other value as JSON.
func Text(value any) string {
	if text, ok := value.(string); ok {
		return text
	}
	return string(bytes.TrimSpace(encode(value, "")))
}

// AwaitDescriptors is for a call that is about to look at a path, or to run a command, that names the
// descriptors' folder. It waits for the servers concerned, and says why the files of any are missing or old.
func (s *Set) AwaitDescriptors(ctx context.Context, text string) (notes []string) {
	var concerned []*server
	for _, v := range s.list() {
		if strings.Contains(text+string(filepath.Separator), v.folder+string(filepath.Separator)) {
			concerned = append(concerned, v)
		}
	}
	if concerned == nil && !strings.Contains(text, filepath.Join(s.Dir, resultsFolder)) {
		concerned = s.list()
	}
	for _, v := range concerned {
		now, _ := v.now()
		deadline := now.since.Add(lookPatience)
		if now.state != event.McpStarting {
			deadline = time.Now().Add(sideTimeout)
		}
		waiting, cancel := context.WithDeadline(ctx, deadline)
		now, _ = v.settle(waiting)
		cancel()
		switch _, missing := os.Stat(filepath.Join(v.folder, "tools")); {
		case now.state == event.McpStarting:
			notes = append(notes, fmt.Sprintf("The MCP server %q is still starting, so its files may be missing. Look again later.", v.Name))
		case now.catalog == nil && now.state != event.McpOff:
			notes = append(notes, "Note: "+v.unusable(oneLine(now.problem)).Error())
		case now.catalog != nil && missing != nil: // another process has cleared it
			_ = now.catalog.write(v.folder) // the read itself will report any error
		}
	}
	return notes
}

// Tools names a server's tools, or is empty while it is not ready.
func (s *Set) Tools(name string) string {
	if v, err := s.find(name); err == nil {
		if now, _ := v.now(); now.catalog != nil {
			return clip.Head(strings.Join(now.catalog.toolNames(), ", "), maxToolNames)
		}
	}
	return ""
}

// Save keeps a result for a week, in a file that the model may read.
func (s *Set) Save(data []byte, extension string) (path string, err error) {
	dir := filepath.Join(s.Dir, resultsFolder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > resultLife {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next result tries again
		}
	}
	path = filepath.Join(dir, fmt.Sprintf("%.8x%s", sha256.Sum256(data), extension))
	return path, os.WriteFile(path, data, 0o600)
}
