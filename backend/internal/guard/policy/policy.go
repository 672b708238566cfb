// Package policy decides, from a call's effects alone, whether it may run, where, and whether the
// user must be asked first.
package policy

import (
	"context"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/workspace"
)

// Gate is the one place that every tool call passes. Its paths are absolute, with links resolved.
// It calls its functions only when their answer matters.
type Gate struct {
	Workspace *workspace.Workspace
	// Readable folders may always be read.
	Readable []string
	// Private folders hold our own settings and data, and count as outside even in the workspace, unless that lies in one.
	Private []string

	// Rights are those of the turn whose call is judged.
	Rights Rights

	Level func() setting.Approve
	Rules func() []event.Rule
	// Sandbox says why there is none, if so.
	Sandbox func() error
	// Scripts are the workspace's files that hooks and MCP servers run.
	Scripts func() []string
	// UntrustedGit reports whether git would start a program that the user has not trusted.
	UntrustedGit func(context.Context) bool
	// TerminalAccess is what a line typed into a terminal could reach.
	TerminalAccess func(id string) event.Access
}

// Verdict is the gate's answer. The zero Verdict lets a call run.
type Verdict struct {
	// Refusal, if set, is the error that the model gets instead of running the call. The user's approval cannot override it.
	Refusal error
	// Question, if set, needs approval first.
	Question *event.Approval
	// Access is what a command gets when it runs.
	Access event.Access
	// ByRule is set if a saved rule granted that access.
	ByRule bool
}

// Judge decides on a call. Each kind of effect is checked separately, and the strictest verdict wins.
func (g Gate) Judge(ctx context.Context, effects tool.Effects) Verdict {
	if err := g.refuseHidden(effects); err != nil {
		return Verdict{Refusal: err}
	}
	switch {
	case effects.Mode != "":
		return g.Rights.judgeSwitch(effects.Mode)
	case g.Rights.Mode.ReadOnly() && effects.Acts():
		return g.judgeChange(ctx, effects)
	}
	level := g.Level()
	if level == setting.ApproveAll {
		return Verdict{Access: event.FullAccess}
	}
	if effects.Hosted {
		return Verdict{Question: g.judgeHosted(ctx, effects)}
	}
	var verdict Verdict
	switch {
	case effects.Terminal != "":
		verdict.Question = g.judgeTerminal(level, effects)
	case effects.Mcp != nil:
		verdict.Question = g.judgeMcp(*effects.Mcp)
	case effects.Command != "":
		verdict = g.judgeCommand(ctx, level, effects)
	}
	files := both(g.judgeWrites(effects.Writes), g.judgeReads(effects.Reads))
	verdict.Question = both(verdict.Question, both(files, g.judgeWeb(effects.Web)))
	return verdict
}

// both combines two questions, so that an approval covers nothing that the user has not seen.
func both(first, second *event.Approval) *event.Approval {
	switch {
	case first == nil:
		return second
	case second != nil:
		first.Offer()
		first.Subject += "\n" + second.Subject
		first.Detail = strings.TrimPrefix(first.Detail+". "+second.Reason, ". ")
	}
	return first
}

func (g Gate) judgeTerminal(level setting.Approve, effects tool.Effects) *event.Approval {
	switch {
	case effects.EndsUserTerminal:
		return &event.Approval{Reason: "This closes one of your terminals", Subject: "Terminal " + effects.Terminal}
	case effects.EndsTerminal || level == setting.ApproveAuto && g.TerminalAccess(effects.Terminal) == event.SandboxAccess:
		return nil
	}
	return &event.Approval{Reason: "This types into terminal " + effects.Terminal, Subject: effects.Command}
}

func matching[T any](all []T, matches func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !matches(one) })
}
