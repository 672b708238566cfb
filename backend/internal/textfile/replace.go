package textfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// Change puts Lines, which have no endings, in place of File.Lines[Start:End].
type Change struct {
	Start, End int
	Lines      []string
}

// Replace returns the file's bytes with the changes made. They must be in order and not overlap.
// New lines take the file's encoding and their neighbours' ending.
func (f *File) Replace(changes ...Change) ([]byte, error) {
	return f.ReplaceEnded(len(f.Lines) == 0 || f.Lines[len(f.Lines)-1].Ending != "", changes...)
}

// ReplaceEnded is Replace, where the caller says whether the last line has an ending.
func (f *File) ReplaceEnded(ended bool, changes ...Change) ([]byte, error) {
	out := assembly{charset: f.charset, data: append(make([]byte, 0, f.size()), f.BOM...)}
	next, undecodable := 0, map[string][]int{}
	for _, change := range changes {
		if change.Start < next || change.End < change.Start || change.End > len(f.Lines) {
			return nil, errors.New("the changes overlap or are outside the file")
		}
		for i := change.Start; i < change.End; i++ {
			if line := f.Lines[i]; f.hasStrayBytes(line) {
				undecodable[line.Text] = append(undecodable[line.Text], i)
			}
		}
		next = change.End
	}
	next = 0
	for _, change := range changes {
		f.keep(&out, next, change.Start)
		if err := f.write(&out, change, undecodable); err != nil {
			return nil, err
		}
		next = change.End
	}
	f.keep(&out, next, len(f.Lines))
	if !ended {
		return out.data[:len(out.data)-len(out.rawEnding(out.lastEnding))], nil
	}
	return out.data, nil
}

// assembly is a file being put together, in which every line has an ending so far.
type assembly struct {
	charset    charset
	data       []byte
	lastEnding string
}

func (a *assembly) add(body []byte, ending string) {
	a.data, a.lastEnding = append(append(a.data, body...), a.rawEnding(ending)...), ending
}

func (a *assembly) rawEnding(ending string) []byte {
	raw, _ := a.charset.encode(ending) // every encoding has ASCII
	return raw
}

func (f *File) keep(out *assembly, start, end int) {
	for i, line := range f.Lines[start:end] {
		if line.Ending == "" {
			out.add(line.Raw, f.endingNear(start+i))
		} else {
			out.data, out.lastEnding = append(out.data, line.Raw...), line.Ending
		}
	}
}

// write is given, by their text, the lines with stray bytes that any change removes, since one may have moved here.
func (f *File) write(out *assembly, change Change, undecodable map[string][]int) error {
	// A line that is removed and added again keeps its own bytes.
	unchanged := map[string][]int{}
	for i := change.Start; i < change.End; i++ {
		unchanged[f.Lines[i].Text] = append(unchanged[f.Lines[i].Text], i)
	}
	for i, text := range change.Lines {
		if same := unchanged[text]; len(same) > 0 {
			f.keep(out, same[0], same[0]+1)
			unchanged[text] = same[1:]
			continue
		}
		if moved := undecodable[text]; len(moved) > 0 {
			f.keep(out, moved[0], moved[0]+1)
			undecodable[text] = append(moved[1:], moved[0]) // lines that read alike take turns
			continue
		}
		if len(undecodable) > 0 && strings.ContainsRune(text, utf8.RuneError) {
			return fmt.Errorf("line %d contains a byte that is not valid %s, shown as U+FFFD, and writing that character back would destroy it; "+
				"leave the line as it is, or write the character that was meant", nearest(undecodable, change.Start)+1, f.Encoding)
		}
		body, err := f.charset.encode(text)
		if err != nil {
			return err
		}
		out.add(body, f.endingNear(min(change.Start+i, change.End-1)))
	}
	return nil
}

func nearest(lines map[string][]int, to int) int {
	return slices.MinFunc(slices.Concat(slices.Collect(maps.Values(lines))...), func(a, b int) int {
		return cmp.Or(max(a-to, to-a)-max(b-to, to-b), a-b)
	})
}

func (f *File) hasStrayBytes(line Line) bool {
	if !strings.ContainsRune(line.Text, utf8.RuneError) {
		return false
	}
	raw, ok := f.charset.roundTrip(line.Text + line.Ending)
	return !ok || string(raw) != string(line.Raw)
}

// endingNear is the ending of the line at index, or of the nearest line that has one.
func (f *File) endingNear(index int) string {
	for i := min(max(index, 0), len(f.Lines)-1); i >= 0; i-- {
		if ending := f.Lines[i].Ending; ending != "" {
			return ending
		}
	}
	return cmp.Or(f.UsualEnding, "\n")
}
