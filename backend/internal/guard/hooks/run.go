package hooks

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"

	"bottega/backend/internal/clip"
)

const (
	// exitBlocks is the exit code by which a hook stops a step.
	exitBlocks = 2
	maxMessage = 4000
)

// Runner runs one chat's hooks.
type Runner struct {
	Hooks             []Hook
	Root, Chat, Model string
	// Environment gives the variables that hooks get.
	Environment func(context.Context) ([]string, error)
	// Start, if set, takes the place of exec.Cmd.Start.
	Start func(*exec.Cmd) error
}

// Outcome is what the hooks of some steps have said, taken together.
type Outcome struct {
	Deny, Ask bool
	// ForUser has the hooks' messages and their failures.
	ForUser, ForAgent []string
	// FollowUp, from a stop hook, is the message with which the turn goes on.
	FollowUp string
}

// answer is what a hook may print.
type answer struct {
	Permission   string `json:"permission"`
	Continue     *bool  `json:"continue"`
	UserMessage  string `json:"user_message"`
	AgentMessage string `json:"agent_message"`
	Context      string `json:"additional_context"`
	FollowUp     string `json:"followup_message"`
	// The first hooks written for Cursor spell two of them so.
	OlderUserMessage  string `json:"userMessage"`
	OlderAgentMessage string `json:"agentMessage"`
}

func (r Runner) due(step Step) []Hook {
	return slices.DeleteFunc(slices.Clone(r.Hooks), func(h Hook) bool { return h.Event != step.event || !h.matches(step.subjects) })
}

// Due reports whether any hook would run for the steps.
func (r Runner) Due(steps ...Step) bool {
	return slices.ContainsFunc(steps, func(step Step) bool { return len(r.due(step)) > 0 })
}

// Run runs the steps' hooks in order. A denial ends it, if there is still something to deny.
func (r Runner) Run(ctx context.Context, steps ...Step) (outcome Outcome) {
	for _, step := range steps {
		for _, hook := range r.due(step) {
			said, err := r.ask(ctx, hook, step)
			if ctx.Err() != nil {
				return outcome
			}
			if outcome.add(hook, step, said, err); outcome.Deny && !step.FollowsWork() {
				return outcome
			}
		}
	}
	return outcome
}

// FollowsWork reports whether the step comes after something that the agent has done.
func (s Step) FollowsWork() bool {
	return s.event != preToolUse && !strings.HasPrefix(string(s.event), "before")
}

func (o *Outcome) add(hook Hook, step Step, said answer, failure error) {
	note := func(list *[]string, messages ...string) {
		for _, message := range messages {
			if message = strings.TrimSpace(message); message != "" {
				*list = append(*list, clip.Head(message, maxMessage))
			}
		}
	}
	if failure != nil {
		message := fmt.Sprintf("The %s hook `%s` failed: %v", hook.Event, clip.Head(hook.Command, 200), failure)
		if note(&o.ForUser, message); hook.FailClosed {
			o.Deny = true
			note(&o.ForAgent, message)
		}
		return
	}
	o.Deny = o.Deny || said.Permission == "deny" || said.Continue != nil && !*said.Continue
	o.Ask = o.Ask || said.Permission == "ask"
	note(&o.ForUser, said.UserMessage)
	note(&o.ForAgent, said.AgentMessage, said.Context)
	if step.event == stop && hook.mayLoop(step.loops) {
		o.FollowUp = strings.TrimSpace(o.FollowUp + "\n\n" + said.FollowUp)
	}
}

func (r Runner) ask(ctx context.Context, hook Hook, step Step) (said answer, err error) {
	env, err := r.Environment(ctx)
	if err != nil {
		return said, err
	}
	input := fields{"hook_event_name": step.event, "conversation_id": r.Chat, "model": r.Model, "workspace_roots": []string{r.Root}}
	maps.Copy(input, step.input())
	data, err := json.Marshal(input)
	if err != nil {
		return said, err
	}
	ctx, cancel := context.WithTimeout(ctx, hook.timeout())
	defer cancel()
	ran, err := r.execute(ctx, hook.Command, cmp.Or(hook.Dir, r.Root), append(env, "CURSOR_PROJECT_DIR="+r.Root), append(data, '\n'))
	if errors.Is(err, context.DeadlineExceeded) {
		return said, fmt.Errorf("it took longer than %v", hook.timeout())
	} else if err != nil {
		return said, err
	}
	said, err = readAnswer(ran.output, !step.FollowsWork())
	switch complaint := strings.TrimSpace(string(ran.complaint)); ran.code {
	case 0:
		return said, err
	case exitBlocks:
		said.Permission, said.AgentMessage = "deny", cmp.Or(said.AgentMessage, complaint)
		return said, nil
	default:
		return said, errors.New(strings.TrimSuffix(fmt.Sprintf("exit code %d: %s", ran.code, clip.Tail(complaint, 500)), ": "))
	}
}

// readAnswer takes all the output, or else its last line. Other text is a failure only where a
// verdict is due: a formatter may print what it likes.
func readAnswer(output []byte, verdictDue bool) (said answer, err error) {
	output = bytes.TrimSpace(bytes.TrimPrefix(output, []byte("\ufeff")))
	if !json.Valid(output) {
		output = output[bytes.LastIndexByte(output, '\n')+1:]
	}
	if len(output) > 0 && json.Unmarshal(output, &said) != nil && verdictDue {
		return answer{}, fmt.Errorf("it printed something other than a JSON object: %s", clip.Head(string(output), 200))
	}
	said.UserMessage, said.AgentMessage = cmp.Or(said.UserMessage, said.OlderUserMessage), cmp.Or(said.AgentMessage, said.OlderAgentMessage)
	if said.Permission = strings.ToLower(said.Permission); !slices.Contains([]string{"", "allow", "deny", "ask"}, said.Permission) {
		return answer{}, fmt.Errorf("permission must be allow, deny or ask, not %q", said.Permission)
	}
	return said, nil
}
