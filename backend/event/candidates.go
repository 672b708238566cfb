package event

import "bottega/backend/internal/worktree/worktreeapi"

// CandidatesChanged says that a comparison has begun, or that one of its candidates has a new result.
const CandidatesChanged Type = "candidates_changed"

// CheckPassed is the result of a check command that has exited with 0.
const CheckPassed = worktreeapi.CheckPassed

// NewComparison asks several models or agents for the same change.
type NewComparison struct {
	Message Message `json:"message"`
	// Entrants are each MODEL, MODEL@PROVIDER or agent:NAME.
	Entrants []string `json:"entrants"`
	// Command, if set, checks each one's work.
	Command string `json:"command,omitempty"`
	Mode    Mode   `json:"mode,omitempty"`
}

// Candidate is one chat of a comparison.
type Candidate struct {
	Chat string `json:"chat"`
	// Group and Title are the same for all of a comparison's candidates.
	Group    string `json:"group"`
	Title    string `json:"title"`
	Label    string `json:"label"`
	Worktree string `json:"worktree"`
	// Start is the commit that holds the files as they were at first.
	Start string `json:"start"`
	// Outcome is that of the agent's last turn. It is empty during one, and after a kill.
	Outcome Outcome `json:"outcome,omitempty"`
	// DurationMS is how long the agent has worked, without the setup and the check.
	DurationMS int64 `json:"duration_ms"`
	// Cost is in US dollars, and absent when no price is known.
	Cost    *float64          `json:"cost,omitempty"`
	Command string            `json:"command,omitempty"`
	Check   worktreeapi.Check `json:"check,omitempty"`
}
