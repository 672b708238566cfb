// Package flow holds the tools that steer a turn: its mode, its checklist, questions and subagents.
package flow

import (
	"context"
	_ "embed"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
)

//go:embed switch_mode.md
var switchModeDescription string

type switchModeArguments struct {
	Target      string `json:"target_mode_id" jsonschema:"agent, plan, debug or ask."`
	Explanation string `json:"explanation,omitempty"`
}

// SwitchMode makes the tool that changes a chat's mode. The gate decides whether that needs approval.
func SwitchMode(enter func(event.Mode) error) tool.Tool {
	return tool.Define("SwitchMode", switchModeDescription, func(args switchModeArguments) (tool.Call, error) {
		mode, err := event.ParseMode(args.Target)
		if err != nil {
			return tool.Call{}, err
		}
		view := event.ToolView{Kind: event.ModeView, Subject: mode.Title(), Detail: args.Explanation}
		return tool.Call{Effects: tool.Effects{Mode: mode}, View: view, Run: func(context.Context, func(event.ToolView)) (tool.Result, error) {
			return tool.Result{Text: "The chat is in " + mode.Title() + " mode."}, enter(mode)
		}}, nil
	})
}
