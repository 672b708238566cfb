//go:build !windows && (!linux || !(desktop || dev))

package app

// systemIsDark guesses, where the system is not asked.
func systemIsDark() bool { return true }
