package chat

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/llm"
)

// loopAgent is Bottega's own Agent: agent.Loop, with the checkout's tools and rules.
type loopAgent struct {
	*Reporter
	loop   agent.Loop
	models Models
	// equipped is the turn for which the loop's models and tools were set up.
	equipped int
	// touched are the files that calls have read or written since the last request.
	touched []string
	// again is a command that the user wants run again before the model goes on.
	again *event.ToolView
}

func (a *loopAgent) Compose(ctx context.Context, history []llm.Message, message event.Message) (llm.Message, []event.Mention, error) {
	source := a.turn.checkout.Brief()
	source.Window = func() int { return a.models.Agent[0].Profile(ctx).Window }
	reminders := slices.Concat(a.externalChanges(), a.persistentReminders(history), a.shellReminders(history))
	return a.turn.role.compose(ctx, source, history, message, reminders)
}

func (a *loopAgent) Run(ctx context.Context, asked Prompt) (string, error) {
	a.configureLoop(asked)
	if asked.Resumed {
		a.turn.notes = append(a.turn.notes, a.shellReminders(asked.History)...)
		if asked.History[len(asked.History)-1].Role == llm.Assistant {
			a.turn.notes = append(a.turn.notes, "Your last reply was interrupted. Continue from where it ended.")
		}
	}
	if view := a.again; view != nil {
		a.again = nil
		a.runAgain(ctx, *view)
	}
	return a.loop.Run(ctx)
}

func (a *loopAgent) Compact(ctx context.Context, asked Prompt) (bool, error) {
	a.configureLoop(asked)
	return a.loop.Compact(ctx)
}

// configureLoop gives the loop its history, and sets its models and tools once per turn.
func (a *loopAgent) configureLoop(asked Prompt) {
	if a.loop.History = asked.History; a.equipped == asked.Turn {
		return
	}
	a.equipped = asked.Turn
	t := a.turn
	scope := Scope{Turn: t.id, Owner: t.root.id.Chat, FirstDay: brief.FirstDay(asked.History)}
	scope.ReadOnly = func() bool { return t.role.rights().Mode.ReadOnly() }
	t.meter.limit = a.models.SpendingCap
	a.loop.Host, a.loop.Side = a, t.meter.chain(event.SummaryCall, a.models.Side, a.models.Health)
	t.role.configureLoop(&a.loop, a.models, scope)
	unlisted := brief.Unlisted(asked.History)
	for n, offered := range a.loop.Tools {
		a.loop.Tools[n].Unlisted = slices.Contains(unlisted, offered.Spec.Name)
	}
}

// Record implements agent.Host. A reply's calls run one after another, so those that wait get their command now.
func (a *loopAgent) Record(message llm.Message) error {
	err := a.Reporter.Record(message)
	for _, call := range message.Calls[min(1, len(message.Calls)):] {
		var arguments shellArguments
		if card := a.card(call.ID); card != nil && tool.SameName(call.Name, shellTool) && json.Unmarshal([]byte(call.Arguments), &arguments) == nil {
			card.Update(event.ToolView{Kind: event.CommandView, Subject: arguments.Command})
		}
	}
	return err
}

// Begin implements agent.Host.
func (a *loopAgent) Begin(call llm.Call) agent.Progress { return loopCard{a.Call(call), a} }

// loopCard records the files of each permitted call, because they can activate rules.
type loopCard struct {
	*Card
	agent *loopAgent
}

func (c loopCard) Permit(ctx context.Context, call tool.Call) error {
	err := c.Card.Permit(ctx, call)
	if err == nil {
		c.agent.touched = slices.Concat(c.agent.touched, call.Effects.Reads, call.Effects.Writes)
	}
	return err
}

// Summarising implements agent.Host.
func (a *loopAgent) Summarising(ctx context.Context, onDemand bool, use event.ContextUse, messages int) {
	_, again := a.turn.transcript.last(func(item event.Item) bool {
		return item.Kind == event.NoticeItem && strings.HasPrefix(item.Text, summarised)
	})
	a.turn.tell(ctx, hooks.Compaction{Manual: onDemand, First: !again, Use: use, Messages: len(a.loop.History), Summarised: messages}.Steps()...)
}

// Polls implements agent.Host.
func (a *loopAgent) Polls(effects tool.Effects) bool { return a.turn.checkout.Polls(effects) }

// Reminders implements agent.Host.
func (a *loopAgent) Reminders() []string {
	update := brief.ContextUpdate{History: a.loop.History}
	rules := update.Unsent(a.turn.checkout.Brief().Touched(a.touched)...)
	a.touched = nil
	return slices.Concat(a.TakeNotes(), rules, a.externalChanges(), a.turn.role.nextRequest(), a.persistentReminders(a.loop.History))
}

// externalChanges is what has happened outside the chat. It quotes file names and output.
func (a *loopAgent) externalChanges() (notes []string) {
	for _, note := range a.turn.checkout.Reminders(a.turn.id.Chat) {
		notes = append(notes, prompt.Defuse(note))
	}
	return notes
}

// shellReminders tells the model when its shell was reset, so that it does not assume the old working folder.
func (a *loopAgent) shellReminders(history []llm.Message) []string {
	ranCommand := func(message llm.Message) bool {
		return slices.ContainsFunc(message.Calls, func(call llm.Call) bool { return tool.SameName(call.Name, shellTool) })
	}
	if a.turn.checkout.TakeShellIsNew(a.turn.id.Chat) && slices.ContainsFunc(history, ranCommand) {
		return []string{"Your shell was restarted: it is in the workspace root, and your earlier exports and background commands are gone."}
	}
	return nil
}

// persistentReminders returns the reminders that must be sent again, because they changed or were lost in a summary.
func (a *loopAgent) persistentReminders(history []llm.Message) (reminders []string) {
	mode := a.turn.role.rights().Mode
	if guidance, told := prompt.Mode(mode), lastReminder(history, prompt.ModeLead); !strings.HasPrefix(told, strings.TrimSpace(guidance)) && (told != "" || mode != event.AgentMode) {
		reminders = append(reminders, guidance)
	}
	if list := describeKinds(a.turn.role.kinds()); list != "" && !strings.HasPrefix(lastReminder(history, kindsLead), list) {
		reminders = append(reminders, list)
	}
	return reminders
}

// lastReminder is the history's text from the start of the last reminder that opens with lead.
func lastReminder(history []llm.Message, lead string) string {
	const tag = "<system_reminder>\n"
	for _, message := range slices.Backward(history) {
		if message.Role != llm.User {
			continue
		}
		if at := strings.LastIndex(message.Text, tag+lead); at >= 0 {
			return message.Text[at+len(tag):]
		}
	}
	return ""
}
