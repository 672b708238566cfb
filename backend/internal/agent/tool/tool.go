// Package tool says what a tool is: a spec for the model, the effects of a call, and a way to run it.
package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
)

// MaxResult is the most bytes of text that a result may hold. Tools page or cut well before it.
const MaxResult = 64_000

// Effects is everything that a call would touch. The gate decides from this alone.
type Effects struct {
	// Reads and Writes are absolute paths with their links resolved.
	Reads  []string
	Writes []string
	// Edits say what becomes of Writes, as far as the call's arguments tell.
	Edits []Edit
	// Command is a shell command, or the text to be typed into Terminal.
	Command string
	// Dir is the folder in which the command would run.
	Dir string
	// Wants is the access that the model requested, if that is more than the sandbox allows.
	Wants event.Access
	// Exactly is set when the command must not run with less than Wants. Approved is set when the user has just granted it.
	Exactly, Approved bool
	// Inherited is what earlier commands have changed in the shell: NAME=value for each export.
	Inherited []string
	// Terminal is the id of a terminal that the call types into or ends.
	Terminal string
	// EndsTerminal is set when the call ends Terminal, and EndsUserTerminal too when that is not the agent's.
	EndsTerminal     bool
	EndsUserTerminal bool
	// Mode is the mode that the call switches to.
	Mode event.Mode
	// Alone is set when the call must not run in parallel with others, even though it only reads.
	Alone bool
	// Delegates is set when the call starts a subagent, whose own calls pass the gate one by one.
	Delegates bool
	// Mcp is set when the call reaches an MCP server.
	Mcp *McpUse
	// Web is set when the call contacts a site. Any further sites are checked through its Permit.
	Web *WebUse
	// Hosted is set when a hosted agent runs the call. Untold describes a call whose effects that agent has not declared.
	Hosted bool
	Untold string
}

// Edit is one change to a file: New replaces Old, or New is the Whole file, or it Deletes the file.
type Edit struct {
	Path, Old, New string
	Whole, Deletes bool
}

// EditsOf returns the edits to one of Writes.
func (e Effects) EditsOf(path string) []Edit {
	return slices.DeleteFunc(slices.Clone(e.Edits), func(edit Edit) bool { return edit.Path != path })
}

// Acts reports whether the call writes, runs a command or an MCP tool, or reaches into a terminal.
func (e Effects) Acts() bool {
	return len(e.Writes) > 0 || e.Command != "" || e.Terminal != "" || e.Mcp.Acts() || e.Untold != ""
}

// OnlyReads reports whether the call reads files or the web and does nothing else, so that others like it may run beside it.
func (e Effects) OnlyReads() bool {
	return (len(e.Reads) > 0 || e.Web != nil && !e.Web.Alone) && !e.Acts() && !e.Alone
}

// Task is work that a call hands to a subagent.
type Task struct {
	Title, Prompt, Type string
	// Resume is the id of an earlier subagent to go on with.
	Resume string
	// Rounds is how many replies with tool calls an explorer may make.
	Rounds int
}

// Result is what a call gave.
type Result struct {
	Text string // for the model
	// Reminder is a note from Bottega that follows Text, which cannot itself hold one.
	Reminder string
	Images   []llm.Image
	// IsFile is set when Text is what the call's Reads hold. It must reach the model exactly, or edits would miss.
	IsFile bool
	// Gist, if set, is Text without what differs between results that say the same, such as a terminal's id.
	Gist string
	// Keep is what a summary must keep of a call that has worked.
	Keep llm.Keep
	View event.ToolView // for the user
	// ModelCalls are for the inspector.
	ModelCalls []ModelCall
}

// Call is a tool call that has been parsed but has not run yet.
type Call struct {
	// Arguments are the model's arguments as normalised JSON, with their schema names.
	Arguments string
	Effects   Effects
	// Edits is set when the call edits the files that it Writes.
	Edits bool
	// Replaces is a file whose whole text the call would replace, so the model must have seen it.
	Replaces string
	// View shows the call until Run updates it.
	View event.ToolView
	// Confine, if set, is called before Run with the access that the gate grants the command.
	Confine func(event.Access)
	// ByRule, if set, is called before Run when a saved rule approved the call without asking.
	ByRule func()
	// Plan replaces Run when the arguments do not say which files will be written.
	// Once this call is permitted, Plan returns the full call without changing anything. The gate and the hooks then check that call.
	Plan func(context.Context) (Call, error)
	// Run does the work. The model reads an error after "Error: ", so it should say what to do next.
	// Run must return soon after ctx ends, and must not call update after it has returned.
	Run func(ctx context.Context, update func(event.ToolView)) (Result, error)
}

// Tool is something that the model can call.
type Tool struct {
	Spec llm.ToolSpec
	// Unlisted keeps a tool that is not set up out of requests. Calls to it are still answered.
	Unlisted bool
	// Prepare runs before the gate, so it must neither change anything nor reveal what a file holds.
	Prepare func(arguments string) (Call, error)
}

// Wrap returns a tool whose calls pass through wrap, once they are ready to run.
func (t Tool) Wrap(wrap func(Call) Call) Tool {
	var wrapped func(Call, error) (Call, error)
	wrapped = func(call Call, err error) (Call, error) {
		if plan := call.Plan; plan != nil {
			call.Plan = func(ctx context.Context) (Call, error) { return wrapped(plan(ctx)) }
		} else if err == nil {
			call = wrap(call)
		}
		return call, err
	}
	prepare := t.Prepare
	t.Prepare = func(arguments string) (Call, error) { return wrapped(prepare(arguments)) }
	return t
}

// Define makes a tool whose arguments are the fields of A. A field is required unless it is
// omitempty, and its `jsonschema` tag describes it.
func Define[A any](name, description string, prepare func(A) (Call, error)) Tool {
	schema, parameters := schemaOf[A](name)
	return Tool{
		Spec: llm.ToolSpec{Name: name, Description: strings.TrimSpace(description), Parameters: parameters},
		Prepare: func(arguments string) (Call, error) {
			var args A
			normal, err := normalise(arguments, schema)
			if err == nil {
				err = json.Unmarshal(normal, &args)
			}
			if err != nil {
				return Call{}, fmt.Errorf("%w. Call %s again with arguments that match %s", err, name, signature(schema))
			}
			call, err := prepare(args)
			call.Arguments = string(normal)
			return call, err
		},
	}
}

func schemaOf[A any](name string) (*jsonschema.Schema, json.RawMessage) {
	schema, err := jsonschema.For[A](nil)
	if err != nil {
		panic(fmt.Sprintf("arguments of %s: %v", name, err))
	}
	simplify(schema)
	parameters, err := json.Marshal(schema)
	if err != nil {
		panic(fmt.Sprintf("arguments of %s: %v", name, err))
	}
	return schema, parameters
}

// simplify turns ["null", T] into T, because several providers refuse a list of types. It leaves out
// the ban on other properties, which costs tokens and is enforced when a call is prepared.
func simplify(schema *jsonschema.Schema) {
	if len(schema.Properties) > 0 {
		schema.AdditionalProperties = nil
	}
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	for _, property := range schema.Properties {
		simplify(property)
	}
	if schema.Items != nil {
		simplify(schema.Items)
	}
}
