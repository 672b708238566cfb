package llm

import "slices"

// Keep is the part of a message that a summary preserves verbatim.
type Keep struct {
	// Setting is what the first message says of the workspace.
	Setting  string   `json:"setting,omitempty"`
	Requests []string `json:"requests,omitempty"`
	Files    []string `json:"files,omitempty"`
	Todos    string   `json:"todos,omitempty"`
}

// Compaction makes a history shorter. It is stored after the messages that it applies to,
// which stay as they were.
type Compaction struct {
	// Shortened replaces the text of tool results and removes their images, keyed by index in the history.
	Shortened map[int]string `json:"shortened,omitempty"`
	// Summary then replaces the first Replaced messages.
	Summary  *Message `json:"summary,omitempty"`
	Replaced int      `json:"replaced,omitempty"`
}

// IsEmpty reports whether the compaction changes nothing.
func (c Compaction) IsEmpty() bool { return len(c.Shortened) == 0 && c.Summary == nil }

// Apply returns the shorter history, and leaves the given one alone.
func (c Compaction) Apply(history []Message) []Message {
	history = slices.Clone(history)
	changed := c.Summary != nil
	for n := range history {
		if text, ok := c.Shortened[n]; ok {
			history[n].Text, history[n].Images, changed = text, nil, true
		}
		if changed && history[n].Replay[BoundReasoning] != nil {
			history[n].Replay = nil
		}
	}
	if c.Summary == nil {
		return history
	}
	return slices.Replace(history, 0, min(c.Replaced, len(history)), *c.Summary)
}
