package tool

import (
	"context"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
)

// ModelCall is a model request made by a tool. The user pays for it, so it is traced like the agent's requests.
type ModelCall struct {
	Purpose event.CallPurpose
	Model   llm.Name
	Profile llm.Profile
	// Prompt is the text in the request.
	Prompt   string
	Exchange *llm.Exchange
}

type meterKey struct{}

// Metered wraps a call so that its result lists the model calls passed to Meter, even if it fails.
func Metered(call Call) Call {
	run := call.Run
	call.Run = func(ctx context.Context, update func(event.ToolView)) (Result, error) {
		var calls []ModelCall
		result, err := run(context.WithValue(ctx, meterKey{}, &calls), update)
		result.ModelCalls = calls
		return result, err
	}
	return call
}

// Meter notes a model call for the Metered call that runs in ctx, if one does. It must be called on that call's goroutine.
func Meter(ctx context.Context, call ModelCall) {
	if calls, found := ctx.Value(meterKey{}).(*[]ModelCall); found {
		*calls = append(*calls, call)
	}
}
