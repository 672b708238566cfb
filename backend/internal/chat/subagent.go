package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/guard/policy"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/store"
)

const (
	maxSubagents = 4
	// maxRounds limits a subagent with no thoroughness set, because nobody may be watching it.
	maxRounds = 200
	// graceRounds are the replies in which a subagent that has used its budget can still report.
	graceRounds = 2
	maxActivity = 120
	// maxPictures is how many of its latest pictures its card shows.
	maxPictures = 3
)

var errBudget = errors.New("you have used all your rounds of tool calls. Write your report now, from what you have")

// subagent is a running child chat. It always uses the built-in loop.
type subagent struct {
	*turn
	kind   Kind
	hooked hooks.Subagent
	// round counts its requests. Only the first budget of them may call tools.
	round, budget int
}

// delegate runs a child chat on the calling goroutine, once fewer than four are running.
func (c *conversation) delegate(ctx context.Context, models Models, task tool.Task, show func(event.Subagent, []string)) (string, error) {
	message := event.Message{Text: task.Prompt}
	id, kind, err := c.identify(task)
	if err = cmp.Or(err, checkMessage(message)); err != nil {
		return "", err
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	child := &subagent{kind: kind, budget: cmp.Or(min(kind.Rounds, maxRounds), maxRounds)}
	child.hooked = hooks.Subagent{Title: task.Title, Task: task.Prompt, Call: tool.CallID(ctx), Parallel: len(c.slots) > 1}
	if kind.budgeted {
		child.budget = task.Rounds
	}
	return c.runSubagent(ctx, models, id, child, message, show)
}

func (c *conversation) runSubagent(ctx context.Context, models Models, id string, child *subagent, message event.Message, show func(event.Subagent, []string)) (string, error) {
	relay := &relay{Host: c.Host, parent: c.id.Chat, shown: event.Subagent{Chat: id, Type: child.kind.Name}, show: show}
	child.turn = newTurn(Options{Host: relay, Store: c.Store}, c.checkout, id, child, c)
	models.Agent = child.kind.chain(models)
	child.agent = &loopAgent{Reporter: &child.reporter, models: models}
	child.hooked.ID, child.hooked.Type, child.hooked.Parent = id, child.kind.Name, c.id.Chat
	if len(models.Agent) > 0 {
		child.hooked.Model = models.Agent[0].Name().Model
	}
	if said := child.tell(ctx, child.hooked.Start()...); said.Deny || said.Ask { // as in Cursor, a hook cannot ask the user here
		return "", denial(said)
	}
	err := c.set.running.claim(ctx, child.turn, func() error { return nil })
	if errors.Is(err, errBusy) {
		return "", fmt.Errorf("subagent %s is still running. Resume it once it has reported", id)
	} else if err != nil {
		return "", err
	}
	defer c.set.running.release(child.turn, nil)
	last, err := c.Store.Turns(id)
	// Calls are numbered as they are stored, and the one that asked for this subagent comes first.
	if err = cmp.Or(err, c.meter.trace.Flush()); err == nil {
		err = child.begin(last+1, message, 0)
	}
	if err != nil {
		return "", err
	}
	show(relay.shown, nil)
	child.meter = new(*c.meter)
	child.meter.subagent, child.meter.trace = id, c.set.tracer.Begin(c.id)
	return child.run(child.report)
}

// identify names a new subagent, or finds the one to resume, which keeps its type.
func (c *conversation) identify(task tool.Task) (id string, kind Kind, err error) {
	if task.Resume == "" {
		kind, err = findKind(task.Type, c.kinds())
		return NewID(), kind, err
	}
	entry, err := c.Store.Entry(task.Resume)
	if errors.Is(err, store.ErrNoChat) || err == nil && entry.Parent != c.id.Chat {
		err = fmt.Errorf("this chat has no subagent %q. Pass an Agent ID from an earlier result, or leave resume out", task.Resume)
	}
	if err == nil {
		kind, err = findKind(entry.Agent, c.kinds())
	}
	return task.Resume, kind, err
}

// report runs the subagent, and runs it again while hooks add follow-ups and it has rounds left.
func (s *subagent) report() (string, error) {
	began := time.Now()
	for loops := 0; ; loops++ {
		answer, err := s.answer()
		ending := hooks.Ending{Outcome: outcomeOf(err), Answer: answer, Loops: loops}
		shown, _ := s.transcript.snapshot()
		items := slices.DeleteFunc(shown.Items, func(item event.Item) bool { return item.Turn != s.id.Number })
		if !s.followUp(ending, s.hooked.Stop(ending, items, time.Since(began))) || s.round >= s.budget {
			return answer, err
		}
	}
}

func (s *subagent) answer() (string, error) {
	answer, err := s.ask()
	if !errors.Is(err, agent.ErrYielded) {
		return answer, err
	}
	said, _ := s.transcript.last(func(item event.Item) bool { return item.Kind == event.AssistantItem })
	return fmt.Sprintf("The subagent used its %d rounds of tool calls and wrote no report. Resume it to continue.\n%s", s.budget, said.Text), nil
}

// rights follow the parent's permissions, and never exceed them.
func (s *subagent) rights() policy.Rights {
	if s.kind.ReadOnly || s.root.rights().Mode.ReadOnly() {
		return policy.Rights{Mode: event.AskMode, Fixed: true}
	}
	return policy.Rights{Mode: event.AgentMode, Fixed: true}
}

func (s *subagent) judge(ctx context.Context, call llm.Call, effects tool.Effects) policy.Verdict {
	if s.round > s.budget {
		return policy.Verdict{Refusal: errBudget}
	}
	if err := s.kind.Limits.Check(call, effects); err != nil {
		return policy.Verdict{Refusal: err}
	}
	return s.checkout.Judge(ctx, s.rights(), effects)
}

// opening takes no checkpoint, because a subagent's changes belong to its parent's turn.
func (s *subagent) opening(event.Message) (store.Opening, error) {
	return store.Opening{Entry: store.Entry{Title: s.hooked.Title, Parent: s.root.id.Chat, Agent: s.kind.Name}}, nil
}

// compose expands no mentions: a model wrote the message, and an @path must not bypass the permission check.
func (s *subagent) compose(ctx context.Context, source brief.Source, history []llm.Message, message event.Message, reminders []string) (llm.Message, []event.Mention, error) {
	if s.kind.browses || !s.kind.Limits.Offers("CallMcpTool") {
		source.Mcp = nil // it has no MCP tools
	}
	reminders = append(reminders, fmt.Sprintf("You have at most %d rounds of tool calls, and each may hold several calls.", s.budget))
	return source.Compose(ctx, history, message, brief.Expansion{}, reminders), nil, nil
}

func (s *subagent) configureLoop(loop *agent.Loop, models Models, scope Scope) {
	scope.Browses = s.kind.browses
	loop.Role = cmp.Or(s.kind.Prompt, s.kind.Description, s.kind.Name)
	loop.Models, loop.Tools = s.meter.chain(event.SubagentCall, models.Agent, models.Health), s.kind.choose(s.checkout.Tools(scope))
	if s.kind.added != nil {
		loop.Tools = append(loop.Tools, s.kind.added(scope)...)
	}
}

func (s *subagent) yields() bool  { return s.round >= s.budget+graceRounds }
func (s *subagent) kinds() []Kind { return nil }

// nextRequest tells the model when its budget is spent.
func (s *subagent) nextRequest() []string {
	if s.round++; s.round == s.budget+1 {
		return []string{"No more tools: " + errBudget.Error() + "."}
	}
	return nil
}

// relay is the host of a child chat. It marks the child's events, and keeps its card in the parent current.
type relay struct {
	Host
	parent string
	show   func(event.Subagent, []string)
	// These are guarded by the child's transcript, under whose lock items are published.
	shown    event.Subagent
	lastCall int
	pictures []string
}

func (r *relay) Publish(e event.Event) {
	if e.Item != nil && e.Item.Tool != nil {
		r.follow(e.Item)
	}
	if e.Chat != "" && e.Chat != r.parent {
		e.Parent = r.parent
	}
	r.Host.Publish(e)
}

func (r *relay) follow(item *event.Item) {
	before := r.shown
	if item.ID > r.lastCall {
		r.lastCall = item.ID
		r.shown.Calls++
	}
	if item.Tool.Status == event.CallRunning {
		r.shown.Activity = clip.Line(item.Tool.Name+" "+item.Tool.View.Subject, maxActivity)
	}
	if item.Tool.Approval != nil {
		r.shown.Asking = item
	} else if r.shown.Asking != nil && r.shown.Asking.ID == item.ID {
		r.shown.Asking = nil
	}
	pictured := item.Tool.Status == event.CallDone && len(item.Tool.View.Pictures) > 0
	if pictured {
		all := slices.Concat(r.pictures, item.Tool.View.Pictures)
		r.pictures = all[max(0, len(all)-maxPictures):]
	}
	if r.shown != before || pictured {
		r.show(r.shown, r.pictures)
	}
}
