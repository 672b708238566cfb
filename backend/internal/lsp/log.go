package lsp

import (
	"strings"

	"bottega/backend/internal/clip"
)

const maxLine = 300

// exitReason picks from a server's last output the line that most likely says why it has ended, and puts it in brackets.
func exitReason(output string) string {
	var chosen string
	for line := range strings.Lines(strings.TrimSpace(output)) {
		chosen = line
		if lower := strings.ToLower(line); strings.Contains(lower, "error:") || strings.Contains(lower, "panic") {
			break
		}
	}
	if chosen == "" {
		return ""
	}
	return " (" + firstLine(chosen) + ")"
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return clip.Prefix(line, maxLine)
}
