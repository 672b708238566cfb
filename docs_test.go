package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bottega/internal/testkit"
)

var (
	fencedCode  = regexp.MustCompile("(?ms)^```.*?^```")
	inlineCode  = regexp.MustCompile("`[^`\n]*`")
	localLink   = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func prose(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedCode.ReplaceAllString(string(text), "")
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestTheManualsLinksResolve(t *testing.T) {
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md") {
		for _, link := range localLink.FindAllStringSubmatch(inlineCode.ReplaceAllString(prose(t, page), ""), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, target)
			} else if anchor != "" && !slices.Contains(anchors(prose(t, target)), anchor) {
				t.Errorf("%s links to #%s, which is no heading of %s", page, anchor, target)
			}
		}
	}
}

func TestTheManualStaysShort(t *testing.T) {
	const limit = 22_000
	if words := len(strings.Fields(joined(t, "README.md") + joined(t, "docs/*.md"))); words > limit {
		t.Errorf("README.md and docs/*.md have %d words, and the limit is %d", words, limit)
	}
}

// What a user can type or a model can call must be named in the manual.
func TestTheManualNamesEveryFlagVariableAndTool(t *testing.T) {
	for _, surface := range []struct{ sources, pattern, prefix, pages string }{
		{"backend/cmd/bottega/*.go", `Flags\(\)\.\w+\((?:&[\w.]+, )?"([a-z-]+)"`, "--", "docs/cli.md"},
		{"backend/internal/config/*.go", `"(BOTTEGA_\w+)"`, "`", "docs/settings.md"},
		{"backend/internal/home/*.go", `"(BOTTEGA_\w+)"`, "`", "docs/settings.md"},
		{"backend/internal/tools/*/*.go", `tool\.Define\("(\w+)"`, "`", "docs/*.md"},
	} {
		manual := joined(t, surface.pages)
		found := regexp.MustCompile(surface.pattern).FindAllStringSubmatch(joined(t, surface.sources), -1)
		if len(found) == 0 {
			t.Errorf("nothing in %s matches %s", surface.sources, surface.pattern)
		}
		for _, match := range found {
			if !strings.Contains(manual, surface.prefix+match[1]) {
				t.Errorf("%s is missing from %s", match[1], surface.pages)
			}
		}
	}
}

// joined is the text of all the files that match a pattern, without Go's tests.
func joined(t *testing.T, pattern string) (all string) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		if !strings.HasSuffix(path, "_test.go") {
			text, err := os.ReadFile(path)
			testkit.Must(t, err)
			all += string(text)
		}
	}
	return all
}
