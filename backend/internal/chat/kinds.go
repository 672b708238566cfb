package chat

import (
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/guard/claudetools"
	"bottega/backend/internal/llm"
)

const (
	kindsLead      = "The project defines these subagent types for Task:"
	maxKindsListed = 30
	maxKindSummary = 300
	// cheapModel is how a definition asks for the explore chain.
	cheapModel = "fast"
)

// Kind is a type of subagent.
type Kind struct {
	Name, Description, Prompt string
	// Model is "fast", or a model in one of the user's chains. Anything else means the agent's chain.
	Model    string
	ReadOnly bool
	Limits   claudetools.Limits
	// Rounds, if set, is the most rounds of tool calls that it may make.
	Rounds int

	// withheld are tools that it is not given, besides the editors if it is ReadOnly.
	withheld []string
	// added, if set, returns tools that only it has.
	added func(Scope) []tool.Tool
	// budgeted is set when the task's thoroughness limits its rounds.
	budgeted bool
	// browses is set when it has a browser, and otherwise only the tools that read.
	browses bool
}

var (
	editors = []string{"ApplyPatch", "StrReplace", "Write", "EditNotebook", "Delete", "GenerateImage"}
	readers = []string{"Read", "Grep", "Glob", "WebSearch"}
)

func builtinKinds() []Kind {
	return []Kind{
		{Name: "generalPurpose", Prompt: prompt.Role("generalPurpose")},
		{Name: "explore", Prompt: prompt.Role("explore"), Model: cheapModel, ReadOnly: true, budgeted: true},
		{Name: "shell", Prompt: prompt.Role("shell"), withheld: []string{"StrReplace", "EditNotebook"}},
		{Name: "browser-use", Prompt: prompt.Role("browser-use"), browses: true},
	}
}

// is compares names, ignoring case, spaces, hyphens and underscores.
func (k Kind) is(name string) bool {
	plain := strings.NewReplacer("-", "", "_", "", " ", "")
	return strings.EqualFold(plain.Replace(k.Name), plain.Replace(name))
}

func (k Kind) choose(tools []tool.Tool) []tool.Tool {
	return slices.DeleteFunc(tools, func(t tool.Tool) bool {
		if k.browses {
			return !slices.Contains(readers, t.Spec.Name) && !strings.HasPrefix(t.Spec.Name, tool.BrowserPrefix)
		}
		return !k.Limits.Offers(t.Spec.Name) || slices.Contains(k.withheld, t.Spec.Name) || k.ReadOnly && slices.Contains(editors, t.Spec.Name)
	})
}

// chain picks the subagent's models. A project can only choose among the models that the user has configured.
func (k Kind) chain(models Models) []llm.Model {
	if k.Model == cheapModel {
		return models.Explore
	}
	for _, chain := range [][]llm.Model{models.Agent, models.Explore, models.Side} {
		if at := slices.IndexFunc(chain, func(model llm.Model) bool { return model.Name().Model == k.Model }); at >= 0 {
			return chain[at:]
		}
	}
	return models.Agent
}

// loadKinds reads the project's subagent types, which cannot override built-in ones.
func loadKinds(checkout Checkout) []Kind {
	builtin := builtinKinds()
	return slices.DeleteFunc(checkout.Kinds(), func(kind Kind) bool {
		return slices.ContainsFunc(builtin, func(other Kind) bool { return other.is(kind.Name) })
	})
}

func findKind(name string, projectKinds []Kind) (Kind, error) {
	var names []string
	for _, kind := range append(builtinKinds(), projectKinds...) {
		if kind.is(name) {
			return kind, nil
		}
		names = append(names, kind.Name)
	}
	return Kind{}, fmt.Errorf("there is no subagent type %q. Use one of: %s", name, strings.Join(names, ", "))
}

func describeKinds(kinds []Kind) string {
	if len(kinds) == 0 {
		return ""
	}
	lines := []string{kindsLead}
	for _, kind := range kinds[:min(len(kinds), maxKindsListed)] {
		// Closing tags are broken up here, because the list is later searched for verbatim.
		lines = append(lines, strings.ReplaceAll("- "+clip.Line(kind.Name+": "+kind.Description, maxKindSummary), "</", "< /"))
	}
	if more := len(kinds) - maxKindsListed; more > 0 {
		lines = append(lines, fmt.Sprintf("... and %d more", more))
	}
	return strings.Join(lines, "\n")
}
