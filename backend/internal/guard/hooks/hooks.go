// Package hooks runs the commands that Cursor's and Claude Code's files attach to the agent's steps.
// A hook can block a step, change it or require approval. It can never allow a step that the gate refuses.
package hooks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"bottega/backend/internal/guard/claudetools"
)

const (
	defaultTimeout   = 30 * time.Second
	maxTimeout       = time.Hour
	defaultLoopLimit = 5
)

// Event names a step. Cursor's start with a small letter, and Claude Code's with a capital.
type Event string

// Cursor's events.
const (
	sessionStart         Event = "sessionStart"
	sessionEnd           Event = "sessionEnd"
	beforeSubmitPrompt   Event = "beforeSubmitPrompt"
	preToolUse           Event = "preToolUse"
	postToolUse          Event = "postToolUse"
	postToolUseFailure   Event = "postToolUseFailure"
	beforeShellExecution Event = "beforeShellExecution"
	afterShellExecution  Event = "afterShellExecution"
	beforeMCPExecution   Event = "beforeMCPExecution"
	afterMCPExecution    Event = "afterMCPExecution"
	beforeReadFile       Event = "beforeReadFile"
	afterFileEdit        Event = "afterFileEdit"
	subagentStart        Event = "subagentStart"
	subagentStop         Event = "subagentStop"
	afterAgentThought    Event = "afterAgentThought"
	afterAgentResponse   Event = "afterAgentResponse"
	preCompact           Event = "preCompact"
	stop                 Event = "stop"
)

var events = []Event{
	sessionStart, sessionEnd, beforeSubmitPrompt, preToolUse, postToolUse, postToolUseFailure, beforeShellExecution, afterShellExecution,
	beforeMCPExecution, afterMCPExecution, beforeReadFile, afterFileEdit, subagentStart, subagentStop, afterAgentThought, afterAgentResponse, preCompact, stop,
}

func (e Event) isClaudes() bool { return e != "" && e[0] <= 'Z' }

// File is the content of a hooks.json.
type File struct {
	Hooks map[Event][]Definition `json:"hooks"`
}

// Definition is one hook as it is written.
type Definition struct {
	Type       string  `json:"type"`
	Command    string  `json:"command"`
	Timeout    float64 `json:"timeout"` // in seconds
	Matcher    string  `json:"matcher"`
	FailClosed bool    `json:"failClosed"`
	// LoopLimit is raw, since null means none and absence the default.
	LoopLimit json.RawMessage `json:"loop_limit"`
}

// Hook is a definition that is ready to run.
type Hook struct {
	Definition
	Event Event
	// Dir is the folder to run in, if not the workspace's root.
	Dir     string
	matcher *regexp.Regexp // nil matches everything
	// only narrows one of Claude Code's hooks to some calls.
	only *claudetools.Rule
	// verdict is the answer of a permission rule, which has no command.
	verdict *answer
	// answerIgnored is set when what it answers does not count.
	answerIgnored bool
}

// Source is what one file defines.
type Source struct {
	Path     string
	Personal bool
	Hooks    []Hook
	// Err says why the file is not used. Problems are parts of it that do not work, and Skipped those that have no meaning here.
	Err               error
	Problems, Skipped []string
}

// Compile returns the file's hooks, and what is wrong with the others.
func (f File) Compile() (source Source) {
	known, problem := knownOf(f.Hooks, events)
	note(&source.Problems, problem)
	for _, event := range known {
		for _, definition := range f.Hooks[event] {
			source.add(Hook{Definition: definition, Event: event}, definition.Matcher)
		}
	}
	return source
}

// knownOf returns those of a file's events that are supported, and names the others.
func knownOf[Name ~string, T any](written map[Name]T, supported []Event) (known []Name, problem string) {
	var others []string
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if slices.Contains(supported, Event(name)) {
			known = append(known, name)
		} else {
			others = append(others, strconv.Quote(string(name)))
		}
	}
	if others != nil {
		problem = "Bottega does not support the event " + strings.Join(others, " or ") + ", so those hooks never run"
	}
	return known, problem
}

// add takes a hook that can run, whose matcher means pattern.
func (s *Source) add(hook Hook, pattern string) {
	problem := ""
	switch {
	case hook.Type != "" && hook.Type != "command":
		problem = fmt.Sprintf("a %s hook of type %q never runs, because only commands are supported", hook.Event, hook.Type)
	case strings.TrimSpace(hook.Command) == "":
		problem = fmt.Sprintf("a %s hook has no command", hook.Event)
	default:
		var err error
		if pattern != "" && pattern != "*" {
			if hook.matcher, err = regexp.Compile(pattern); err != nil {
				problem = fmt.Sprintf("the matcher of a %s hook cannot be used, so the hook runs every time: %v", hook.Event, err)
			}
		}
		s.Hooks = append(s.Hooks, hook)
	}
	note(&s.Problems, problem)
}

// IsRule reports whether the hook is a permission rule, which starts no program.
func (h Hook) IsRule() bool { return h.verdict != nil }

// Scope is all that says when the hook runs, besides its event.
func (h Hook) Scope() string {
	if h.only == nil {
		return h.Matcher
	}
	return h.Matcher + " " + h.only.String()
}

func (h Hook) key() string { return string(h.Event) + " " + h.Command }

func (h Hook) timeout() time.Duration {
	seconds := min(max(h.Timeout, 0), maxTimeout.Seconds())
	return cmp.Or(time.Duration(seconds*float64(time.Second)), defaultTimeout)
}

func (h Hook) mayLoop(loops int) bool {
	limit := defaultLoopLimit
	if string(h.LoopLimit) == "null" {
		limit = math.MaxInt
	}
	_ = json.Unmarshal(h.LoopLimit, &limit) // anything but a number leaves it as it is
	return loops < limit
}

func (h Hook) matches(step Step) bool {
	if h.Event != step.event || h.only != nil && (step.use == nil || !h.only.Touches(*step.use)) {
		return false
	}
	return h.matcher == nil || len(step.subjects) == 0 || slices.ContainsFunc(step.subjects, h.matcher.MatchString)
}
