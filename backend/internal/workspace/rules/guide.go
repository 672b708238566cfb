package rules

import (
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
)

// maxBody is the most bytes of a guide that reach the model.
const maxBody = 100_000

// Guide is one file's instructions.
type Guide struct {
	event.Guide
	// File is the absolute path, with links resolved.
	File string
	Body string
	// Shadowed is set when another guide has taken the name.
	Shadowed bool

	// text is what is left of the file to be understood, and starts after skipped lines.
	text    string
	skipped int
	// model and readOnly are a subagent's.
	model    string
	readOnly bool
}

// Usable reports whether the guide may reach the model.
func (g Guide) Usable() bool { return !g.Broken && !g.Shadowed }

// Problems are the faults as sentences that name the file and the line.
func (g Guide) Problems() (problems []string) {
	for _, fault := range g.Faults {
		place := g.Path
		if fault.Line > 0 {
			place += fmt.Sprintf(", line %d", fault.Line)
		}
		if g.Broken {
			place += " (not used)"
		}
		problems = append(problems, place+": "+fault.Message)
	}
	return problems
}

// Named finds the first usable guide with a name, in any case.
func Named(guides []Guide, name string) (Guide, bool) {
	at := slices.IndexFunc(guides, func(g Guide) bool { return g.Usable() && strings.EqualFold(g.Name, name) })
	if at < 0 {
		return Guide{}, false
	}
	return guides[at], true
}

func (g *Guide) warn(line int, message string) {
	g.Faults = append(g.Faults, event.Fault{Line: line, Message: message})
}

func (g *Guide) fail(line int, message string) {
	g.warn(line, message)
	g.Broken, g.text = true, ""
}

func (g *Guide) setBody() {
	if len(g.text) > maxBody {
		kept := clip.Prefix(g.text, maxBody)
		g.warn(g.skipped+strings.Count(kept, "\n")+1, fmt.Sprintf("the text is cut here, at %d bytes", maxBody))
		g.text = kept + "\n[Cut here. Read the file for the rest.]"
	}
	g.Body = strings.TrimRight(strings.TrimLeft(g.text, "\n"), " \t\n")
}
