package ignore

import (
	"bytes"
	"os"
	"slices"
	"sync"

	"github.com/git-pkgs/gitignore"
)

const (
	maxRuleFileSize = 4 << 20
	maxCompiled     = 20_000
)

// Cache keeps compiled patterns and lists of tracked files for as long as their files
// stay the same. The zero value is ready, and is safe for concurrent use.
type Cache struct {
	mutex    sync.Mutex
	compiled map[extension]*patterns
	indexes  map[string]*index
}

// patterns is a chain of ignore files, compiled together because a later one can
// bring back a folder that an earlier one excludes.
type patterns struct {
	sources []source
	matcher *gitignore.Matcher
}

type source struct {
	text  []byte
	scope string
}

type extension struct {
	parent      *patterns
	file, scope string
}

// extend returns parent followed by the patterns in file, which apply below scope.
func (c *Cache) extend(parent *patterns, file, scope string) *patterns {
	text := readRuleFile(file)
	if len(text) == 0 {
		return parent
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	key := extension{parent, file, scope}
	if old := c.compiled[key]; old != nil && bytes.Equal(old.sources[len(old.sources)-1].text, text) {
		return old
	}
	if c.compiled == nil || len(c.compiled) >= maxCompiled {
		c.compiled = map[extension]*patterns{}
	}
	c.compiled[key] = compile(parent, source{text, scope})
	return c.compiled[key]
}

func compile(parent *patterns, last source) *patterns {
	chain := &patterns{matcher: gitignore.New("")}
	if parent != nil {
		chain.sources = slices.Clone(parent.sources)
	}
	chain.sources = append(chain.sources, last)
	for _, source := range chain.sources {
		chain.matcher.AddPatterns(source.text, source.scope)
	}
	return chain
}

// readRuleFile returns nothing for a file that is missing, huge, or would block, as a pipe does.
func readRuleFile(path string) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxRuleFileSize {
		return nil
	}
	text, _ := os.ReadFile(path)
	return text
}
