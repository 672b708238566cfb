// Package route decides which model of a chain answers, and what happens when one fails.
package route

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/transport"
)

// Chain is models in the order in which they are tried. It serves one turn, and stays with the
// model that answered last, whose cache is warm.
type Chain struct {
	Models []llm.Model
	Health *Health
	at     int
}

// Attempt is one try with one model.
type Attempt func(llm.Model) (llm.Message, error)

// Try makes attempts until one succeeds, and reports each retry and fallback. An error that is not
// an llm.Error ends it at once.
func (c *Chain) Try(ctx context.Context, report func(llm.Delta), attempt Attempt) (llm.Message, error) {
	var passed []string
	for order := c.order(); ; {
		model := c.Models[order[0]]
		var reply llm.Message
		err := transport.Retry(ctx, len(order) > 1, func(delta llm.Delta) {
			reply = llm.Message{Role: llm.Assistant} // discard the partial reply
			report(delta)
		}, func() (err error) {
			reply, err = attempt(model)
			return err
		})
		if err == nil {
			c.at = order[0]
			c.Health.recovered(model.Name())
		}
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok {
			return reply, err
		}
		c.Health.failed(model.Name(), failure)
		order = slices.DeleteFunc(order[1:], func(n int) bool {
			return failure.BadKey && c.Models[n].Name().Provider == model.Name().Provider
		})
		switch {
		case len(order) > 0:
			passed = append(passed, model.Name().Model)
			report(llm.Delta{Retry: fmt.Sprintf("%s failed, so %s takes over: %s", model.Name().Model, c.Models[order[0]].Name().Model, failure.Message)})
		case len(passed) > 0:
			return reply, fmt.Errorf("%s failed, and then %s: %w", strings.Join(passed, ", "), model.Name().Model, err)
		default:
			return reply, err
		}
	}
}

// order starts at the current model and wraps round. Models that are cooling down come last.
func (c *Chain) order() []int {
	var ready, cooling []int
	for step := range c.Models {
		if n := (c.at + step) % len(c.Models); c.Health.isCooling(c.Models[n].Name()) {
			cooling = append(cooling, n)
		} else {
			ready = append(ready, n)
		}
	}
	return append(ready, cooling...)
}

// Current is the model that would be tried first.
func (c *Chain) Current() llm.Model { return c.Models[c.order()[0]] }

// StepUp moves on to the next model, if there is one that is not cooling down.
func (c *Chain) StepUp() bool {
	next := slices.IndexFunc(c.Models[c.at+1:], func(m llm.Model) bool { return !c.Health.isCooling(m.Name()) })
	c.at += 1 + next
	return next >= 0
}
