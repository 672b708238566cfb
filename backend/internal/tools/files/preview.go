package files

import (
	"bottega/backend/internal/linediff"
	"bottega/backend/internal/textfile"
)

// A call's diffs are stored with its card, so they are kept small.
const (
	maxPreviewed = 1 << 20
	maxPreview   = 8 << 10
	maxPreviews  = 64 << 10
)

// addPreviews gives each changed file's link the diff that its card unfolds into.
func (d *draft) addPreviews() {
	used := 0
	for _, e := range d.entries {
		if e.link.Status == "" || used >= maxPreviews {
			continue
		}
		after := e.data
		if !e.exists {
			after = nil
		}
		old, wasText := previewLines(e.before)
		if now, isText := previewLines(after); wasText && isText {
			e.link.Patch = linediff.Preview(old, now, maxPreview)
			used += len(e.link.Patch)
		}
	}
}

func previewLines(data []byte) (lines []string, ok bool) {
	if len(data) > maxPreviewed {
		return nil, false
	}
	file, err := textfile.Decode(data)
	if err != nil {
		return nil, false
	}
	for _, line := range file.Lines {
		lines = append(lines, line.Text)
	}
	return lines, true
}
