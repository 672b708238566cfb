package buffer

import (
	"slices"
	"strings"

	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/linediff"
)

// Merge joins two texts that both come from base: the editor's, and the disk's.
func Merge(base, mine, theirs string) editorapi.Merged {
	// What follows the last newline counts as a line, so adding or removing that newline is a change like any other.
	baseLines := strings.Split(base, "\n")
	side := func(text string) linediff.Side {
		lines := strings.Split(text, "\n")
		return linediff.Side{Lines: lines, Changes: linediff.Diff(baseLines, lines)}
	}
	mySide, theirSide := side(mine), side(theirs)
	myWay, conflict := linediff.Merge(baseLines, mySide, theirSide)
	merged := editorapi.Merged{Mine: strings.Join(myWay, "\n"), Conflict: conflict}
	if conflict {
		theirWay, _ := linediff.Merge(baseLines, theirSide, mySide)
		merged.Theirs, merged.Both = strings.Join(theirWay, "\n"), strings.Join(marked(myWay, theirWay), "\n")
	}
	return merged
}

// marked shows where two texts differ, as git does.
func marked(mine, theirs []string) (lines []string) {
	next := 0
	for _, change := range linediff.Diff(mine, theirs) {
		lines = append(lines, slices.Concat(
			mine[next:change.OldStart],
			[]string{"<<<<<<< Mine (unsaved)"}, mine[change.OldStart:change.OldEnd],
			[]string{"======="}, theirs[change.NewStart:change.NewEnd],
			[]string{">>>>>>> Theirs (on disk)"},
		)...)
		next = change.OldEnd
	}
	return append(lines, mine[next:]...)
}
