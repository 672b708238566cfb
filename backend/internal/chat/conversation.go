package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/guard/policy"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/store"
)

// conversation is a running top-level chat. It has a mode, a queue, checkpoints and subagents.
type conversation struct {
	*turn
	set     *Set
	modes   modes
	session *session
	// slots holds a token for each subagent that is running.
	slots        chan struct{}
	projectKinds func() []Kind
	// untitled is the first message, if this run began with it.
	untitled string
	// nextBill, if set, is the next turn's bill, which is shared with other chats.
	nextBill *bill
}

func newConversation(s *Set, chat string) (*conversation, error) {
	checkout, err := s.options.Host.Checkout(chat)
	if err != nil {
		return nil, err
	}
	c := &conversation{set: s, slots: make(chan struct{}, maxSubagents)}
	c.turn = newTurn(s.options, checkout, chat, c, c)
	c.projectKinds = sync.OnceValue(func() []Kind { return loadKinds(c.checkout) })
	if s.options.Agent != nil {
		if c.agent = s.options.Agent(chat, &c.reporter); c.agent != nil {
			return c, nil
		}
	}
	models, err := c.Host.Models(chat)
	c.agent = &loopAgent{Reporter: &c.reporter, models: models}
	return c, err
}

// beginTrace starts a new trace and bill for the turn that was just opened.
func (c *conversation) beginTrace() {
	c.meter = &meter{host: c.Host, chat: c.id.Chat, trace: c.set.tracer.Begin(c.id), bill: cmp.Or(c.nextBill, &bill{}), notice: c.notice}
	c.nextBill = nil
}

// converse runs the agent until it has answered and there is no follow-up.
func (c *conversation) converse() (string, error) {
	if _, own := c.agent.(*loopAgent); own && c.id.Number == 1 && !c.resumed { // a hosted agent's chat is never sent to our models
		first, _ := c.transcript.last(func(item event.Item) bool { return item.Kind == event.UserItem })
		c.untitled = first.Text
	}
	if err := c.awaitSetup(); err != nil {
		return "", err
	}
	return candidateRun{c}.runCandidate(c.respond)
}

// awaitSetup tells the agent of a setup that did not succeed, unless the history has that, and of a later one that did.
func (c *conversation) awaitSetup() error {
	const lead = "The worktree's setup "
	problem := c.Host.AwaitSetup(c.ctx, c.id.Chat, func() { c.notice("Waiting for the worktree's setup to finish.") })
	note, told := lead+cmp.Or(problem, "has now succeeded."), lastReminder(c.history, lead)
	midReply := len(c.history) > 0 && c.history[len(c.history)-1].Role == llm.Assistant // the next turn will tell it
	if c.ctx.Err() != nil || midReply || problem+told == "" || strings.HasPrefix(told, prompt.Defuse(note)) {
		return nil
	}
	c.history = nil // it is read again, with the note
	return c.remind(note)
}

func (c *conversation) respond() (string, error) {
	for loops := 0; ; {
		answer, err := c.ask()
		yielded := errors.Is(err, agent.ErrYielded)
		if !yielded {
			if ending := (hooks.Ending{Outcome: outcomeOf(err), Answer: answer, Loops: loops}); c.followUp(ending, hooks.Stop(ending)) {
				loops++
				continue
			}
			if err != nil {
				return "", err
			}
			c.conclude(answer)
		}
		if taken, err := c.takeQueue(); err != nil || !taken && !yielded {
			return answer, err
		}
	}
}

// conclude takes the final answer, which in Plan mode is a plan that the user can start.
func (c *conversation) conclude(answer string) {
	if strings.TrimSpace(answer) == "" {
		c.notice("The model ended its turn without a reply.")
	} else if c.rights().Mode == event.PlanMode {
		if item, found := c.transcript.last(func(item event.Item) bool { return item.Kind == event.AssistantItem }); found {
			c.transcript.change(item.ID, func(item *event.Item) { item.Plan = true })
		}
	}
}

// compact summarises the chat. A failure does not fail the turn, because the window would then offer to resume it.
func (c *conversation) compact() (string, error) {
	prompt, err := c.takePrompt()
	if err != nil {
		return "", err
	}
	switch changed, err := c.agent.Compact(c.ctx, prompt); {
	case c.ctx.Err() != nil:
		return "", c.ctx.Err()
	case err != nil:
		c.notice("Nothing has changed: " + err.Error())
	case !changed:
		c.notice("There is nothing to summarise yet.")
	}
	c.session.notes = append(c.session.notes, c.notes...)
	return "", nil
}

func (c *conversation) judge(ctx context.Context, _ llm.Call, effects tool.Effects) policy.Verdict {
	return c.checkout.Judge(ctx, c.rights(), effects)
}

func (c *conversation) opening(message event.Message) (opening store.Opening, err error) {
	opening.Entry.Title = titleOf(message)
	if mode := c.rights().Mode; mode.ReadOnly() {
		opening.Item.Mode = mode
	}
	if opening.Checkpoint, err = c.checkout.Checkpoint(c.id.Chat); err != nil {
		return opening, fmt.Errorf("cannot create a checkpoint: %w", err)
	}
	return opening, nil
}

func (c *conversation) compose(ctx context.Context, source brief.Source, history []llm.Message, message event.Message, reminders []string) (llm.Message, []event.Mention, error) {
	named, err := source.Expand(ctx, history, message)
	if err != nil {
		return llm.Message{}, nil, err
	}
	return source.Compose(ctx, history, message, named, reminders), named.Mentions, nil
}

func (c *conversation) configureLoop(loop *agent.Loop, models Models, scope Scope) {
	scope.Controls = c.controls(models)
	loop.Models, loop.Tools = c.meter.chain(event.AgentCall, models.Agent, models.Health), c.checkout.Tools(scope)
}

func (c *conversation) yields() bool          { return len(c.due()) > 0 }
func (c *conversation) kinds() []Kind         { return c.projectKinds() }
func (c *conversation) nextRequest() []string { return nil }
