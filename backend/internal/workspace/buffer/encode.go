package buffer

import (
	"strings"

	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/linediff"
	"bottega/backend/internal/textfile"
)

// Encode returns the bytes that put text in a file that now holds old, and describes the result.
// Every line that the text still has keeps its bytes and its ending.
func Encode(abs string, old []byte, saving editorapi.Saving) ([]byte, editorapi.Document, error) {
	file, err := textfile.DecodeAs(old, saving.Encoding)
	if err != nil {
		return nil, editorapi.Document{}, err
	}
	if saving.ToUTF8 {
		file = file.InUTF8()
	}
	file.UsualEnding = endings[saving.Ending]
	before := make([]string, len(file.Lines))
	for n, line := range file.Lines {
		before[n] = line.Text
	}
	after, ended := splitLines(saving.Text)
	var changes []textfile.Change
	for _, change := range linediff.Diff(before, after) {
		changes = append(changes, textfile.Change{Start: change.OldStart, End: change.OldEnd, Lines: after[change.NewStart:change.NewEnd]})
	}
	data, err := file.ReplaceEnded(ended, changes...)
	if err == nil {
		file, err = textfile.DecodeAs(data, file.Encoding)
	}
	if err != nil {
		return nil, editorapi.Document{}, err
	}
	document := editorapi.Document{Size: int64(len(data)), Version: Version(data)}
	describe(&document, abs, file)
	return data, document, nil
}

// splitLines reports too whether the last line has an ending. An empty text has no lines, and lacks none.
func splitLines(text string) (lines []string, ended bool) {
	if text == "" {
		return nil, true
	}
	text, ended = strings.CutSuffix(text, "\n")
	return strings.Split(text, "\n"), ended
}
