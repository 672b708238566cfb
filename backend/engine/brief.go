package engine

import (
	"context"
	"os"
	"path"
	"slices"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/workspace/rules"
)

// briefer is what a workspace keeps in order to brief its chats.
type briefer struct{ skillsOpened sync.Once }

// Brief comes before a turn's first request, and so before the gate has judged any call.
func (h chatHost) Brief() brief.Source {
	library := h.library()
	h.briefer.skillsOpened.Do(func() {
		h.guard.gate.Readable = slices.Concat(h.guard.gate.Readable, library.Readable())
	})
	canSearch := func() bool {
		_, err := h.home.searchService()
		return err == nil
	}
	return brief.Source{
		Workspace: h.files, Library: library, Terminals: h.terminals, TerminalsDir: h.terminalsDir(), CanSearch: canSearch,
		Upload: h.uploaded, Picture: fitPicture, Warn: h.guard.warn, Lints: h.describeLints, Mcp: mcpBriefer{h.Workspace, sync.OnceFunc(h.mcp.Reload)},
	}
}

func (w *Workspace) library() *rules.Library {
	home, _ := os.UserHomeDir() // with no home there are no rules of the user's
	return rules.Open(w.files, home, w.guard.gate.Private...)
}

// Guides lists every rule, skill, command and subagent definition, with its faults.
func (w *Workspace) Guides(ctx context.Context) ([]event.Guide, error) {
	paths, err := w.listFiles(ctx)
	paths = slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return path.Base(file) != rules.NestedName })
	library := w.library()
	var guides []event.Guide
	for _, guide := range slices.Concat(library.Rules(), library.Nested(paths), library.Skills(), library.Commands(), library.Subagents()) {
		library.Includes(&guide)
		guides = append(guides, guide.Guide)
	}
	return guides, err
}
