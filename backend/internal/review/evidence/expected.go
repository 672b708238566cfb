package evidence

import (
	"time"

	"bottega/backend/internal/proc/writetrace"
)

// expected counts the events still expected from a command's calls on a path. Any extra event comes from another writer.
type expected struct {
	opens, truncations, arrivals, removals int
	openedAt                               time.Time
	// openedBy is Edit if it was opened for more than appending.
	openedBy writetrace.Op
}

func (e *expected) expect(op writetrace.Op) {
	switch {
	case op.Opens():
		e.opens, e.openedAt = e.opens+1, time.Now()
		e.openedBy = max(e.openedBy, min(op, writetrace.Edit))
	case op == writetrace.Truncate:
		e.truncations++
	case op == writetrace.Rename:
		e.arrivals++
	case op == writetrace.Remove:
		e.removals++
	}
}
