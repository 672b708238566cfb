package checkout

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"

	"bottega/backend/internal/guard/trust"
	"bottega/backend/internal/proc"
	"bottega/backend/internal/proc/shells"
	"bottega/backend/internal/proc/writetrace"
	"bottega/backend/internal/review/reviewapi"
)

// setupChat is the author of what a setup writes. No chat has an id with a space.
const setupChat = "worktree setup"

// SetUp runs a worktree's trusted setup outside the sandbox, until a command fails. written has the files that it alone has changed.
func (c *Checkout) SetUp(ctx context.Context, setup trust.Setup, mainRoot string, output *os.File) (written []string, err error) {
	env, err := c.Environment(ctx)
	if err != nil {
		return nil, err
	}
	shell, commands := shells.Agent(), setup.Commands
	if setup.Script != "" {
		commands = []string{shell.RunFile(setup.Script)}
	}
	for _, command := range commands {
		fmt.Fprintln(output, "$", command)
		cmd := shell.Script(command, append(slices.Clip(env), "ROOT_WORKTREE_PATH="+mainRoot))
		cmd.Dir, cmd.Stdout, cmd.Stderr = c.files.Root(), output, output
		if err = c.runTracked(ctx, cmd, command); err != nil {
			break
		}
	}
	ctx, scope := context.WithoutCancel(ctx), reviewapi.Scope{Chat: setupChat}
	pending, _ := c.review.Pending(ctx, scope) // anything left pending counts as work, so nothing is lost
	var targets []reviewapi.Target
	for _, file := range pending.Files {
		if !file.Mixed {
			written, targets = append(written, file.Path), append(targets, reviewapi.Target{Path: file.Path, Scope: scope})
		}
	}
	if len(targets) > 0 {
		_, _ = c.review.Accept(ctx, targets)
	}
	return written, err
}

func (p *parts) runTracked(ctx context.Context, cmd *exec.Cmd, text string) error {
	traced := !writetrace.NeedsPrivileges(text) && p.project.Home.CheckTracing() == nil
	tracked, err := p.review.BeginCommand(ctx, setupChat, text, traced)
	if err != nil {
		return err
	}
	defer func() { _, _ = tracked.End() }() // review reconciles a command that it could not end
	var start func(*exec.Cmd) error
	if traced {
		start = func(cmd *exec.Cmd) error { return writetrace.Start(cmd, tracked.Observe) }
	}
	family, err := proc.StartBy(start, cmd)
	if err != nil {
		return err
	}
	defer family.End()
	defer context.AfterFunc(ctx, func() { family.Signal(os.Kill) })()
	if code := family.Wait(); ctx.Err() == nil && code != 0 {
		return fmt.Errorf("`%s` exited with code %d", text, code)
	}
	return ctx.Err()
}
