package buffer

import (
	"unicode/utf16"

	"bottega/backend/internal/editor/editorapi"
)

// Patch changes unsaved text, unless the patch was made for another text.
func Patch(unsaved *editorapi.Unsaved, patch editorapi.UnsavedPatch) (fits bool) {
	text := unsaved.Text
	from, to, units := -1, -1, 0
	note := func(at int) {
		if units == patch.Head {
			from = at
		}
		if units == patch.Length-patch.Tail {
			to = at
		}
	}
	for at, r := range text {
		note(at)
		units += utf16.RuneLen(r)
	}
	note(len(text))
	if fits = unsaved.Writer == patch.Writer && units == patch.Length && 0 <= from && from <= to; fits {
		unsaved.Text = text[:from] + patch.Text + text[to:]
	}
	return fits
}
