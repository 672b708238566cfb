package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"bottega/backend/event"
	"bottega/backend/internal/agent/compact"
	"bottega/backend/internal/llm"
)

// maxSqueezes is how often one request is compacted because the server says that it is too long.
const maxSqueezes = 3

// ask gets the next reply from the first model of the chain that gives one.
func (l *Loop) ask(ctx context.Context) (llm.Message, error) {
	if failing := l.Models.Current(); l.failedCalls.tooMany() && l.Models.StepUp() {
		l.Host.Streamed(llm.Delta{Notice: fmt.Sprintf("%s keeps making calls that fail, so %s takes over.", failing.Name().Model, l.Models.Current().Name().Model)})
	}
	return l.Models.Try(ctx, l.Host.Streamed, func(model llm.Model) (llm.Message, error) {
		l.selectTools(model.Name(), model.Prepare(ctx))
		if _, err := l.compact(ctx, compact.WhenFull); err != nil {
			return llm.Message{}, err
		}
		for squeezes := 0; ; squeezes++ {
			request := l.toolset.request(l.History)
			request.Memo = &l.memo
			reply, err := model.Stream(ctx, request, l.Host.Streamed)
			if failure, ok := errors.AsType[*llm.Error](err); !ok || !failure.Overflow || squeezes == maxSqueezes {
				return reply, err
			}
			l.Host.Streamed(llm.Delta{Retry: err.Error()})
			if shrunk, failure := l.shrinkAfterOverflow(ctx, model); !shrunk || failure != nil {
				return llm.Message{}, errors.Join(err, failure)
			}
		}
	})
}

// shrinkAfterOverflow shortens the request after an overflow, in which the server may have said how large its context window is.
func (l *Loop) shrinkAfterOverflow(ctx context.Context, model llm.Model) (shrunk bool, err error) {
	before := l.toolset.request(nil).Tokens()
	l.selectTools(model.Name(), model.Prepare(ctx))
	changed, err := l.compact(ctx, compact.AfterOverflow)
	return changed || l.toolset.request(nil).Tokens() < before, err
}

func (l *Loop) selectTools(name llm.Name, profile llm.Profile) {
	if name == l.toolset.model && profile.Window == l.toolset.profile.Window {
		return
	}
	l.toolset, l.failedCalls = newToolset(name, profile, l.Tools, l.Role), 0
	if warning := cmp.Or(WindowWarning(name, profile), retirementWarning(name, profile)); warning != "" {
		l.Host.Streamed(llm.Delta{Notice: warning})
	}
}

// Compact summarises the history now. It reports false when there was too little of it.
func (l *Loop) Compact(ctx context.Context) (bool, error) {
	model := l.Models.Current()
	l.selectTools(model.Name(), model.Prepare(ctx))
	return l.compact(ctx, compact.OnDemand)
}

func (l *Loop) compact(ctx context.Context, occasion compact.Occasion) (changed bool, err error) {
	room := compact.Room(l.toolset.profile.Window, l.toolset.request(nil).Tokens(), l.History)
	compaction, err := compact.History(l.History, room, occasion, func(older []llm.Message, limit int) (string, error) {
		l.Host.Summarising(ctx, occasion == compact.OnDemand, l.contextUse(), len(older))
		l.Host.Streamed(llm.Delta{Notice: "Summarising the earlier part of the chat…"})
		summary, err := l.Side.Try(ctx, l.Host.Streamed, func(model llm.Model) (llm.Message, error) {
			return compact.Summarise(ctx, model, older, limit)
		})
		if _, failed := errors.AsType[*llm.Error](err); failed {
			// Not wrapped, so that the agent's model is not treated as having failed and is not retried.
			return "", fmt.Errorf("the chat could not be summarised: %s", err.Error())
		}
		return summary.Text, err
	})
	if err != nil || compaction.IsEmpty() {
		return false, err
	}
	before := l.contextUse()
	l.History = compaction.Apply(l.History)
	return true, l.Host.Compacted(compaction, before, l.contextUse())
}

func (l *Loop) contextUse() event.ContextUse {
	used := float64(l.toolset.request(l.History).Tokens()) * compact.Scale(l.History)
	return event.ContextUse{Used: int(used), Window: l.toolset.profile.Window}
}
