package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/guard/policy"
)

// stopGrace is how long hooks may take once the user has stopped the turn.
const stopGrace = 2 * time.Second

// Guard decides what a chat may do.
type Guard interface {
	Judge(context.Context, policy.Rights, tool.Effects) policy.Verdict
	// Allow stores a rule.
	Allow(event.Rule) error
	// RunHooks runs the hooks that are attached to the steps.
	RunHooks(ctx context.Context, session hooks.Session, steps ...hooks.Step) hooks.Outcome
	// Warnings returns the protections that are not active. Each is returned once.
	Warnings() []string
}

// admit may refuse a message before it is stored.
func (c *conversation) admit(message event.Message) error {
	said := c.checkout.RunHooks(c.ctx, c.hookSession(c.id.Number+1), hooks.Prompt(message.Text)...)
	if said.Deny {
		reason := cmp.Or(strings.Join(said.ForUser, " "), strings.Join(said.ForAgent, " "), "it gave no reason")
		return fmt.Errorf("a hook blocked the message: %s", reason)
	}
	c.unshown = append(c.unshown, said.ForUser...)
	c.notes, c.session.notes = slices.Concat(c.notes, c.session.notes, said.ForAgent), nil
	return c.ctx.Err()
}

func (c *conversation) admitAndBegin(number int, message event.Message, queued int64) error {
	if err := c.admit(message); err != nil {
		return err
	}
	return c.begin(number, message, queued)
}

// followUp is called whenever the agent has ended. It reports whether a hook has given it more to do.
func (t *turn) followUp(ending hooks.Ending, steps []hooks.Step) bool {
	said := t.runLateHooks(steps...)
	if ending.Outcome != event.TurnDone || said.FollowUp == "" {
		return false
	}
	t.notice("A hook continued the turn with: " + said.FollowUp)
	t.notes = append(t.notes, said.FollowUp)
	return true
}

// runLateHooks also runs hooks after the user has stopped the turn, with a time limit.
func (t *turn) runLateHooks(steps ...hooks.Step) hooks.Outcome {
	ctx := t.ctx
	if ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
		defer cancel()
	}
	return t.runHooks(ctx, steps...)
}

// runHooks shows the user what the hooks say, after any messages that have been waiting.
func (t *turn) runHooks(ctx context.Context, steps ...hooks.Step) hooks.Outcome {
	said := t.checkout.RunHooks(ctx, t.root.hookSession(t.root.id.Number), steps...)
	for _, message := range slices.Concat(t.unshown, t.checkout.Warnings(), said.ForUser) {
		t.root.notice(message)
	}
	t.unshown = nil
	return said
}

// tell runs hooks that make no decision, and keeps their messages for the agent.
func (t *turn) tell(ctx context.Context, steps ...hooks.Step) hooks.Outcome {
	if len(steps) == 0 || ctx.Err() != nil {
		return hooks.Outcome{}
	}
	said := t.runHooks(ctx, steps...)
	t.notes = append(t.notes, said.ForAgent...)
	return said
}

func denial(said hooks.Outcome) error {
	reason := cmp.Or(strings.Join(said.ForAgent, "\n"), "Continue without it, or say what you need it for")
	return fmt.Errorf("%s denied this call. %s", cmp.Or(said.Rule, "a hook"), reason)
}

// judge checks a call with the gate and then the hooks, which can only make the verdict stricter.
// If a hook changes the call, the refusal is an agent.Rewrite and the changed call is checked again.
func (c *Card) judge(ctx context.Context, effects tool.Effects) policy.Verdict {
	t := c.turn
	c.hooked.Call, c.hooked.Effects = c.call, effects
	verdict := t.role.judge(ctx, c.call, effects)
	if c.hooked.Access = verdict.Access; verdict.Refusal != nil {
		return verdict
	}
	said := t.runHooks(ctx, c.hooked.Before(verdict.Question != nil)...)
	switch c.hookAsks = c.hookAsks || said.Ask; {
	case ctx.Err() != nil:
		return policy.Verdict{Refusal: ctx.Err()}
	case said.Deny:
		return policy.Verdict{Refusal: denial(said)}
	case said.Arguments != "":
		c.hooked.Rewriters = append(c.hooked.Rewriters, said.Rewriter)
		said.ForAgent = append(said.ForAgent, prompt.Defuse("A hook changed the arguments of your "+c.call.Name+" call to: "+clip.Head(said.Arguments, 1000)))
		verdict = policy.Verdict{Refusal: agent.Rewrite{Arguments: said.Arguments}}
	case c.hookAsks && verdict.Question == nil:
		subject := cmp.Or(effects.Command, effects.Web.Subject(), effects.Mcp.Subject(), strings.Join(slices.Concat(effects.Writes, effects.Reads), "\n"), c.call.Name)
		verdict.Question = &event.Approval{Reason: "A hook requires approval for this call", Subject: subject}
		if said.Rule != "" {
			verdict.Question.Reason = "Your approval is required by " + said.Rule
		}
	case c.hookAsks:
		verdict.Question.Offer() // offer no rule, because the hook would ask again anyway
	}
	t.notes = append(t.notes, said.ForAgent...)
	return verdict
}

// afterCall runs the hooks that follow a call, and returns the result with their changes.
func (c *Card) afterCall(result tool.Result, err error, refused bool) tool.Result {
	var took time.Duration
	if c.hooked.Call = c.call; !c.started.IsZero() {
		took = time.Since(c.started)
	}
	switch t := c.turn; {
	case err != nil && (t.ctx.Err() == nil || took > 0):
		t.notes = append(t.notes, t.runLateHooks(c.hooked.Failed(err, refused, took)...).ForAgent...)
	case err == nil && !c.started.IsZero():
		if said := t.tell(t.ctx, c.hooked.After(result, took)...); said.Output != nil && c.hooked.Effects.Mcp.Acts() {
			result.Text, result.Images, result.Gist = *said.Output, nil, ""
		}
	}
	return result
}
