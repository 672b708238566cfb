package predict

import (
	"slices"
	"strings"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm/fim"
)

const (
	// The prefix starts at a multiple of prefixStep, so that it does not slide with each key and spoil the server's cache.
	maxPrefix, prefixStep = 4000, 1000
	maxSuffix             = 1200
	maxShownEdits         = 6
	maxExcerpt            = 1000
	definitionLines       = 12
)

// Scene is the context sent to a model. Its parts are sent in field order, with those that change least first.
type Scene struct {
	// Files are excerpts of open files and of definitions.
	Files []fim.File
	// Edits are the earlier ones, the oldest first.
	Edits    []Edit
	Problems string

	Path, Text string
	Cursor     int
	// Current is the edit that the user is making, if it is in this file.
	Current Edit
}

// WithEdits gives the scene the last few of the edits.
func (s Scene) WithEdits(edits []Edit) Scene {
	if n := len(edits) - 1; n >= 0 && edits[n].Path == s.Path && edits[n].At >= 0 {
		s.Current, edits = edits[n], edits[:n]
	}
	s.Edits = edits[max(0, len(edits)-maxShownEdits):]
	return s
}

// Excerpt is the start of a file, or of a definition at an offset above zero.
func Excerpt(text string, at int) string {
	if at > 0 {
		from, to := linesAround(text, at, 2, definitionLines)
		text = text[from:to]
	}
	if cut := clip.Prefix(text, maxExcerpt); len(cut) < len(text) {
		text = cut[:lineStart(cut, len(cut))]
	}
	return strings.Clone(text)
}

// Names are the offsets of the last two calls and capitalised names that have been typed in full in the cursor's line.
func Names(text string, cursor int) map[string]int {
	names, at := map[string]int{}, cursor
	tokens := Tokens(text[max(lineStart(text, cursor), cursor-maxLine):cursor])
	for n, token := range slices.Backward(tokens) {
		at -= len(token)
		if n+1 < len(tokens) && len(names) < 2 && isWord(token[0]) && (tokens[n+1] == "(" || 'A' <= token[0] && token[0] <= 'Z') {
			names[strings.Clone(token)] = at
		}
	}
	return names
}

func (s Scene) context() []fim.File {
	files := slices.Clone(s.Files)
	for _, edit := range s.Edits {
		files = append(files, fim.File{Name: edit.Path + ".diff", Text: "original:\n" + strings.TrimSuffix(edit.Before, "\n") + "\nupdated:\n" + edit.After})
	}
	if s.Problems != "" {
		files = append(files, fim.File{Name: s.Path + ".problems", Text: s.Problems})
	}
	return files
}

// prefixStart is the start of a line, no more than about maxPrefix before an offset.
func prefixStart(text string, before int) int {
	if before <= maxPrefix {
		return 0
	}
	return min(nextLine(text, (before-maxPrefix)/prefixStep*prefixStep+prefixStep), lineStart(text, before))
}

// gap is the request to fill in text at the cursor. There is none where more than closing signs follow in its line.
func (s Scene) gap() (gap fim.Gap, ok bool) {
	end := lineEnd(s.Text, s.Cursor)
	rest := s.Text[s.Cursor:end]
	if strings.Trim(rest, " \t)]}>\"'`;,:{") != "" || end-lineStart(s.Text, s.Cursor) > maxLine {
		return gap, false
	}
	to := max(end, lineStart(s.Text, min(end+maxSuffix, len(s.Text))))
	if end+maxSuffix >= len(s.Text) {
		to = len(s.Text)
	}
	return fim.Gap{
		Path: s.Path, Context: s.context(), OneLine: strings.TrimSpace(rest) != "",
		Prefix: s.Text[prefixStart(s.Text, s.Cursor):s.Cursor], Suffix: s.Text[s.Cursor:to],
	}, true
}

// filled makes a change of the reply to gap, without what only repeats the text that follows.
func (s Scene) filled(reply fim.Reply) (Change, bool) {
	text, end := strings.ReplaceAll(reply.Text, "\r", ""), lineEnd(s.Text, s.Cursor)
	if reply.Cut {
		text = text[:lineStart(text, len(text))]
	}
	rest := strings.TrimSpace(s.Text[s.Cursor:end])
	if rest != "" {
		text = text[:lineEnd(text, 0)]
		if without, repeats := strings.CutSuffix(text, rest); repeats && unclosed(without) == 0 {
			text = without
		}
	}
	below := strings.TrimLeft(s.Text[end:], "\n")
	below = below[:lineEnd(below, 0)]
	for at := nextLine(text, 0); at < len(text); at = nextLine(text, at) {
		if text[at:lineEnd(text, at)] == below && unclosed(s.Text[lineStart(s.Text, s.Cursor):s.Cursor]+text[:at]) <= 0 {
			text = text[:at]
			break
		}
	}
	text = strings.TrimRight(text, " \t\n")
	line := s.Text[lineStart(s.Text, s.Cursor):s.Cursor] + text
	return Change{s.Cursor, s.Cursor, text}, text != "" && strings.TrimSpace(line) != strings.TrimSpace(below) && fim.Defuse(text) == text
}
