package agent

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
)

// minWindow is the smallest usable context window: enough for the brief prompt, its tools, a file or two, and a reply.
const minWindow = 8000

var (
	// editTools are offered only to models with that edit format.
	editTools = map[string]setting.EditFormat{"ApplyPatch": setting.PatchEdits, "StrReplace": setting.ReplaceEdits, "Write": setting.ReplaceEdits}
	// basicTools are the only other tools offered to a model with a small context window. Each is described by its first paragraph.
	basicTools = []string{"Read", "Grep", "Glob", "Delete", "Shell"}
)

// toolset is the prompt and the tools that suit one model. The same profile always returns the same toolset, so that caches hit.
type toolset struct {
	model   llm.Name
	profile llm.Profile
	system  string
	tools   []llm.ToolSpec
}

func newToolset(model llm.Name, profile llm.Profile, tools []tool.Tool, role string) toolset {
	ts := toolset{model: model, profile: profile}
	small := ts.small()
	for _, t := range tools {
		spec := t.Spec
		switch format, edits := editTools[spec.Name]; {
		case t.Unlisted, edits && format != profile.Edits:
			continue
		case edits || !small:
		case slices.Contains(basicTools, spec.Name) || strings.HasPrefix(spec.Name, tool.BrowserPrefix):
			spec.Description, _, _ = strings.Cut(spec.Description, "\n\n")
		default:
			continue
		}
		if small {
			spec.Parameters = requiredOnly(spec.Parameters)
		}
		spec.Description = prompt.Reword(spec.Description, profile.Edits)
		ts.tools = append(ts.tools, spec)
	}
	ts.system = prompt.System(small, profile.Edits)
	if role != "" {
		ts.system = prompt.Subagent(role, small, profile.Edits, ts.names())
	}
	return ts
}

func (ts toolset) small() bool { return ts.profile.Window <= llm.SmallWindow }

// requiredOnly leaves a schema's optional arguments out, since small models fill them in at random. They are still accepted.
func requiredOnly(parameters json.RawMessage) json.RawMessage {
	var schema jsonschema.Schema
	if json.Unmarshal(parameters, &schema) != nil {
		return parameters
	}
	maps.DeleteFunc(schema.Properties, func(name string, _ *jsonschema.Schema) bool { return !slices.Contains(schema.Required, name) })
	schema.PropertyOrder = schema.Required
	if short, err := json.Marshal(&schema); err == nil {
		return short
	}
	return parameters
}

func (ts toolset) request(history []llm.Message) llm.Request {
	return llm.Request{System: ts.system, Tools: ts.tools, Messages: history}
}

func (ts toolset) names() (names []string) {
	for _, spec := range ts.tools {
		names = append(names, spec.Name)
	}
	return names
}

// WindowWarning says that a model's context window is too small to work in, or is empty.
func WindowWarning(model llm.Name, profile llm.Profile) string {
	if profile.Window >= minWindow {
		return ""
	}
	return fmt.Sprintf("%s has a context window of %d tokens, which is too small: the prompt and the tools leave little room for your files, and some servers silently truncate the rest. %s",
		model.Model, profile.Window, profile.Enlarge)
}
