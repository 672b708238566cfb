package version

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"bottega/backend/internal/linediff"
	"bottega/backend/internal/review/reviewapi"
)

// Status says what going from before to after does to a file.
func Status(before, after State) reviewapi.FileStatus {
	switch {
	case before.Kind == Absent:
		return reviewapi.FileAdded
	case after.Kind == Absent:
		return reviewapi.FileDeleted
	}
	return reviewapi.FileModified
}

// Summary describes the comparison, except for what only review knows, such as the path.
func (c Comparison) Summary() reviewapi.PendingFile {
	file := reviewapi.PendingFile{Status: Status(c.before, c.after), Kind: c.Kind(), Hunks: c.Hunks()}
	for _, hunk := range c.Describe() {
		changes := []reviewapi.LineChange{hunk.Lines}
		if hunk.Cell != nil {
			changes = hunk.Cell.Lines
		}
		for _, change := range changes {
			file.Added, file.Removed = file.Added+change.NewCount, file.Removed+change.OldCount
		}
	}
	if c.changesMode() {
		file.OldMode, file.NewMode = octal(c.before), octal(c.after)
	}
	return file
}

func octal(state State) string { return fmt.Sprintf("%03o", state.Mode.Perm()) }

// Kind says how the two states are best shown.
func (c Comparison) Kind() reviewapi.ContentKind {
	if c.byCell() {
		return reviewapi.NotebookContent
	}
	kinds := []reviewapi.ContentKind{c.contents.kind(c.before), c.contents.kind(c.after)}
	for _, kind := range []reviewapi.ContentKind{reviewapi.LargeContent, reviewapi.BinaryContent, reviewapi.ImageContent, reviewapi.LinkContent} {
		if slices.Contains(kinds, kind) {
			return kind
		}
	}
	return reviewapi.TextContent
}

func (c *Contents) kind(state State) reviewapi.ContentKind {
	switch {
	case state.Kind == Link:
		return reviewapi.LinkContent
	case state.Kind == Unkept || state.Kind == Stored || state.Size > maxSplitSize:
		return reviewapi.LargeContent
	case state.Kind == Absent || c.text(state) != nil:
		return reviewapi.TextContent
	case strings.HasPrefix(http.DetectContentType(c.Data(state)), "image/"):
		return reviewapi.ImageContent
	}
	return reviewapi.BinaryContent
}

// Describe returns the hunks as the window draws them.
func (c Comparison) Describe() []reviewapi.Hunk {
	hunks := make([]reviewapi.Hunk, 0, c.Hunks())
	for _, change := range c.changes {
		switch {
		case c.byCell():
			hunks = append(hunks, reviewapi.Hunk{Cell: c.describeCell(change)})
		case c.documents == nil && c.Kind() == reviewapi.TextContent:
			whole := reviewapi.LineChange{OldCount: c.contents.lineCount(c.before), NewCount: c.contents.lineCount(c.after)}
			hunks = append(hunks, reviewapi.Hunk{Lines: whole})
		default:
			hunks = append(hunks, reviewapi.Hunk{Lines: lineChange(change)})
		}
	}
	if c.changesMode() {
		hunks = append(hunks, reviewapi.Hunk{Mode: true})
	}
	return hunks
}

func (c *Contents) lineCount(state State) int {
	if text := c.text(state); text != nil {
		return len(text.pieces)
	}
	return 0
}

func lineChange(c linediff.Change) reviewapi.LineChange {
	return reviewapi.LineChange{OldStart: c.OldStart, OldCount: c.OldEnd - c.OldStart, NewStart: c.NewStart, NewCount: c.NewEnd - c.NewStart}
}

func (c Comparison) describeCell(change linediff.Change) *reviewapi.CellChange {
	before, after := c.documents[0], c.documents[1]
	cell := &reviewapi.CellChange{Index: change.NewStart, Status: reviewapi.FileModified}
	if change.OldEnd == len(before.pieces) {
		cell.Index, cell.Type = -1, "metadata"
		cell.Before = strings.Replace(before.pieces[change.OldStart], cellsMark, "…", 1)
		cell.After = strings.Replace(after.pieces[change.NewStart], cellsMark, "…", 1)
	} else {
		describeSources(cell, before, after, change)
	}
	for _, lines := range linediff.Diff(SplitLines(cell.Before), SplitLines(cell.After)) {
		cell.Lines = append(cell.Lines, lineChange(lines))
	}
	return cell
}

func describeSources(cell *reviewapi.CellChange, before, after *document, change linediff.Change) {
	var oldOutput, newOutput string
	if change.OldStart == change.OldEnd {
		cell.Status = reviewapi.FileAdded
	} else {
		old := before.notebook.Cells[change.OldStart]
		cell.Type, cell.Before, oldOutput = old.Type, old.Source, before.notebook.Output(change.OldStart)
	}
	if change.NewStart == change.NewEnd {
		cell.Status = reviewapi.FileDeleted
	} else {
		now := after.notebook.Cells[change.NewStart]
		cell.Type, cell.After, newOutput = now.Type, now.Source, after.notebook.Output(change.NewStart)
	}
	switch {
	case cell.Status != reviewapi.FileModified:
	case oldOutput != "" && newOutput == "":
		cell.Note = "outputs cleared"
	case oldOutput != newOutput:
		cell.Note = "outputs changed"
	case cell.Before == cell.After:
		cell.Note = "type, metadata or execution count changed"
	}
}

// WholeNotebook returns the cells of a notebook that was added or deleted, and otherwise nothing.
func (c Comparison) WholeNotebook() []reviewapi.CellChange {
	status, state := Status(c.before, c.after), c.after
	if status == reviewapi.FileDeleted {
		state = c.before
	}
	if status == reviewapi.FileModified || !c.contents.isNotebook() || c.Kind() != reviewapi.TextContent {
		return nil
	}
	parsed := c.contents.notebook(state)
	if parsed == nil {
		return nil
	}
	var cells []reviewapi.CellChange
	for n, cell := range parsed.notebook.Cells {
		shown, lines := reviewapi.CellChange{Index: n, Type: cell.Type, Status: status}, len(SplitLines(cell.Source))
		if status == reviewapi.FileAdded {
			shown.After, shown.Lines = cell.Source, []reviewapi.LineChange{{NewCount: lines}}
		} else {
			shown.Before, shown.Lines = cell.Source, []reviewapi.LineChange{{OldCount: lines}}
		}
		if parsed.notebook.Output(n) != "" {
			shown.Note = "with outputs"
		}
		cells = append(cells, shown)
	}
	return cells
}

// SplitLines cuts a text that Shown gave into lines without endings.
func SplitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Shown returns a state as decoded text, a link's target or an image's data URL; otherwise nothing.
func (c *Contents) Shown(state State) string {
	switch kind := c.kind(state); {
	case kind == reviewapi.LinkContent:
		return string(c.Data(state))
	case kind == reviewapi.ImageContent:
		return "data:" + http.DetectContentType(c.Data(state)) + ";base64," + base64.StdEncoding.EncodeToString(c.Data(state))
	case kind == reviewapi.TextContent && state.Kind == File:
		return c.text(state).text.Text()
	}
	return ""
}

// Notes name the differences that the shown text hides.
func (c Comparison) Notes() []string {
	if c.before.Kept() && c.after.Kept() && c.before.Kind != c.after.Kind {
		names := map[Kind]string{File: "file", Link: "symbolic link"}
		return []string{fmt.Sprintf("A %s became a %s.", names[c.before.Kind], names[c.after.Kind])}
	}
	before, after := c.contents.text(c.before), c.contents.text(c.after)
	if before == nil || after == nil || len(before.pieces) == 0 || len(after.pieces) == 0 {
		return nil
	}
	var notes []string
	for _, aspect := range [][3]string{
		{"Encoding", before.text.Encoding, after.text.Encoding},
		{"Line endings", cmp.Or(before.endings(), after.endings()), cmp.Or(after.endings(), before.endings())},
		{"Newline at the end", yesOrNo(!before.unterminated()), yesOrNo(!after.unterminated())},
	} {
		if aspect[1] != aspect[2] {
			notes = append(notes, fmt.Sprintf("%s: %s before, %s now.", aspect[0], aspect[1], aspect[2]))
		}
	}
	return notes
}

func (d *document) endings() string {
	used := ""
	for _, line := range d.text.Lines {
		if used = cmp.Or(used, line.Ending); line.Ending != used && line.Ending != "" {
			return "mixed"
		}
	}
	return strings.NewReplacer("\r", "CR", "\n", "LF").Replace(used)
}

func yesOrNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
