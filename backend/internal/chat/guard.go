package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/guard/policy"
	"bottega/backend/internal/llm"
)

// stopGrace is how long hooks may take once the user has stopped the turn.
const stopGrace = 2 * time.Second

// Guard decides what a chat may do.
type Guard interface {
	Judge(context.Context, policy.Rights, tool.Effects) policy.Verdict
	// Allow stores a rule.
	Allow(event.Rule) error
	// RunHooks runs the hooks that are attached to the steps.
	RunHooks(ctx context.Context, chat string, steps ...hooks.Step) hooks.Outcome
	// Warnings tell the user, once each, of a protection that is not in force.
	Warnings() []string
}

// admit may refuse a message before it is stored.
func (c *conversation) admit(message event.Message) error {
	said := c.checkout.RunHooks(c.ctx, c.id.Chat, hooks.Prompt(message.Text))
	if said.Deny {
		reason := cmp.Or(strings.Join(said.ForUser, " "), strings.Join(said.ForAgent, " "), "it gave no reason")
		return fmt.Errorf("a hook refused the message: %s", reason)
	}
	c.unshown, c.notes = said.ForUser, append(c.notes, said.ForAgent...)
	return c.ctx.Err()
}

// followUp is called whenever the agent has ended. A message that it returns starts the agent again.
func (c *conversation) followUp(loops int, err error) string {
	outcome := outcomeOf(err)
	ctx := c.ctx
	if ctx.Err() != nil { // hooks hear of a stop too, but must not hold it up
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
		defer cancel()
	}
	said := c.runHooks(ctx, hooks.Stop(outcome, loops))
	if outcome != event.TurnDone || said.FollowUp == "" {
		return ""
	}
	c.notice("A hook goes on with: " + said.FollowUp)
	return said.FollowUp
}

// runHooks shows the user what the hooks say, after any messages that have been waiting.
func (t *turn) runHooks(ctx context.Context, steps ...hooks.Step) hooks.Outcome {
	said := t.checkout.RunHooks(ctx, t.root.id.Chat, steps...)
	for _, message := range slices.Concat(t.unshown, t.checkout.Warnings(), said.ForUser) {
		t.root.notice(message)
	}
	t.unshown = nil
	return said
}

// judgeCall puts a call to the gate, and then to the hooks, which can only make the verdict stricter.
func (t *turn) judgeCall(ctx context.Context, call llm.Call, effects tool.Effects) policy.Verdict {
	verdict := t.role.judge(ctx, effects)
	if verdict.Refusal != nil {
		return verdict
	}
	said := t.runHooks(ctx, hooks.Before(call, effects)...)
	switch {
	case ctx.Err() != nil:
		return policy.Verdict{Refusal: ctx.Err()}
	case said.Deny:
		reason := cmp.Or(strings.Join(said.ForAgent, "\n"), "Go on without it, or say what you need it for")
		return policy.Verdict{Refusal: fmt.Errorf("a hook denied this call. %s", reason)}
	case said.Ask && verdict.Question == nil:
		subject := cmp.Or(effects.Command, effects.Web.Subject(), effects.Mcp.Subject(), strings.Join(slices.Concat(effects.Writes, effects.Reads), "\n"), call.Name)
		verdict.Question = &event.Approval{Reason: "A hook asks about this call", Subject: subject}
	case said.Ask:
		verdict.Question.Offer() // the hook would ask again all the same
	}
	t.notes = append(t.notes, said.ForAgent...)
	return verdict
}
