//go:build !linux

package watch

func newSource() (*source, error) { return newRecursive(openStream), nil }

// ordered is false because only inotify keeps the events of all folders in one queue.
func ordered(string) bool { return false }
