//go:build live

package index

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"bottega/backend/internal/search/embedtest"
	"bottega/backend/internal/search/words"
)

// corpus is a real code base. Those that are held out had no part in choosing weights or rules.
type corpus struct {
	name, source, version string
	// folder is the part of it that holds its source, if that is not all.
	folder  string
	heldOut bool
}

func corpora() []corpus {
	return []corpus{
		{"go-git", "module", "github.com/go-git/go-git/v5@v5.19.4", "", false},
		{"flask", "pip", "3.0.3", "", false},
		{"rich", "pip", "13.9.4", "", false},
		{"axios", "npm", "1.7.9", "", false},
		{"zod", "npm", "3.25.76", "src", false},
		{"rxjs", "npm", "7.8.1", "src", false},
		{"pydantic", "pip", "2.9.2", "", true},
		{"gson", "maven", "com.google.code.gson:gson:2.11.0", "com/google/gson", true},
		{"net/http", "go", "", "", true},
		{"httpx", "pip", "0.27.2", "", true},
		{"fastify", "npm", "4.28.1", "", true},
	}
}

// question is answered by any passage of its files or, if it has a line, by the one that holds that.
type question struct {
	kind, text string
	files      []string
	line       int
}

func (c corpus) fetch(t *testing.T) string {
	run := func(program string, args ...string) []byte { return embedtest.Run(t, nil, program, args...) }
	dir := filepath.Join(embedtest.Cache(t), c.name+"-"+c.version)
	_, missing := os.Stat(filepath.Join(dir, c.name))
	switch {
	case c.source == "go":
		return filepath.Join(goSource(t), c.name)
	case c.source == "module":
		var module struct{ Dir string }
		must(t, json.Unmarshal(run("go", "mod", "download", "-json", c.version), &module))
		return module.Dir
	case missing == nil:
	case c.source == "pip":
		run("python3", "-m", "pip", "install", "--no-deps", "--no-compile", "--target", dir, c.name+"=="+c.version)
	case c.source == "maven":
		run("mvn", "--quiet", "dependency:unpack", "-Dartifact="+c.version+":jar:sources", "-DoutputDirectory="+filepath.Join(dir, c.name), "-DmarkersDirectory="+dir)
	default:
		must(t, os.MkdirAll(dir, 0o700))
		archive := strings.TrimSpace(string(run("npm", "pack", "--silent", "--pack-destination", dir, c.name+"@"+c.version)))
		run("tar", "xzf", filepath.Join(dir, archive), "-C", dir, "--exclude", "package/dist") // bundles, which a checkout lacks
		must(t, os.Rename(filepath.Join(dir, "package"), filepath.Join(dir, c.name)))
	}
	return filepath.Join(dir, c.name)
}

// prepare makes a copy from which some doc comments are gone, and gives those among the questions.
func (c corpus) prepare(t *testing.T) (dir string, questions []question) {
	dir = t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(c.fetch(t), c.folder))))
	table, err := os.ReadFile("testdata/queries.tsv")
	must(t, err)
	for row := range strings.Lines(string(table)) {
		if cells := strings.Split(row, "\t"); cells[0] == c.name {
			q := question{kind: cells[1], text: cells[2], files: strings.Fields(cells[3])}
			for _, name := range q.files {
				_, err := os.Stat(filepath.Join(dir, name))
				must(t, err)
			}
			questions = append(questions, q)
		}
	}
	return dir, append(questions, takeComments(t, dir)...)
}

const commentsTaken = 40

type comment struct {
	question
	from, to int
}

// takeComments blanks doc comments chosen by their hash. The query is the first sentence, less the name that it documents.
func takeComments(t *testing.T, dir string) (questions []question) {
	patterns := map[string]*regexp.Regexp{
		".go": regexp.MustCompile(`(?m)(?P<doc>(?:^//.*\n)+)func (?:\(.*?\) )?(?P<name>\w+)`),
		".py": regexp.MustCompile(`def (?P<name>\w+)\([^"]*?:\n\s+(?P<doc>"""(?s:.*?)""")`),
		".js": regexp.MustCompile(`(?P<doc>/\*\*(?:[^*]|\*[^/])*\*/)\s*(?:export |default |async |function |const |static )*(?P<name>\w+)(?: ?\(| = (?:\(|function))`),
	}
	marks, sentence := regexp.MustCompile(`(?m)^\s*(//|/\*\*|\*/?)|"""`), regexp.MustCompile(`(?s)^.*?(\.\s|\n\s*\n|\n\s*[@:]|$)`)
	var comments []comment
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		pattern := patterns[filepath.Ext(name)]
		if pattern == nil || strings.Contains(name, "test") || strings.Contains(name, "example") {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		for _, at := range pattern.FindAllSubmatchIndex(text, -1) {
			doc, defined := at[2*pattern.SubexpIndex("doc"):], at[2*pattern.SubexpIndex("name"):]
			first := strings.Fields(sentence.FindString(strings.TrimSpace(marks.ReplaceAllString(string(text[doc[0]:doc[1]]), ""))))
			if first = slices.DeleteFunc(first, func(word string) bool { return word == string(text[defined[0]:defined[1]]) }); len(first) >= 5 && len(first) <= 30 {
				line := 1 + strings.Count(string(text[:defined[0]]), "\n")
				comments = append(comments, comment{question{"doc comment", strings.Join(first, " "), []string{name}, line}, doc[0], doc[1]})
			}
		}
		return err
	}))
	uses := map[string]int{}
	for _, c := range comments {
		uses[c.text]++
	}
	comments = slices.DeleteFunc(comments, func(c comment) bool { return uses[c.text] > 1 })
	slices.SortFunc(comments, func(a, b comment) int { return cmp.Compare(words.TermOf(a.text), words.TermOf(b.text)) })
	for _, c := range comments[:min(len(comments), commentsTaken)] {
		path := filepath.Join(dir, c.files[0])
		text, err := os.ReadFile(path)
		must(t, err)
		for at := c.from; at < c.to; at++ {
			if text[at] != '\n' {
				text[at] = ' '
			}
		}
		must(t, os.WriteFile(path, text, 0o600))
		questions = append(questions, c.question)
	}
	return questions
}
