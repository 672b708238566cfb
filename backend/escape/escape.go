// Package escape keeps names and other outside text from changing the meaning of the text around them.
package escape

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line makes text safe to embed in one line.
// Characters that would break the line, control a terminal or reverse the reading order are escaped as in Go: \n, \x1b, \u202e.
func Line(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[0])
		case unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// Tags keeps text from opening or closing a tag whose name starts with one of prefixes, in any letter case.
func Tags(text string, prefixes ...string) string {
	pieces := strings.Split(text, "<")
	var out strings.Builder
	out.WriteString(pieces[0])
	for _, piece := range pieces[1:] {
		name, mark := strings.TrimLeft(piece, "/ \t\r\n"), "<"
		if slices.ContainsFunc(prefixes, func(p string) bool { return len(name) >= len(p) && strings.EqualFold(name[:len(p)], p) }) {
			mark = "&lt;"
		}
		out.WriteString(mark + piece)
	}
	return out.String()
}
