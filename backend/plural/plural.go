// Package plural counts things in English.
package plural

import (
	"strconv"
	"strings"
)

// Count returns "1 file", "2 files" or "2 matches". It knows no irregular noun.
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
