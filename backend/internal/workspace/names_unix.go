//go:build unix

package workspace

// Native returns a path in the system's own form.
func Native(path, _ string) string { return path }

// CheckName rejects a path that the system would treat as another. On Unix there are none.
func CheckName(string) error { return nil }

// Remote reports whether accessing a path would contact another machine. On Unix that needs a mount, so it returns false.
func Remote(_, _ string) bool { return false }
