package checkout

import (
	"context"
	"os/exec"
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/guard/sandbox"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/tools/shell"
)

// commandReview is review as one chat's Shell tool sees it.
type commandReview struct {
	*parts
	chat string
}

func (r commandReview) Traces(access event.Access) bool {
	return r.project.Home.CheckTracing() == nil && (!access.Confined() || !sandbox.NeedsPrivileges())
}

func (r commandReview) ReadOnly(ctx context.Context, effects tool.Effects) bool {
	return r.guard.gate.ReadOnly(ctx, effects)
}

func (r commandReview) Begin(ctx context.Context, command string, traced bool) (shell.Tracked, error) {
	return r.review.BeginCommand(ctx, r.chat, command, traced)
}

// trackHooks records the changes that hooks make, such as formatting, as part of the agent's work. The caller must call end.
func (p *parts) trackHooks(ctx context.Context, runner *hooks.Runner) (end func()) {
	privileged := slices.ContainsFunc(runner.Hooks, func(hook hooks.Hook) bool { return writetrace.NeedsPrivileges(hook.Command) })
	traced := !privileged && p.project.Home.CheckTracing() == nil
	command, err := p.review.BeginCommand(ctx, runner.Chat, "a hook", traced)
	if err != nil {
		return func() {}
	}
	if traced {
		runner.Start = func(cmd *exec.Cmd) error { return writetrace.Start(cmd, command.Observe) }
	}
	return func() { _, _ = command.End() } // review reconciles a command that it could not end
}

// userBusySince reports whether a command has run in one of the user's terminals since a time.
func (p *parts) userBusySince(since time.Time) bool {
	if p.terminals == nil { // review is still opening
		return false
	}
	return slices.ContainsFunc(p.terminals.List(), func(t event.Terminal) bool {
		return t.Chat == "" && (isBusy(t) || t.EndedMS >= since.UnixMilli())
	})
}
