package transport

import (
	"cmp"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const maxWait = 24 * time.Hour

// waitPattern finds Gemini's retryDelay, and a wait in words: "try again in 1m2.5s", "retry after 10 seconds".
var waitPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:retrydelay[\\": ]+|(?:try again|retry|wait)(?: in| after| for)? )((?:\d+(?:\.\d+)? ?(?:ms|milliseconds?|h|hours?|m|min|minutes?|s|sec|seconds?) ?)+)\b`)
})

var units = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(" ", "", "milliseconds", "ms", "millisecond", "ms", "seconds", "s", "second", "s", "sec", "s",
		"minutes", "m", "minute", "m", "min", "m", "hours", "h", "hour", "h")
})

// wait returns the retry delay that the server asks for in its headers or body, or 0.
func (r *Refusal) wait() time.Duration {
	var said time.Duration
	for _, found := range waitPattern().FindAllStringSubmatch(strings.ToLower(string(r.body)), -1) {
		said = max(said, timeUntil(units().Replace(found[1])))
	}
	return cmp.Or(timeUntil(r.header.Get("Retry-After-Ms")+"ms"), timeUntil(r.header.Get("Retry-After")), said, r.limitReset())
}

// limitReset is when the limits that are used up start over, as OpenAI's, Anthropic's and OpenRouter's headers tell.
func (r *Refusal) limitReset() (wait time.Duration) {
	for name := range r.header {
		if strings.Contains(name, "Ratelimit") && strings.Contains(name, "Reset") && r.Status == http.StatusTooManyRequests {
			if left := r.header.Get(strings.Replace(name, "Reset", "Remaining", 1)); left == "0" || left == "" {
				wait = max(wait, timeUntil(r.header.Get(name)))
			}
		}
	}
	return wait
}

// timeUntil reads a duration, a number of seconds, a Unix time or a date. Anything else is 0.
func timeUntil(value string) time.Duration {
	wait, _ := time.ParseDuration(value)
	if number, err := strconv.ParseFloat(value, 64); err == nil && number > 0 {
		switch now := float64(time.Now().UnixMilli()) / 1000; {
		case number > 1e11:
			number = number/1000 - now
		case number > 1e8:
			number -= now
		}
		wait = time.Duration(min(number, maxWait.Seconds()) * float64(time.Second))
	} else if date, err := http.ParseTime(value); err == nil {
		wait = time.Until(date)
	} else if date, err := time.Parse(time.RFC3339, value); err == nil {
		wait = time.Until(date)
	}
	return min(max(wait, 0), maxWait)
}
