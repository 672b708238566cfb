package agent

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"bottega/backend/internal/llm"
)

const (
	maxSilentCalls = 5
	warnAtRepeat   = 5
	stopAtRepeat   = 15
)

// A small model often repeats the same Read forever. Errors carry their own advice.
const repeatAdvice = "You made this same call before. Do not make it again. Call StrReplace to make the change that the user asked for, " +
	"or, if nothing is left to change, answer in plain words."

// callsSinceUpdate counts the tool calls since the model last wrote to the user.
type callsSinceUpdate int

func (s *callsSinceUpdate) note(reply llm.Message) {
	if strings.TrimSpace(reply.Text) != "" {
		*s = 1 // the update covers all the calls that follow it
	} else {
		*s += callsSinceUpdate(len(reply.Calls))
	}
}

func (s *callsSinceUpdate) reminders() []string {
	if *s < maxSilentCalls {
		return nil
	}
	*s = 0
	return []string{"The user has had no update from you for several tool calls. Begin your next reply with a sentence or two on what you have learned and what comes next, and continue the work."}
}

// repeats detects a model that makes no progress.
// It counts each pair of call and result since the last new pair, so it catches a cycle of several calls but not tests rerun between edits.
type repeats struct {
	seen   map[[sha256.Size]byte]bool
	counts map[[sha256.Size]byte]int
	// most is the highest count, and name the tool that has it.
	most   int
	name   string
	warned bool
}

// note returns the count of this pair.
func (r *repeats) note(call llm.Call, result string) int {
	var arguments any // decoded, so that spacing and the order of keys make no difference
	if json.Unmarshal([]byte(call.Arguments), &arguments) != nil {
		arguments = call.Arguments
	}
	pair := sha256.Sum256(fmt.Appendf(nil, "%s\x00%v\x00%s", call.Name, arguments, result))
	if r.seen == nil {
		r.seen = map[[sha256.Size]byte]bool{}
	}
	if !r.seen[pair] {
		r.seen[pair] = true
		*r = repeats{seen: r.seen, counts: map[[sha256.Size]byte]int{}}
	}
	if r.counts[pair]++; r.counts[pair] > r.most {
		r.most, r.name = r.counts[pair], call.Name
	}
	return r.counts[pair]
}

func (r *repeats) reminders() []string {
	if r.most < warnAtRepeat || r.warned {
		return nil
	}
	r.warned = true
	return []string{fmt.Sprintf("You are in a loop: you have repeated the same %s call %d times, with the same result each time. "+
		"Try something different, or say what blocks you. If you keep repeating it, you will be stopped.", r.name, r.most)}
}

// stuck is an error once the model has gone on repeating itself after the warning.
func (r *repeats) stuck() error {
	if r.most < stopAtRepeat || !r.warned {
		return nil
	}
	return fmt.Errorf("the model was stopped in a loop: it repeated the same %s call %d times, with the same result. Tell it what to try instead, or choose a stronger model", r.name, r.most)
}
