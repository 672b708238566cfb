package hooks

import (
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
	maxMessage = 10_000
)

// Session is the chat for which hooks run.
type Session struct {
	Chat string
	Turn int
	// Plans is set in Plan mode.
	Plans bool
	// Hosted is set when another program answers, which runs Claude Code's hooks itself if it knows them.
	Hosted bool
	// Env is what sessionStart hooks have set, as NAME=value.
	Env []string
}

// Runner runs one chat's hooks.
type Runner struct {
	Session
	Hooks       []Hook
	Root, Model string
	// Environment returns the variables that hooks get.
	Environment func(context.Context) ([]string, error)
	// Start, if set, replaces exec.Cmd.Start.
	Start func(*exec.Cmd) error
}

// Outcome is what the hooks of some steps have said, taken together.
type Outcome struct {
	Deny, Ask bool
	// Rule names the permission rule that denies or asks, if it was one.
	Rule string
	// ForUser has the hooks' messages and their failures.
	ForUser, ForAgent []string
	// FollowUp, from a stop hook, is the message with which the turn goes on.
	FollowUp string
	// Arguments, if set, replace the call's arguments. Rewriter names the hook that changed them.
	Arguments, Rewriter string
	// Output, if set, replaces an MCP tool's result.
	Output *string
	// Env is for the Session.
	Env []string
}

// due returns a step's hooks. Permission rules come first, and a command that several files name runs once.
func (r Runner) due(step Step) (due []Hook) {
	if r.Hosted && step.event.isClaudes() {
		return nil
	}
	for _, hook := range r.Hooks {
		same := func(other Hook) bool { return other.Command == hook.Command && step.event.isClaudes() }
		switch {
		case !hook.matches(step):
		case hook.IsRule():
			due = slices.Insert(due, 0, hook)
		case !slices.Contains(step.rewriters, hook.key()) && !slices.ContainsFunc(due, same):
			due = append(due, hook)
		}
	}
	return due
}

// Due reports whether any hook would run for the steps.
func (r Runner) Due(steps ...Step) bool {
	return slices.ContainsFunc(steps, func(step Step) bool { return len(r.due(step)) > 0 })
}

// Run runs the steps' hooks in order. Before a call, it stops at the first denial or rewrite.
func (r Runner) Run(ctx context.Context, steps ...Step) (outcome Outcome) {
	for _, step := range steps {
		for _, hook := range r.due(step) {
			said, err := r.ask(ctx, hook, step)
			if ctx.Err() != nil {
				return outcome
			}
			if outcome.add(hook, step, said, err); step.timing == deciding && (outcome.Deny || outcome.Arguments != "") {
				return outcome
			}
		}
	}
	return outcome
}

func note(list *[]string, messages ...string) {
	for _, message := range messages {
		if message = clip.Head(strings.TrimSpace(message), maxMessage); message != "" && !slices.Contains(*list, message) {
			*list = append(*list, message)
		}
	}
}

func (o *Outcome) add(hook Hook, step Step, said answer, failure error) {
	title := fmt.Sprintf("The %s hook `%s`", hook.Event, clip.Head(hook.Command, 200))
	if failure != nil {
		message := fmt.Sprintf("%s failed: %v", title, failure)
		if note(&o.ForUser, message); hook.FailClosed {
			o.Deny, o.Rule = true, ""
			note(&o.ForAgent, message)
		}
		return
	}
	note(&o.ForUser, said.UserMessage)
	if note(&o.ForAgent, said.AgentMessage, said.Context); hook.answerIgnored {
		return
	}
	if said.Permission == "deny" || said.Permission == "ask" {
		o.Deny, o.Ask, o.Rule = o.Deny || said.Permission == "deny", o.Ask || said.Permission == "ask", said.rule
	}
	if said.Input != nil && step.timing == deciding && step.call != nil && !o.Deny {
		var err error
		if o.Arguments, err = step.rewrite(said.Input); err != nil { // the call must not run as it was
			o.Deny, o.Rule = true, ""
			note(&o.ForUser, title+" "+err.Error())
			note(&o.ForAgent, title+" "+err.Error())
		}
		o.Rewriter = hook.key()
	}
	if output := string(said.McpOutput); output != "" && output != "null" {
		_ = json.Unmarshal(said.McpOutput, &output) // a string loses its quotes, and anything else stays JSON
		o.Output = &output
	}
	for _, name := range slices.Sorted(maps.Keys(said.Env)) {
		o.Env = append(o.Env, name+"="+said.Env[name])
	}
	if hook.mayLoop(step.loops) {
		o.FollowUp = strings.TrimSpace(o.FollowUp + "\n\n" + said.FollowUp)
	}
}

func (r Runner) input(step Step) fields {
	input := fields{"hook_event_name": step.event, "session_id": r.Chat, "model": r.Model, "cwd": r.Root}
	if step.event.isClaudes() {
		input["transcript_path"], input["permission_mode"] = "", map[bool]string{false: "default", true: "plan"}[r.Plans]
	} else {
		maps.Copy(input, fields{
			"conversation_id": r.Chat, "generation_id": fmt.Sprint(r.Chat, "-", r.Turn), "model_id": r.Model,
			"workspace_roots": []string{r.Root}, "transcript_path": nil, "user_email": nil,
		})
	}
	maps.Copy(input, step.input())
	return input
}

func (r Runner) ask(ctx context.Context, hook Hook, step Step) (said answer, err error) {
	if hook.IsRule() {
		return *hook.verdict, nil
	}
	env, err := r.Environment(ctx)
	if err != nil {
		return said, err
	}
	data, err := json.Marshal(r.input(step))
	if err != nil {
		return said, err
	}
	ctx, cancel := context.WithTimeout(ctx, hook.timeout())
	defer cancel()
	env = slices.Concat(env, r.Env, []string{"CURSOR_PROJECT_DIR=" + r.Root, "CLAUDE_PROJECT_DIR=" + r.Root})
	ran, err := r.execute(ctx, hook.Command, cmp.Or(hook.Dir, r.Root), env, append(data, '\n'))
	if errors.Is(err, context.DeadlineExceeded) {
		return said, fmt.Errorf("it took longer than %v", hook.timeout())
	} else if err != nil {
		return said, err
	}
	said, err = readAnswer(ran.output, step)
	switch complaint := strings.TrimSpace(string(ran.complaint)); {
	case ran.code == exitBlocks:
		said.block(step, complaint)
		return said, nil
	case ran.code == 0, step.event.isClaudes() && said.Permission == "deny": // in Claude Code, a printed denial counts with any exit code
		return said, err
	default:
		return said, errors.New(strings.TrimSuffix(fmt.Sprintf("exit code %d: %s", ran.code, clip.Tail(complaint, 500)), ": "))
	}
}
