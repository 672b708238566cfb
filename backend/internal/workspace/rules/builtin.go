package rules

import (
	_ "embed"
	"slices"

	"bottega/backend/event"
)

//go:embed init.md
var initBody string

// SlashCommands returns everything that a slash can invoke. If several share a name, the first is used.
func (l *Library) SlashCommands() []Guide {
	builtIn := event.Guide{Kind: event.CommandGuide, Name: "init", Description: "Write an AGENTS.md for this project"}
	return slices.Concat(l.Commands(), slices.DeleteFunc(l.Skills(), func(g Guide) bool { return g.modelOnly }), []Guide{{Guide: builtIn, Body: initBody}})
}
