// Package patch parses the patches that models write, and places their hunks in a text. It touches no files.
package patch

import "strings"

// Action is what a section does to its file.
type Action string

// The actions, as a section's header spells them.
const (
	Add    Action = "Add"
	Delete Action = "Delete"
	Update Action = "Update"
)

// Section is one file's part of a patch.
type Section struct {
	Action Action
	Path   string
	// Content is the whole of an added file.
	Content string
	// MoveTo and Hunks belong to an update.
	MoveTo string
	Hunks  []Hunk
}

// Hunk is one change, with the text that says where it goes.
type Hunk struct {
	anchors []string
	lines   []line
	atEnd   bool
	// spare counts the empty lines that end the hunk: blank context, or only a gap before what follows.
	spare int
	// numbered is set when the header gave line numbers, as in a unified diff.
	numbered bool
}

// The first characters of a hunk's lines.
const (
	kept    = ' '
	removed = '-'
	added   = '+'
)

type line struct {
	op   byte
	text string
}

// texts returns the hunk's lines, except for those with the given op.
func (h Hunk) texts(except byte) []string {
	var texts []string
	for _, l := range h.lines {
		if l.op != except {
			texts = append(texts, l.text)
		}
	}
	return texts
}

func (h Hunk) before() []string { return h.texts(added) }
func (h Hunk) after() []string  { return h.texts(removed) }

func (h Hunk) withoutSpare() Hunk {
	h.lines, h.spare = h.lines[:len(h.lines)-h.spare], 0
	return h
}

// Additions returns the lines that the section adds, if it is an update that does nothing else.
func (s Section) Additions() (lines []string, only bool) {
	for _, hunk := range s.Hunks {
		for _, l := range hunk.lines {
			switch l.op {
			case added:
				lines = append(lines, l.text)
			case removed:
				return nil, false
			}
		}
	}
	return lines, len(lines) > 0 && s.MoveTo == ""
}

// Sides returns the text that the hunk looks for, and what it makes of that.
func (h Hunk) Sides() (before, after string) {
	return strings.Join(h.before(), "\n"), strings.Join(h.after(), "\n")
}
