package transport

import (
	"context"
	"errors"
	"fmt"
	"time"

	"bottega/backend/internal/llm"
)

const (
	maxRetries = 4
	firstPause = 500 * time.Millisecond
	maxBackoff = 15 * time.Second
	// rateLimitSpan is the time over which providers count requests and tokens.
	rateLimitSpan = time.Minute
	// A server that asks for a longer wait is better reported than waited for.
	maxPause = 15 * time.Minute
	// patience is how long a model is retried when a fallback is available.
	patience = 3 * time.Second
)

// Retry makes the attempt again after a transient failure, and reports each wait. With hasFallback it soon gives up.
func Retry(ctx context.Context, hasFallback bool, report func(llm.Delta), attempt func() error) error {
	began, backoff := time.Now(), firstPause
	for retries := 0; ; retries++ {
		err := attempt()
		failure, ok := errors.AsType[*llm.Error](err)
		if !ok || !failure.Transient {
			return err
		}
		pause, spent := max(backoff, failure.RetryAfter), time.Since(began)
		switch {
		case hasFallback && (retries > 0 || spent+pause > patience):
			return err
		case retries >= maxRetries && (!failure.RateLimited || spent >= rateLimitSpan):
			return err
		case pause > maxPause:
			return fmt.Errorf("%w (It asks for a wait of %s, and Bottega waits for up to %.0f minutes.)", err, pause.Round(time.Second), maxPause.Minutes())
		}
		report(llm.Delta{Retry: fmt.Sprintf("Retry %d in %s: %s", retries+1, pause.Round(100*time.Millisecond), failure.Message), Wait: pause})
		select {
		case <-time.After(pause):
			backoff = min(2*backoff, maxBackoff)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
