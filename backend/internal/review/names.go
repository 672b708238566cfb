package review

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"bottega/backend/internal/review/snapshot"
)

// find returns the stored path for one that the user named, or an error that says what is pending.
func (t *txn) find(name string) (string, error) {
	rel, _ := t.ws.Rel(t.ws.Abs(name))
	if file, err := t.ledger.File(rel); err != nil || file.Pending() {
		return rel, err
	}
	pending, err := t.ledger.Paths()
	if err != nil {
		return "", err
	}
	if n := slices.IndexFunc(pending, func(path string) bool { return shown(path) == name }); n >= 0 {
		return pending[n], nil
	}
	if len(pending) == 0 {
		return "", fmt.Errorf("%s has no pending change: nothing is pending", name)
	}
	return "", fmt.Errorf("%s has no pending change; pending: %s", name, snapshot.Examples(pending, shown))
}

// shown returns a path as the user sees it. Bytes that are not UTF-8 are escaped, because JSON cannot carry them.
func shown(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	var name strings.Builder
	for len(path) > 0 {
		char, size := utf8.DecodeRuneInString(path)
		if char == utf8.RuneError && size == 1 {
			fmt.Fprintf(&name, `\x%02x`, path[0])
		} else {
			name.WriteRune(char)
		}
		path = path[size:]
	}
	return name.String()
}
