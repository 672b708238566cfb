package rules

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
)

// header is a guide's front matter. It looks like YAML and very often is not, so it is read by line.
type header struct {
	guide  *Guide
	fields map[string]*field
}

// field is a key's value: the rest of its line, and the lines that continue it.
type field struct {
	line  int
	lines []string
}

var keyLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\s*)["']?([A-Za-z][\w-]*)["']?\s*:(.*)$`) })

// parse takes the front matter off the guide's text.
func (h header) parse() {
	lines := strings.Split(h.guide.text, "\n")
	start := 0
	for start < len(lines)-1 && strings.TrimSpace(lines[start]) == "" {
		start++
	}
	if strings.TrimSpace(lines[start]) != "---" {
		return
	}
	for end := start + 1; end < len(lines); end++ {
		if strings.TrimRight(lines[end], " \t") == "---" {
			h.readFields(lines[start+1:end], start+2)
			h.guide.text, h.guide.skipped = strings.Join(lines[end+1:], "\n"), end+1
			return
		}
	}
	h.guide.fail(start+1, "the front matter that starts here has no closing ---")
}

func (h header) readFields(lines []string, firstNumber int) {
	var last *field
	indent := 0
	for n, line := range lines {
		line = strings.ReplaceAll(line, "\u00a0", " ") // text copied from a web page has non-breaking spaces
		text, key := strings.TrimSpace(line), keyLine().FindStringSubmatch(line)
		switch {
		case text == "" || text[0] == '#':
		case key != nil && (last == nil || len(key[1]) <= indent):
			last, indent = &field{line: firstNumber + n, lines: []string{strings.TrimSpace(key[3])}}, len(key[1])
			h.fields[foldKey(key[2])] = last
		case last != nil && strings.ContainsAny(line[:1], " \t-]\"'"):
			last.lines = append(last.lines, text)
		default:
			h.guide.warn(firstNumber+n, "this line is not of the form key: value, and is ignored")
		}
	}
}

// foldKey makes alwaysApply, always_apply and always-apply the same.
func foldKey(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(key), "-", ""), "_", "")
}

// text returns a value on one line, without its quotes or comment.
func (h header) text(key string) string {
	f := h.fields[foldKey(key)]
	if f == nil {
		return ""
	}
	if isBlockMark(f.lines[0]) {
		return strings.Join(f.lines[1:], " ")
	}
	value := withoutComment(strings.TrimSpace(strings.Join(f.lines, " ")))
	if value == "null" || value == "~" {
		return ""
	}
	return unquote(value)
}

func (h header) flag(key string) bool {
	switch value := strings.Trim(beforeHash(h.text(key)), `,"'`); strings.ToLower(value) {
	case "true", "yes", "on":
		return true
	case "", "false", "no", "off":
	default:
		h.guide.warn(h.line(key), fmt.Sprintf("%s should be true or false, not %q, and counts as false", key, value))
	}
	return false
}

// line is where a key stands, or 0.
func (h header) line(key string) int {
	if f := h.fields[foldKey(key)]; f != nil {
		return f.line
	}
	return 0
}

// skip names those of the keys that are there as having no effect.
func (h header) skip(keys ...string) {
	for _, key := range keys {
		if value := h.text(key); value != "" && value != "false" {
			h.guide.skip(h.line(key), key+" is not supported")
		}
	}
}

func (h header) words(key string) []string {
	return strings.FieldsFunc(h.list(key), func(char rune) bool { return strings.ContainsRune(", \t\"'", char) })
}

// list reads a list in either form, or one text with commas, as one text with commas.
func (h header) list(key string) string {
	f := h.fields[foldKey(key)]
	if f == nil {
		return ""
	}
	var items []string
	for _, line := range f.lines {
		if line = beforeHash(strings.TrimPrefix(line, "- ")); !isBlockMark(line) && line != "null" {
			items = append(items, line)
		}
	}
	list := strings.Trim(strings.Join(items, ","), ", ")
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1]
	}
	return list
}

func (h header) globs(key string) (globs []string) {
	for _, glob := range splitGlobs(globSpelling.Replace(h.list(key))) {
		if glob = strings.Trim(glob, " \t\"'"); !doublestar.ValidatePattern(glob) {
			h.guide.warn(h.line(key), fmt.Sprintf("%s is not a valid pattern, and matches nothing", glob))
		}
		if glob != "" {
			globs = append(globs, glob)
		}
	}
	return globs
}

// globSpelling fixes spaces after commas, spaces in place of them, and the slashes of Windows.
var globSpelling = strings.NewReplacer(", ", ",", " *", ",*", `\[`, `\[`, `\]`, `\]`, `\\`, "/", `\`, "/")

// splitGlobs splits at the commas that are not within a pair of braces.
func splitGlobs(list string) (globs []string) {
	depth, start := 0, 0
	for at, char := range list {
		switch {
		case char == '{' && strings.Contains(list[at:], "}"):
			depth++
		case char == '}' && depth > 0:
			depth--
		case char == ',' && depth == 0:
			globs, start = append(globs, list[start:at]), at+1
		}
	}
	return append(globs, list[start:])
}

func isBlockMark(value string) bool {
	return value != "" && strings.ContainsAny(value[:1], "|>") && strings.Trim(beforeHash(value), "|>+-") == ""
}

// beforeHash cuts the comment off a value that is not prose.
func beforeHash(value string) string {
	value, _, _ = strings.Cut(" "+strings.ReplaceAll(value, "\t", " "), " #")
	return strings.TrimSpace(value)
}

// withoutComment cuts at a # that stands as a word of its own, outside the value's quotes, so that "C#" and "#12" stay.
func withoutComment(value string) string {
	from := 0
	if value != "" && (value[0] == '"' || value[0] == '\'') {
		from = strings.LastIndexByte(value, value[0])
	}
	if at := strings.Index(" "+strings.ReplaceAll(value[from:], "\t", " ")+" ", " # "); at >= 0 {
		value = value[:from+at]
	}
	return strings.TrimSpace(value)
}

func unquote(value string) string {
	if len(value) < 2 || value[0] != value[len(value)-1] {
		return value
	}
	switch inner := value[1 : len(value)-1]; value[0] {
	case '"':
		return strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, " ").Replace(inner)
	case '\'':
		return strings.ReplaceAll(inner, "''", "'")
	}
	return value
}
