//go:build !linux

package proc

// Origin is needed only where writes are traced.
func (*Family) Origin(int) (began Moment, found bool) { return Moment{}, false }
