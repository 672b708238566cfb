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
func (t *turn) admit(message event.Message) error {
	said := t.checkout.RunHooks(t.ctx, t.id.Chat, hooks.Prompt(message.Text))
	if said.Deny {
		reason := cmp.Or(strings.Join(said.ForUser, " "), strings.Join(said.ForAgent, " "), "it gave no reason")
		return fmt.Errorf("a hook refused the message: %s", reason)
	}
	t.approvals.unshown, t.reminders = said.ForUser, append(t.reminders, said.ForAgent...)
	return t.ctx.Err()
}

// followUp is called whenever the loop has ended. A message that it returns starts the loop again.
func (t *turn) followUp(loops int, err error) string {
	outcome := outcomeOf(err)
	ctx := t.ctx
	if ctx.Err() != nil { // hooks hear of a stop too, but must not hold it up
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
		defer cancel()
	}
	said := t.checkout.RunHooks(ctx, t.id.Chat, hooks.Stop(outcome, loops))
	t.tell(said.ForUser...)
	if outcome != event.TurnDone || said.FollowUp == "" {
		return ""
	}
	t.notice("A hook goes on with: " + said.FollowUp)
	return said.FollowUp
}

// tell shows messages to the user, after any that have been waiting.
func (t *turn) tell(messages ...string) {
	for _, message := range slices.Concat(t.approvals.unshown, t.checkout.Warnings(), messages) {
		t.root().notice(message)
	}
	t.approvals.unshown = nil
}

// judge puts a call to the gate, and then to the hooks, which can only make the verdict stricter.
func (c *card) judge(ctx context.Context, call tool.Call) policy.Verdict {
	if sub := c.turn.subagent; sub != nil && sub.round > sub.budget {
		return policy.Verdict{Refusal: errBudget}
	}
	verdict := c.turn.checkout.Judge(ctx, c.turn.rights(), call.Effects)
	if verdict.Refusal != nil {
		return verdict
	}
	said := c.turn.checkout.RunHooks(ctx, c.turn.root().id.Chat, hooks.Before(c.call, call.Effects)...)
	c.turn.tell(said.ForUser...)
	switch {
	case ctx.Err() != nil:
		return policy.Verdict{Refusal: ctx.Err()}
	case said.Deny:
		reason := cmp.Or(strings.Join(said.ForAgent, "\n"), "Go on without it, or say what you need it for")
		return policy.Verdict{Refusal: fmt.Errorf("a hook denied this call. %s", reason)}
	case said.Ask && verdict.Question == nil:
		subject := cmp.Or(call.Effects.Command, call.Effects.Web.Subject(), call.Effects.Mcp.Subject(), strings.Join(slices.Concat(call.Effects.Writes, call.Effects.Reads), "\n"), c.call.Name)
		verdict.Question = &event.Approval{Reason: "A hook asks about this call", Subject: subject}
	case said.Ask:
		verdict.Question.Offer() // the hook would ask again all the same
	}
	c.turn.reminders = append(c.turn.reminders, said.ForAgent...)
	return verdict
}

// afterHooks runs the hooks that follow a call that has worked.
func (c *card) afterHooks(result tool.Result) {
	said := c.turn.checkout.RunHooks(c.turn.ctx, c.turn.root().id.Chat, hooks.After(c.call, c.effects, result)...)
	c.turn.tell(said.ForUser...)
	c.turn.reminders = append(c.turn.reminders, said.ForAgent...)
}
