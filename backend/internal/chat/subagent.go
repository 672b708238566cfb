package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/store"
)

const (
	maxSubagents = 4
	// maxRounds limits a subagent that has no thoroughness, since nobody may be watching it.
	maxRounds = 200
	// graceRounds are the replies in which a subagent that has used its budget can still report.
	graceRounds = 2
	maxActivity = 120
	// maxPictures is how many of its latest pictures its card shows.
	maxPictures = 3
)

var errBudget = errors.New("you have used all your rounds of tool calls. Write your report now, from what you have")

// subagent is what a child chat has that others do not.
type subagent struct {
	parent *turn
	kind   Kind
	title  string
	// round counts its requests, of which budget may call tools.
	round, budget int
}

// root is the turn that the user started.
func (t *turn) root() *turn {
	if t.subagent != nil {
		return t.subagent.parent
	}
	return t
}

func (s *Set) subagentsOf(parent *turn) (ids []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, t := range s.running {
		if t != parent && t.root() == parent {
			ids = append(ids, id)
		}
	}
	return ids
}

// delegate runs a child chat on the calling goroutine, once fewer than four are running.
func (t *turn) delegate(ctx context.Context, task tool.Task, show func(event.Subagent, []string)) (string, error) {
	message := event.Message{Text: task.Prompt}
	id, kind, err := t.identify(task)
	if err = cmp.Or(err, checkMessage(message)); err != nil {
		return "", err
	}
	select {
	case t.slots <- struct{}{}:
		defer func() { <-t.slots }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	sub := &subagent{parent: t, kind: kind, title: task.Title, budget: maxRounds}
	if kind.budgeted {
		sub.budget = task.Rounds
	}
	relay := &relay{Host: t.Host, parent: t.id.Chat, shown: event.Subagent{Chat: id, Type: kind.Name}, show: show}
	child, err := t.set.claim(ctx, id, relay, sub)
	if errors.Is(err, errBusy) {
		return "", fmt.Errorf("subagent %s is still running. Resume it once it has reported", id)
	} else if err != nil {
		return "", err
	}
	defer t.set.release(child, nil)
	child.models = t.models
	child.models.Agent = kind.chain(t.models)
	last, err := t.Store.Turns(id)
	if err == nil {
		err = child.begin(last+1, message, 0)
	}
	if err != nil {
		return "", err
	}
	show(relay.shown, nil)
	return child.run((*turn).report)
}

// identify names a new subagent, or finds the one to resume, which keeps its type.
func (t *turn) identify(task tool.Task) (id string, kind Kind, err error) {
	if task.Resume == "" {
		kind, err = t.findKind(task.Type)
		return NewID(), kind, err
	}
	entry, err := t.Store.Entry(task.Resume)
	if errors.Is(err, store.ErrNoChat) || err == nil && entry.Parent != t.id.Chat {
		err = fmt.Errorf("this chat has no subagent %q. Pass an Agent ID from an earlier result, or leave resume out", task.Resume)
	}
	if err == nil {
		kind, err = t.findKind(entry.Agent)
	}
	return task.Resume, kind, err
}

// report is a subagent's work.
func (t *turn) report() (string, error) {
	answer, err := t.loop.Run(t.ctx)
	t.dropReply()
	if !errors.Is(err, agent.ErrYielded) {
		return answer, err
	}
	said, _ := t.transcript.last(func(item event.Item) bool { return item.Kind == event.AssistantItem })
	return fmt.Sprintf("The subagent used its %d rounds of tool calls and wrote no report. Resume it to go on.\n%s", t.subagent.budget, said.Text), nil
}

// nextRound counts a request, and tells the model when its budget is spent.
func (s *subagent) nextRound() []string {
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
		r.shown.Activity = shorten(item.Tool.Name+" "+item.Tool.View.Subject, maxActivity)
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

// Checkout is the parent's.
func (r *relay) Checkout(string) Checkout { return r.Host.Checkout(r.parent) }
