package route

import (
	"sync"
	"time"

	"bottega/backend/internal/llm"
)

const (
	coolDown    = time.Minute
	maxCoolDown = time.Hour
)

// Health remembers which models have failed lately, for all chats. It is safe for concurrent use.
type Health struct{ until sync.Map }

// Forget gives every model a fresh start.
func (h *Health) Forget() { h.until.Clear() }

func (h *Health) failed(model llm.Name, failure *llm.Error) {
	if !failure.Overflow { // the request caused that
		h.until.Store(model, time.Now().Add(min(max(coolDown, failure.RetryAfter), maxCoolDown)))
	}
}

func (h *Health) recovered(model llm.Name) { h.until.Delete(model) }

func (h *Health) isCooling(model llm.Name) bool {
	until, ok := h.until.Load(model)
	return ok && time.Now().Before(until.(time.Time))
}
