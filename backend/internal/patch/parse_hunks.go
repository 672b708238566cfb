package patch

import (
	"regexp"
	"strings"
	"sync"
)

const noNewlineNote = `\ No newline`

var lineNumbers = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^@@ *-\d+(,\d+)? \+\d+(,\d+)? *(@@|$)`)
})

func (p *parser) hunks() ([]Hunk, error) {
	p.skipDiffHeader()
	var hunks []Hunk
	var open Hunk
	finish := func() {
		if len(open.lines) > open.spare {
			hunks, open = append(hunks, open), Hunk{}
		}
		open = open.withoutSpare()
	}
	for ; p.inBody(); p.at++ {
		switch l := strings.TrimSuffix(p.line(), "\r"); {
		case strings.HasPrefix(l, "@@"):
			finish()
			open.readHeader(l)
		case isMarker(l, eofMarker):
			open.atEnd = len(open.lines) > open.spare
			finish()
		case l == "":
			open.lines = append(open.lines, line{op: kept})
			open.spare++
		case l[0] == kept || l[0] == removed || l[0] == added:
			open.lines, open.spare = append(open.lines, line{l[0], l[1:]}), 0
		case !strings.HasPrefix(l, noNewlineNote):
			return nil, p.fail(`must start with a space (context), "-" (removed), "+" (added) or "@@"`)
		}
	}
	finish()
	return hunks, nil
}

// skipDiffHeader skips the "---" and "+++" lines of a unified diff.
func (p *parser) skipDiffHeader() {
	rest := p.lines[p.at:]
	if len(rest) > 2 && strings.HasPrefix(rest[0], "--- ") && strings.HasPrefix(rest[1], "+++ ") && strings.HasPrefix(rest[2], "@@") {
		p.at += 2
	}
}

func (h *Hunk) readHeader(header string) {
	anchor := header[len("@@"):]
	if numbers := lineNumbers().FindString(header); numbers != "" {
		anchor, h.numbered = header[len(numbers):], true
	}
	anchor = strings.TrimSuffix(trimEnd(anchor), " @@")
	if strings.TrimSpace(anchor) != "" {
		h.anchors = append(h.anchors, strings.TrimPrefix(anchor, " "))
	}
}
