package patch

import (
	"fmt"

	"bottega/backend/internal/textfile"
)

// Replace replaces old lines at the one place where they match, as loosely as a hunk may. The old lines must not be empty.
// Its errors are worded to follow a name for those lines.
func Replace(file *textfile.File, old, lines []string) (Result, error) {
	var hunk Hunk
	for _, l := range old {
		hunk.lines = append(hunk.lines, line{removed, l})
	}
	for _, l := range lines {
		hunk.lines = append(hunk.lines, line{added, l})
	}
	var p placer
	for _, l := range file.Lines {
		p.lines = append(p.lines, l.Text)
	}
	switch _, fits := p.closestFits(hunk, nil); {
	case len(fits) == 0:
		return Result{}, fmt.Errorf("is not in the file. Copy it exactly, without line numbers.%s", p.nearest(old, 0))
	case len(fits) > 1:
		return Result{}, fmt.Errorf("is not in the file exactly, and nearly matches in several places, at %s. Copy it exactly, with more of the text around it", lineList(fits))
	}
	return Apply(file, []Hunk{hunk})
}
