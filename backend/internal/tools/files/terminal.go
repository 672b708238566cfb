package files

import (
	"context"
	"errors"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/patch"
)

// terminal is what stands behind a terminal file. Changing the file acts on it instead.
type terminal struct {
	terminals Terminals
	id        string
	users     bool
}

// patch accepts only a patch that does one thing, since typing cannot be undone if another part fails.
func (t terminal) patch(steps []step) (tool.Call, error) {
	if len(steps) == 1 && steps[0].Action == patch.Delete {
		return t.end(), nil
	}
	var typed []string
	for _, s := range steps {
		lines, only := s.Additions()
		if !only || s.path != steps[0].path {
			return tool.Call{}, errors.New(`a terminal file takes only added lines, in a patch of its own. To type, send "*** Update File:" with its path and "+" lines alone`)
		}
		typed = append(typed, lines...)
	}
	text := strings.Join(typed, "\n")
	view := event.ToolView{Kind: event.TerminalView, Subject: text, Detail: "typed", Terminal: t.id}
	return terminalCall(tool.Effects{Terminal: t.id, Command: text}, view, "Typed into the terminal. Read its file to see what followed.", func() error {
		return t.terminals.Type(t.id, text+"\n")
	}), nil
}

func (t terminal) end() tool.Call {
	view := event.ToolView{Kind: event.TerminalView, Detail: "ended", Terminal: t.id}
	return terminalCall(tool.Effects{Terminal: t.id, EndsTerminal: true, EndsUserTerminal: t.users}, view, "The terminal and its processes have ended.", func() error {
		return t.terminals.End(t.id)
	})
}

func terminalCall(effects tool.Effects, view event.ToolView, success string, act func() error) tool.Call {
	return tool.Call{Effects: effects, View: view, Run: func(context.Context, func(event.ToolView)) (tool.Result, error) {
		if err := act(); err != nil {
			return tool.Result{}, err
		}
		return tool.Result{Text: success, View: view}, nil
	}}
}
