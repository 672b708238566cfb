//go:build !linux

package workspace

// Misspelt needs no listing here, since the system says how a name is spelt.
func (Spellings) Misspelt(abs string) bool { return Misspelt(abs) }
