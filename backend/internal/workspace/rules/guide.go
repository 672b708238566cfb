package rules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/workspace"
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
	from    base
	// agent and the skills that it preloads are a subagent's, and parameters a command's or a skill's.
	agent                Agent
	preloads, parameters []string
	// modelOnly is set on a skill that a slash cannot invoke.
	modelOnly bool
}

// Usable reports whether the guide may reach the model.
func (g Guide) Usable() bool { return !g.Broken && !g.Shadowed }

// Problems are the errors as sentences that name the file and the line.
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

func (g *Guide) skip(line int, message string) {
	g.Skipped = append(g.Skipped, event.Fault{Line: line, Message: message})
}

// source is the guide's path from its base.
func (g Guide) source() string {
	if !filepath.IsAbs(g.Path) {
		return strings.TrimPrefix(g.Path, g.Folder)
	}
	rel, _ := workspace.Within(g.from.dir, g.Path)
	return rel
}

func (g Guide) isClaudes() bool {
	return strings.HasPrefix(g.source(), ".claude/") || strings.HasPrefix(g.source(), "CLAUDE.")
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
