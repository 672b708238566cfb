//go:build !linux || !(desktop || dev)

package app

// leaveKeysToThePage has nothing to do: macOS offers a key to the page first, and on Windows the menu has none.
func leaveKeysToThePage() {}
