package engine

import (
	"cmp"
	"context"

	"bottega/backend/event"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/route"
	"bottega/backend/internal/store"
)

// aside is a call of a model that belongs to no turn, and adds nothing to a history.
type aside struct {
	// chat shows the call in its inspector and its spending. It need not have a turn yet.
	chat    string
	purpose event.CallPurpose
	models  []llm.Model
	// request words the call for the model whose turn it is in the chain.
	request func(llm.Profile) (llm.Request, error)
}

func (w *Workspace) callAside(ctx context.Context, call aside, onDelta func(llm.Delta)) (llm.Message, error) {
	if err := w.store.Reserve(call.chat); err != nil {
		return llm.Message{}, err
	}
	traced := w.tracer().Begin(store.Turn{Chat: call.chat})
	chain := route.Chain{Models: call.models, Health: &w.home.health}
	return chain.Try(ctx, onDelta, func(model llm.Model) (llm.Message, error) {
		profile := model.Prepare(ctx)
		request, err := call.request(profile)
		if err != nil {
			return llm.Message{}, err
		}
		var unrecorded error
		reply, err := model.Stream(ctx, request, func(delta llm.Delta) {
			if delta.Exchange == nil {
				onDelta(delta)
				return
			}
			var listed event.ModelCall
			listed, unrecorded = traced.Add(trace.Call{Purpose: call.purpose, Model: model.Name(), Request: request, Exchange: delta.Exchange, Profile: profile})
			if unrecorded == nil {
				w.bus.publish(event.Event{Type: event.CallEnded, Chat: call.chat, Call: &listed})
			}
		})
		return reply, cmp.Or(err, unrecorded)
	})
}
