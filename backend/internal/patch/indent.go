package patch

import (
	"math"
	"slices"
	"strings"
)

func indentOf(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// shift pairs the indentation of a line in the patch with that of the line it matched.
type shift struct{ patch, file string }

// reindent returns the hunk's lines with the added ones moved as the matched ones were.
// file starts at the hunk's first matched line.
func reindent(lines []line, file []string) []line {
	shifts := shiftsOf(lines, file)
	if !slices.ContainsFunc(shifts, func(s *shift) bool { return s != nil && s.patch != s.file }) {
		return lines
	}
	matched := slices.DeleteFunc(slices.Clone(shifts), func(s *shift) bool { return s == nil })
	known := map[string]string{}
	for _, s := range slices.Backward(matched) {
		known[s.patch] = s.file
	}
	nearest, steps := matched[0], stepsOf(matched)
	lines = slices.Clone(lines)
	for i, l := range lines {
		if s := shifts[i]; s != nil {
			nearest, known[s.patch] = s, s.file
		}
		if l.op != added || strings.TrimSpace(l.text) == "" {
			continue
		}
		old := indentOf(l.text)
		moved, ok := known[old]
		if !ok {
			moved = steps.move(old, *nearest)
		}
		lines[i].text = moved + l.text[len(old):]
	}
	return lines
}

// shiftsOf has an entry for each of lines: nil for one that is added or blank.
func shiftsOf(lines []line, file []string) []*shift {
	shifts := make([]*shift, len(lines))
	for i, l := range lines {
		if l.op == added {
			continue
		}
		if strings.TrimSpace(l.text) != "" {
			s := shift{indentOf(l.text), indentOf(file[0])}
			if l.op == kept && " "+s.patch == s.file && len(s.file)%2 == 0 {
				s.patch = s.file // the line's own first space stood in for the context marker
			}
			shifts[i] = &s
		}
		file = file[1:]
	}
	return shifts
}

// steps turns the patch's levels of indentation into the file's.
type steps struct {
	char  string  // that the file indents with
	scale float64 // how many of them stand for one character in the patch
}

func stepsOf(matched []*shift) steps {
	first, result := matched[0], steps{char: " ", scale: 1}
	for _, s := range matched {
		if s.file == "" {
			continue
		}
		result.char = s.file[:1]
		if s.patch != "" && s.patch[0] != s.file[0] {
			result.scale = float64(len(s.file)) / float64(len(s.patch))
		}
	}
	for _, s := range matched {
		scale := float64(len(s.file)-len(first.file)) / float64(len(s.patch)-len(first.patch))
		if slices.Contains([]float64{0.125, 0.25, 0.5, 1, 2, 4, 8}, scale) {
			result.scale = scale
			break
		}
	}
	return result
}

// move keeps an indentation at its distance from that of a matched line.
func (s steps) move(indent string, from shift) string {
	if deeper, ok := strings.CutPrefix(indent, from.patch); ok && s.scale == 1 {
		return from.file + deeper
	}
	distance := int(math.Round(float64(len(indent)-len(from.patch)) * s.scale))
	if distance < 0 {
		return from.file[:max(0, len(from.file)+distance)]
	}
	return from.file + strings.Repeat(s.char, distance)
}
