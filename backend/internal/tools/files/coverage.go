package files

import (
	"fmt"
	"math"
	"strings"
)

// endOfFile ends a range that runs to the last line, whichever that is.
const endOfFile = math.MaxInt32

// lineRange is the lines from first to last, counted from 1.
type lineRange struct{ first, last int }

// coverage is how much of one version of a file the model has seen. Seen keeps it as the
// version's hash, followed by the lines that are still unread.
type coverage struct {
	hash   string
	unread []lineRange
}

// unreadVersion is a version of which the model has seen nothing.
func unreadVersion(hash string) coverage { return coverage{hash, []lineRange{{1, endOfFile}}} }

func coverageOf(seen Seen, abs string) (c coverage, read bool) {
	mark, read := seen.Hash(abs)
	for n, field := range strings.Fields(mark) {
		var lines lineRange
		if n == 0 {
			c.hash = field
		} else if _, err := fmt.Sscanf(field, "%d-%d", &lines.first, &lines.last); err == nil {
			c.unread = append(c.unread, lines)
		}
	}
	return c, read
}

func (c coverage) String() string {
	fields := []string{c.hash}
	for _, lines := range c.unread {
		fields = append(fields, fmt.Sprintf("%d-%d", lines.first, lines.last))
	}
	return strings.Join(fields, " ")
}

// whole reports whether the model has seen every line of data.
func (c coverage) whole(data []byte) bool { return len(c.unread) == 0 && c.hash == hashOf(data) }

// with is the coverage once these lines have been shown.
func (c coverage) with(shown []lineRange) coverage {
	for _, read := range shown {
		if read.first > read.last {
			continue
		}
		var rest []lineRange
		for _, lines := range c.unread {
			if lines.first < read.first {
				rest = append(rest, lineRange{lines.first, min(lines.last, read.first-1)})
			}
			if lines.last > read.last {
				rest = append(rest, lineRange{max(lines.first, read.last+1), lines.last})
			}
		}
		c.unread = rest
	}
	return c
}
