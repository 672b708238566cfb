package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/clip"
)

// answer is what a hook has said, in Cursor's terms.
type answer struct {
	Permission   string            `json:"permission"`
	UserMessage  string            `json:"user_message"`
	AgentMessage string            `json:"agent_message"`
	Context      string            `json:"additional_context"`
	FollowUp     string            `json:"followup_message"`
	Input        fields            `json:"updated_input"`
	McpOutput    json.RawMessage   `json:"updated_mcp_tool_output"`
	Env          map[string]string `json:"env"`
	// rule names the permission rule that has answered, if one has.
	rule string
}

// printed is all that a hook may print. Scripts are shared between tools, so any hook may use either's fields.
type printed struct {
	answer
	Continue *bool `json:"continue"`
	// Early hooks written for Cursor use these names for two fields.
	OlderUserMessage  string `json:"userMessage"`
	OlderAgentMessage string `json:"agentMessage"`

	Decision      string `json:"decision"`
	Reason        string `json:"reason"`
	StopReason    string `json:"stopReason"`
	SystemMessage string `json:"systemMessage"`
	Specific      struct {
		Permission string          `json:"permissionDecision"`
		Reason     string          `json:"permissionDecisionReason"`
		Context    string          `json:"additionalContext"`
		Input      fields          `json:"updatedInput"`
		McpOutput  json.RawMessage `json:"updatedMCPToolOutput"`
		Decision   struct {
			Behavior string `json:"behavior"`
			Message  string `json:"message"`
			Input    fields `json:"updatedInput"`
		} `json:"decision"`
	} `json:"hookSpecificOutput"`
}

// readAnswer parses the whole output, or else its last line.
// Other text is an error only where Cursor expects a verdict: a formatter may print anything, and two of Claude Code's
// events pass such text to the model.
func readAnswer(output []byte, step Step) (answer, error) {
	var said printed
	output = bytes.TrimSpace(bytes.TrimPrefix(output, []byte("\ufeff")))
	object := output
	if !json.Valid(output) {
		object = output[bytes.LastIndexByte(output, '\n')+1:]
	}
	if len(object) > 0 && json.Unmarshal(object, &said) != nil {
		switch {
		case step.event == claudeSessionStart || step.event == claudePrompt:
			return answer{Context: string(output)}, nil
		case step.timing == deciding && (!step.event.isClaudes() || object[0] == '{'):
			return answer{}, fmt.Errorf("it printed something other than a JSON object of the known fields: %s", clip.Head(string(object), 200))
		}
	}
	return said.meaning(step)
}

func (p printed) meaning(step Step) (answer, error) {
	said, specific := p.answer, p.Specific
	said.UserMessage = cmp.Or(said.UserMessage, p.OlderUserMessage, p.SystemMessage, p.StopReason)
	said.AgentMessage, said.Context = cmp.Or(said.AgentMessage, p.OlderAgentMessage), cmp.Or(said.Context, specific.Context)
	for _, input := range []fields{specific.Input, specific.Decision.Input} {
		if input != nil {
			said.Input = input
		}
	}
	if specific.McpOutput != nil {
		said.McpOutput = specific.McpOutput
	}
	said.Permission = strings.ToLower(cmp.Or(said.Permission, specific.Permission, specific.Decision.Behavior))
	reason := cmp.Or(specific.Reason, specific.Decision.Message, p.Reason)
	switch {
	case p.Continue != nil && !*p.Continue:
		said.Permission = "deny"
	case said.Permission == "deny" || p.Decision == "block" || p.Decision == "deny":
		said.block(step, reason)
	case said.Permission == "ask" || said.Permission == "defer":
		said.Permission, said.UserMessage = "ask", cmp.Or(said.UserMessage, reason)
	case !slices.Contains([]string{"", "allow"}, said.Permission):
		return answer{}, fmt.Errorf("permission must be allow, deny or ask, not %q", said.Permission)
	}
	return said, nil
}

// block denies a step. In Claude Code, blocking a stop makes the agent continue.
func (a *answer) block(step Step, reason string) {
	if step.event == claudeStop || step.event == claudeSubagentStop {
		a.FollowUp = cmp.Or(clip.Head(reason, maxMessage), "A hook asks you to continue.")
	} else {
		a.Permission, a.AgentMessage = "deny", cmp.Or(a.AgentMessage, reason)
	}
}
