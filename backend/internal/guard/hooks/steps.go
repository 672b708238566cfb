package hooks

import (
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/guard/claudetools"
	"bottega/backend/internal/llm"
)

type fields = map[string]any

// timing says what a step's hooks can do.
type timing int

const (
	deciding  timing = iota // they may deny what is to come
	following               // they come after the agent's work, and what they change is reviewed with it
	observing
)

// Step is one occasion for hooks.
type Step struct {
	event  Event
	timing timing
	// subjects are what a matcher is tried on.
	subjects []string
	// input is put together only if a hook wants it.
	input func() fields
	loops int
	// call is set for a step of a tool call, and use too if the event is Claude Code's.
	call *llm.Call
	use  *claudetools.Use
	// rewriters name the hooks that have changed the call, and so do not get it again.
	rewriters []string
}

// FollowsWork reports whether the step comes after something that the agent has done.
func (s Step) FollowsWork() bool { return s.timing == following }

func step(event Event, timing timing, input fields, subjects ...string) Step {
	return Step{event: event, timing: timing, subjects: subjects, input: func() fields { return input }}
}

// How a session comes to start.
const (
	Startup   = "startup"
	Resumed   = "resume"
	Compacted = "compact"
)

// SessionStart is a chat's first message in this process, or the first request after its summary.
func SessionStart(source string, mode event.Mode, attended bool) []Step {
	steps := []Step{step(claudeSessionStart, observing, fields{"source": source}, source)}
	if source == Startup {
		steps = append(steps, step(sessionStart, observing, fields{"is_background_agent": !attended, "composer_mode": mode}))
	}
	return steps
}

// SessionEnd is the closing of the folder, or the deletion of a chat, whose last turn had an outcome.
func SessionEnd(last event.Outcome, deleted, attended bool, took time.Duration) []Step {
	reason := statuses[last]
	if deleted {
		reason = "user_close"
	} else if attended {
		reason = "window_close"
	}
	input := fields{"reason": reason, "duration_ms": took.Milliseconds(), "is_background_agent": !attended, "final_status": statuses[last]}
	return []Step{step(sessionEnd, observing, input), step(claudeSessionEnd, observing, fields{"reason": "other"}, "other")}
}

// Prompt is the step before a message is sent.
func Prompt(text string) []Step {
	return []Step{step(beforeSubmitPrompt, deciding, fields{"prompt": text, "attachments": []any{}}), step(claudePrompt, deciding, fields{"prompt": text})}
}

// Reply follows one of the model's replies, either part of which may be empty.
func Reply(thought, text string) (steps []Step) {
	if thought != "" {
		steps = append(steps, step(afterAgentThought, observing, fields{"text": thought}))
	}
	if text != "" {
		steps = append(steps, step(afterAgentResponse, observing, fields{"text": text}))
	}
	return steps
}

// Compaction is a summary that is about to be written.
type Compaction struct {
	Manual, First        bool
	Use                  event.ContextUse
	Messages, Summarised int
}

// Steps are those before it.
func (c Compaction) Steps() []Step {
	trigger := map[bool]string{false: "auto", true: "manual"}[c.Manual]
	input := fields{
		"trigger": trigger, "context_usage_percent": 100 * c.Use.Used / max(c.Use.Window, 1), "context_tokens": c.Use.Used,
		"context_window_size": c.Use.Window, "message_count": c.Messages, "messages_to_compact": c.Summarised, "is_first_compaction": c.First,
	}
	return []Step{step(preCompact, observing, input), step(claudePreCompact, observing, fields{"trigger": trigger, "custom_instructions": ""}, trigger)}
}

var statuses = map[event.Outcome]string{event.TurnDone: "completed", event.TurnStopped: "aborted", event.TurnFailed: "error"}

// Ending is the end of an agent's work, with the number of times that hooks have already made it continue.
type Ending struct {
	Outcome event.Outcome
	Answer  string
	Loops   int
}

func (e Ending) steps(cursors, claudes Event, forCursor, forClaude fields, subjects ...string) []Step {
	forCursor["status"], forCursor["loop_count"] = statuses[e.Outcome], e.Loops
	forClaude["stop_hook_active"], forClaude["last_assistant_message"] = e.Loops > 0, e.Answer
	steps := []Step{step(cursors, following, forCursor, subjects...), step(claudes, following, forClaude, subjects...)}
	steps[0].loops, steps[1].loops = e.Loops, e.Loops
	if e.Outcome != event.TurnDone { // Claude Code's run only after an answer
		return steps[:1]
	}
	return steps
}

// Stop is the end of a turn.
func Stop(ending Ending) []Step { return ending.steps(stop, claudeStop, fields{}, fields{}) }

// Subagent is a child chat as hooks are told of it.
type Subagent struct {
	ID, Type, Title, Task, Model string
	// Parent is the chat, and Call the id of its call, that starts it.
	Parent, Call string
	// Parallel is set when others are running.
	Parallel bool
}

// types has Claude Code's names for the built-in types too.
func (s Subagent) types() []string {
	if other := map[string]string{"explore": "Explore", "generalPurpose": "general-purpose"}[s.Type]; other != "" {
		return []string{other, s.Type}
	}
	return []string{s.Type}
}

// Start returns the steps before it starts.
func (s Subagent) Start() []Step {
	input := fields{
		"subagent_id": s.ID, "subagent_type": s.Type, "task": s.Task, "parent_conversation_id": s.Parent,
		"tool_call_id": s.Call, "subagent_model": s.Model, "is_parallel_worker": s.Parallel,
	}
	return []Step{step(subagentStart, deciding, input, s.Type), step(claudeSubagentStart, deciding, fields{"agent_id": s.ID, "agent_type": s.types()[0]}, s.types()...)}
}

// Stop returns the steps after it has ended, with the items that it has made in that time.
func (s Subagent) Stop(ending Ending, items []event.Item, took time.Duration) []Step {
	calls, modified := 0, []string{}
	for _, item := range items {
		if item.Tool == nil {
			continue
		}
		calls++
		for _, file := range item.Tool.View.Files {
			if file.Status != "" {
				note(&modified, file.Path)
			}
		}
	}
	input := fields{
		"subagent_id": s.ID, "subagent_type": s.Type, "task": s.Task, "description": s.Title, "summary": ending.Answer, "duration_ms": took.Milliseconds(),
		"message_count": len(items), "tool_call_count": calls, "modified_files": modified, "agent_transcript_path": nil,
	}
	return ending.steps(subagentStop, claudeSubagentStop, input, fields{"agent_id": s.ID, "agent_type": s.types()[0]}, s.types()...)
}
