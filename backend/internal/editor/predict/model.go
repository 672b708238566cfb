package predict

import (
	"context"
	"errors"

	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/fim"
)

// Model is asked in the server's format. Chat is the same model, for the chat format and for its prices.
type Model struct {
	Server *fim.Server
	Chat   llm.Model
}

// Ask returns no exchange if the scene needs no request. Any error is in the exchange.
func (m Model) Ask(ctx context.Context, scene Scene) (change Change, ok bool, exchange *llm.Exchange) {
	var reply fim.Reply
	switch format := m.Server.Format; format {
	case setting.SweepRewrite, setting.ChatRewrite:
		window, fits := scene.window(format == setting.ChatRewrite)
		if fits && format == setting.ChatRewrite {
			return m.chat(ctx, window)
		} else if fits {
			reply, exchange = m.Server.Continue(ctx, window.sweepPrompt(), sweepStops, sweepTokens)
			change, ok = window.rewritten(reply)
		}
	default:
		if gap, fits := scene.gap(); fits {
			reply, exchange = m.Server.Fill(ctx, gap)
			change, ok = scene.filled(reply)
		}
	}
	return change, ok && exchange.Err == nil, exchange
}

// chat does not wait for a retry, which would come too late.
func (m Model) chat(ctx context.Context, w window) (change Change, ok bool, exchange *llm.Exchange) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	reply, err := m.Chat.Stream(ctx, w.chatRequest(), func(delta llm.Delta) {
		if delta.Exchange != nil && (exchange == nil || !errors.Is(delta.Exchange.Err, context.Canceled)) {
			exchange = delta.Exchange
		} else if delta.Wait > 0 {
			cancel()
		}
	})
	if exchange == nil {
		return change, false, &llm.Exchange{Err: err}
	} else if err != nil {
		failed := *exchange
		if failed.Err == nil {
			failed.Err = err
		}
		return change, false, &failed
	}
	change, ok = w.rewrittenByChat(reply)
	return change, ok, exchange
}
