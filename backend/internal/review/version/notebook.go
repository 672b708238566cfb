package version

import (
	"cmp"
	"slices"
	"strings"

	"bottega/backend/internal/linediff"
	"bottega/backend/internal/notebook"
)

// cellsMark stands for the cells in a notebook's last piece. JSON never holds it.
const cellsMark = "\x00"

func (c *Contents) notebook(state State) *document { return c.parsed(c.cells, state, parseNotebook) }

// parseNotebook leaves a notebook without pieces if it could not be put together again exactly.
func parseNotebook(data []byte) *document {
	parsed, err := notebook.Parse(data)
	if err != nil {
		return nil
	}
	uncut, cells, text := &document{notebook: parsed}, parsed.Cells, string(data)
	if len(cells) == 0 {
		return uncut
	}
	cut := &document{notebook: parsed}
	for n, cell := range cells {
		if n > 0 {
			between := text[cells[n-1].End:cell.Start]
			if cut.glue = cmp.Or(cut.glue, between); cut.glue != between {
				return uncut
			}
		}
		cut.pieces = append(cut.pieces, text[cell.Start:cell.End])
	}
	cut.pieces = append(cut.pieces, text[:cells[0].Start]+cellsMark+text[cells[len(cells)-1].End:])
	return cut
}

func withCommonSeparator(notebooks []*document) []*document {
	separator := ""
	for _, d := range notebooks {
		if separator = cmp.Or(separator, d.glue); d.pieces == nil || d.glue != "" && d.glue != separator {
			return nil
		}
	}
	for n, d := range notebooks {
		notebooks[n] = &document{pieces: d.pieces, glue: cmp.Or(separator, ","), notebook: d.notebook}
	}
	return notebooks
}

func joinCells(pieces []string, separator string) []byte {
	last := len(pieces) - 1
	return []byte(strings.Replace(pieces[last], cellsMark, strings.Join(pieces[:last], separator), 1))
}

// diffCells returns one change for each cell that differs, and one for the notebook's metadata.
func diffCells(before, after *document) []linediff.Change {
	oldCount, newCount := len(before.pieces)-1, len(after.pieces)-1
	var changes []linediff.Change
	for _, run := range linediff.Diff(before.pieces[:oldCount], after.pieces[:newCount]) {
		for run.OldStart < run.OldEnd || run.NewStart < run.NewEnd {
			removed, added := firstCellChange(before.notebook.Cells[run.OldStart:run.OldEnd], after.notebook.Cells[run.NewStart:run.NewEnd])
			change := linediff.Change{OldStart: run.OldStart, OldEnd: run.OldStart + removed, NewStart: run.NewStart, NewEnd: run.NewStart + added}
			if removed != added || before.pieces[run.OldStart] != after.pieces[run.NewStart] {
				changes = append(changes, change)
			}
			run.OldStart, run.NewStart = change.OldEnd, change.NewEnd
		}
	}
	if before.pieces[oldCount] != after.pieces[newCount] {
		changes = append(changes, linediff.Change{OldStart: oldCount, OldEnd: oldCount + 1, NewStart: newCount, NewEnd: newCount + 1})
	}
	return changes
}

// firstCellChange pairs the first cells of two runs, unless one of them has its match further on.
func firstCellChange(before, after []notebook.Cell) (removed, added int) {
	switch {
	case len(before) == 0 || len(after) > 0 && indexOfCell(after, before[0]) > 0:
		return 0, 1
	case len(after) == 0 || indexOfCell(before, after[0]) > 0:
		return 1, 0
	}
	return 1, 1
}

func indexOfCell(cells []notebook.Cell, wanted notebook.Cell) int {
	return slices.IndexFunc(cells, func(cell notebook.Cell) bool {
		return cell.ID == wanted.ID && (cell.ID != "" || cell.Source == wanted.Source)
	})
}
