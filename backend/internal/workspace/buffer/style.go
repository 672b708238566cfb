package buffer

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/editorconfig"

	"bottega/backend/fault"
	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/textfile"
)

const (
	usualWidth   = 4
	maxWidth     = 16
	sampledLines = 2000
)

// styleOf follows .editorconfig, and where that is silent the file's own lines, and then its name.
func styleOf(abs string, lines []textfile.Line) editorapi.TextStyle {
	config := configOf(abs)
	width := func(name string) int {
		if n, _ := strconv.Atoi(config.Get(name)); n > 0 && n <= maxWidth {
			return n
		}
		return 0
	}
	tabs, spaces := indentation(filepath.Base(abs), lines)
	if named := config.Get("indent_style"); named == "tab" || named == "space" {
		tabs = named == "tab"
	}
	style := editorapi.TextStyle{
		Tabs: tabs, TabWidth: cmp.Or(width("tab_width"), width("indent_size"), usualWidth), Ending: "LF",
		TrimSpace: config.TrimTrailingWhitespace(), FinalNewline: config.InsertFinalNewline(),
	}
	if style.Width = cmp.Or(width("indent_size"), spaces); tabs || config.Get("indent_size") == "tab" {
		style.Width = style.TabWidth
	}
	if ending := strings.ToUpper(config.Get("end_of_line")); endings[ending] != "" {
		style.Ending = ending
	}
	return style
}

// configOf reads the files itself, so that one with a BOM works and a broken one hides no other.
func configOf(abs string) (config editorconfig.Section) {
	for dir := filepath.Dir(abs); ; dir = filepath.Dir(dir) {
		file := readConfig(filepath.Join(dir, editorconfig.DefaultName))
		name, _ := filepath.Rel(dir, abs) // both are absolute
		for _, section := range slices.Backward(file.Sections) {
			config.Add(matching(section, name)...)
		}
		if file.Root || dir == filepath.Dir(dir) {
			return config
		}
	}
}

func readConfig(path string) editorconfig.File {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return editorconfig.File{}
	}
	data, _ := readStart(path, shownText) // what cannot be read sets nothing
	text, _ := textfile.Plain(data)
	file, err := editorconfig.Parse(bytes.NewReader(text))
	if err != nil {
		return editorconfig.File{}
	}
	return *file
}

func matching(section editorconfig.Section, name string) []editorconfig.Property {
	defer fault.Survive("a pattern of .editorconfig") // the library panics on a broken pattern, which then matches nothing
	alone := editorconfig.File{Sections: []editorconfig.Section{section}}
	return alone.Filter(name, nil, nil).Properties
}

// indentation tells whether most indented lines start with a tab, and the usual step between those that do not.
func indentation(name string, lines []textfile.Line) (tabs bool, width int) {
	var steps [9]int
	tabbed, spaced, last := 0, 0, 0
	for _, line := range lines[:min(len(lines), sampledLines)] {
		body := strings.TrimLeft(line.Text, " ")
		switch depth := len(line.Text) - len(body); {
		case strings.HasPrefix(line.Text, "\t"):
			tabbed++
		case body == "" || body[0] == '*': // the lines of a block comment are aligned, not indented
		default:
			if step := depth - last; step > 1 && step < len(steps) {
				steps[step]++
			}
			if last = depth; depth > 1 {
				spaced++
			}
		}
	}
	tabs, width = defaultIndent(name)
	if most := slices.Max(steps[:]); most > steps[width] {
		width = slices.Index(steps[:], most)
	}
	return tabbed > spaced || tabbed == spaced && tabs, width
}

func defaultIndent(name string) (tabs bool, width int) {
	switch strings.ToLower(cmp.Or(filepath.Ext(name), name)) {
	case ".go", ".mod", ".mk", "makefile", "gnumakefile":
		return true, usualWidth
	case ".js", ".jsx", ".mjs", ".ts", ".tsx", ".json", ".css", ".scss", ".html", ".vue", ".yaml", ".yml", ".md", ".rb":
		return false, 2
	}
	return false, usualWidth
}
