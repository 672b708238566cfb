package project

import (
	"cmp"
	"context"
	"fmt"

	"bottega/backend/event"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/chat/trace/otlp"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/route"
	"bottega/backend/internal/store"
)

// host is the project as its chats see it.
type host struct{ *Project }

func (h host) Attended() bool        { return h.Shared.Bus.Attended() }
func (h host) Publish(e event.Event) { h.Shared.Bus.Publish(e) }
func (h host) Seq() int64            { return h.Shared.Bus.Seq() }

func (h host) Checkout(id string) (chat.Checkout, error) {
	in, err := h.checkoutOf(id)
	if err != nil {
		return nil, err
	}
	return in.ForChats(), nil
}

func (h host) Models(id string) (chat.Models, error) {
	in, err := h.checkoutOf(id)
	if err == nil {
		err = in.Files().Check()
	}
	if err != nil {
		return chat.Models{}, err
	}
	choice, err := h.modelChoice(id)
	if err != nil {
		return chat.Models{}, err
	}
	models, err := h.Shared.Home.Chains(choice, h.Shared.Keys)
	if err == nil && h.isCandidate(id) {
		models.Agent = models.Agent[:1]
	}
	if err == nil && !h.Attended() { // the window shows these in a bar
		settings := h.Shared.Home.Config.Settings()
		for _, stray := range settings.Faults {
			in.Guard().Warn(fmt.Sprintf("%s, line %d: %s", settings.File, stray.Line, stray.Message))
		}
	}
	return models, err
}

func (h host) Tracer() trace.Tracer {
	tracer := h.tracer()
	tracer.Exporter = otlp.FromEnvironment(h.version)
	return tracer
}

func (p *Project) tracer() trace.Tracer {
	return trace.Tracer{Store: p.Shared.Store, Keys: p.Shared.Keys.List}
}

func (h host) sideCall(ctx context.Context, call checkout.SideCall, onDelta func(llm.Delta)) (llm.Message, error) {
	models, err := h.Models(call.Chat)
	if err != nil {
		return llm.Message{}, err
	}
	if err := h.Shared.Store.Reserve(call.Chat); err != nil {
		return llm.Message{}, err
	}
	traced := h.tracer().Begin(store.Turn{Chat: call.Chat})
	chain := route.Chain{Models: models.Side, Health: models.Health}
	if call.Purpose == event.InlineCall {
		chain.Models = models.Agent
	}
	return chain.Try(ctx, onDelta, func(model llm.Model) (llm.Message, error) {
		profile := model.Prepare(ctx)
		request, err := call.Request(profile)
		if err != nil {
			return llm.Message{}, err
		}
		reply, err := model.Stream(ctx, request, func(delta llm.Delta) {
			if delta.Exchange == nil {
				onDelta(delta)
				return
			}
			made := trace.Call{Purpose: call.Purpose, Model: model.Name(), Request: request, Exchange: delta.Exchange, Profile: profile}
			traced.Add(made, func(listed event.ModelCall) {
				h.Publish(event.Event{Type: event.CallEnded, Chat: call.Chat, Call: &listed})
			})
		})
		return reply, cmp.Or(err, traced.Flush())
	})
}
