package linediff

import (
	"fmt"
	"strings"
)

const contextLines = 3

// Unified writes the changes between two texts, whose lines have no endings, as a unified
// diff without file headers.
func Unified(before, after []string) string {
	var out strings.Builder
	write := func(mark string, lines []string) {
		for _, line := range lines {
			out.WriteString(mark + line + "\n")
		}
	}
	for changes := Diff(before, after); len(changes) > 0; {
		count := 1
		for count < len(changes) && changes[count].OldStart-changes[count-1].OldEnd <= 2*contextLines {
			count++
		}
		first, last := changes[0], changes[count-1]
		above, below := min(contextLines, first.OldStart), min(contextLines, len(before)-last.OldEnd)
		fmt.Fprintf(&out, "@@ -%s +%s @@\n", lineRange(first.OldStart-above, last.OldEnd+below), lineRange(first.NewStart-above, last.NewEnd+below))
		next := first.OldStart - above
		for _, change := range changes[:count] {
			write(" ", before[next:change.OldStart])
			write("-", before[change.OldStart:change.OldEnd])
			write("+", after[change.NewStart:change.NewEnd])
			next = change.OldEnd
		}
		write(" ", before[next:next+below])
		changes = changes[count:]
	}
	return out.String()
}

func lineRange(start, end int) string {
	return fmt.Sprintf("%d,%d", min(start+1, end), end-start)
}

// Preview is Unified, cut at the end of a line if it has more than limit bytes.
func Preview(before, after []string, limit int) string {
	patch := Unified(before, after)
	if len(patch) <= limit {
		return patch
	}
	return patch[:strings.LastIndexByte(patch[:limit], '\n')+1] + "… the rest is not shown\n"
}
