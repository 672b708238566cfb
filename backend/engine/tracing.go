package engine

import (
	"context"
	"errors"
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

var errTracingOff = errors.New("trace_writes is off in the settings")

// SetTraceWrites stores whether the agent's commands run under a write trace.
func (h *Home) SetTraceWrites(on bool) error { return h.config.SetTraceWrites(on) }

// CheckTracing says why the system cannot trace commands, if so. The first call tries it out.
func CheckTracing() error { return writetrace.Check() }

func (h *Home) checkTracing() error {
	if !h.config.TraceWrites() {
		return errTracingOff
	}
	return CheckTracing()
}

func (h *Home) diagnoseTracing() Finding {
	err, mend := h.checkTracing(), "Review asks before it reverts a change that may be yours."
	if err == nil {
		return Finding{"write tracing", Sound, "a trial write was traced", ""}
	} else if errors.Is(err, errTracingOff) {
		mend = "Turn it on in the window, under Settings, Approvals, or remove that setting."
	}
	return Finding{"write tracing", Lacking, "not in use, so the author of some changes is unknown: " + err.Error(), mend}
}

// commandReview is review as one chat's Shell tool sees it.
type commandReview struct {
	*Workspace
	chat string
}

func (r commandReview) Traces(access event.Access) bool {
	confined := access == event.SandboxAccess || access == event.NetworkAccess
	return r.home.checkTracing() == nil && (!confined || !sandbox.NeedsPrivileges())
}

func (r commandReview) ReadOnly(ctx context.Context, effects tool.Effects) bool {
	return r.guard.gate.ReadOnly(ctx, effects)
}

func (r commandReview) Begin(ctx context.Context, command string, traced bool) (shell.Tracked, error) {
	return r.review.BeginCommand(ctx, r.chat, command, traced)
}

// trackHooks has what hooks change, as a formatter does, reviewed with the agent's work. The caller must call end.
func (w *Workspace) trackHooks(ctx context.Context, runner *hooks.Runner) (end func()) {
	privileged := slices.ContainsFunc(runner.Hooks, func(hook hooks.Hook) bool { return writetrace.NeedsPrivileges(hook.Command) })
	traced := !privileged && w.home.checkTracing() == nil
	command, err := w.review.BeginCommand(ctx, runner.Chat, "a hook", traced)
	if err != nil {
		return func() {}
	}
	if traced {
		runner.Start = func(cmd *exec.Cmd) error { return writetrace.Start(cmd, command.Observe) }
	}
	return func() { _, _ = command.End() } // review reconciles a command that it could not end
}

// userBusySince reports whether a command has run in one of the user's terminals since a time.
func (w *Workspace) userBusySince(since time.Time) bool {
	if w.terminals == nil { // review is still opening
		return false
	}
	return slices.ContainsFunc(w.terminals.List(), func(t event.Terminal) bool {
		return t.Chat == "" && (isBusy(t) || t.EndedMS >= since.UnixMilli())
	})
}
