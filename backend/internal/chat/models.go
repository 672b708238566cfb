package chat

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/chat/trace"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/route"
)

// Models are the chains of a turn, each cheapest first and none empty.
type Models struct {
	Agent, Explore, Side []llm.Model
	Health               *route.Health
	// SpendingCap pauses the turn once it has cost this many US dollars; 0 is no cap.
	SpendingCap float64
}

// pause ends a turn that has reached its spending cap. Resume grants the same amount again.
type pause struct {
	spent, limit float64
	shared       bool
}

func (p pause) Error() string { return "Paused: " + p.reason() + ". Send a message to continue." }

func (p pause) reason() string {
	who := "this turn has"
	if p.shared {
		who = "the candidates together have"
	}
	return fmt.Sprintf("%s cost $%.3g, and your spending cap is $%g", who, p.spent, p.limit)
}

// bill is what a turn has cost, with its subagents.
type bill struct {
	// shared is set when all the candidates of a comparison share the bill.
	shared bool

	mu    sync.Mutex
	tally event.Tally
}

func (b *bill) dollars() float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.tally.Dollars()
}

// add reports whether the call is the first that has no price.
func (b *bill) add(call event.ModelCall) (firstUnpriced bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := b.tally.Unpriced
	b.tally.Add(call)
	return before == 0 && b.tally.Unpriced > 0
}

// meter traces a turn's model calls, and enforces the spending cap.
type meter struct {
	host Host
	// A subagent's calls are traced and billed in its parent's chat.
	chat, subagent string
	trace          *trace.Turn
	bill           *bill
	// limit is the spending cap, or 0. notice warns the user about a model with no known price.
	limit  float64
	notice func(string)
}

// record bills a call at once. Its trace is stored a moment later.
func (m *meter) record(call trace.Call) {
	call.Agent = m.subagent
	described := m.trace.Add(call, func(listed event.ModelCall) {
		m.host.Publish(event.Event{Type: event.CallEnded, Chat: m.chat, Call: &listed})
	})
	if m.bill.add(described) && m.limit > 0 {
		m.notice(call.Model.Model + " has no known price, so the spending cap does not count it. Set its prices in its profile.")
	}
}

// chain makes a chain whose calls are metered.
func (m *meter) chain(purpose event.CallPurpose, models []llm.Model, health *route.Health) *route.Chain {
	chain := &route.Chain{Health: health}
	for _, model := range models {
		chain.Models = append(chain.Models, metered{Model: model, meter: m, purpose: purpose, dearest: models[len(models)-1]})
	}
	return chain
}

type metered struct {
	llm.Model
	meter   *meter
	purpose event.CallPurpose
	dearest llm.Model
}

func (m metered) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (llm.Message, error) {
	if spent, limit := m.meter.bill.dollars(), m.meter.limit; limit > 0 && spent >= limit {
		return llm.Message{}, pause{spent, limit, m.meter.bill.shared}
	}
	if err := m.meter.trace.Err(); err != nil {
		return llm.Message{}, err
	}
	reply, err := m.Model.Stream(ctx, request, func(delta llm.Delta) {
		if delta.Exchange == nil {
			onDelta(delta)
		} else {
			m.record(ctx, request, delta.Exchange)
		}
	})
	if len(reply.Calls) > 0 {
		return reply, err // the tools do not wait for the trace
	}
	return reply, cmp.Or(m.meter.trace.Flush(), err)
}

func (m metered) record(ctx context.Context, request llm.Request, exchange *llm.Exchange) {
	call := trace.Call{Purpose: m.purpose, Model: m.Name(), Request: request, Exchange: exchange, Profile: m.Profile(ctx)}
	if (m.purpose == event.AgentCall || m.purpose == event.SubagentCall) && m.dearest.Name() != m.Name() && exchange.Err == nil {
		call.Dearest = m.dearest.Profile(ctx)
	}
	m.meter.record(call)
}
