package mcp

import (
	"context"
	_ "embed" // for the description
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/mcp"
)

//go:embed call_mcp_tool.md
var callDescription string

type callArguments struct {
	Server    string         `json:"server"`
	ToolName  string         `json:"toolName"`
	Arguments map[string]any `json:"arguments,omitempty"`
}

// Track starts to track the files that a call changes, and returns a function that ends that. An error refuses the call.
type Track func(ctx context.Context, server, tool string) (end func() (event.CommandChanges, error), err error)

// CallMcpTool makes the tool that runs a server's tools.
func CallMcpTool(servers *mcp.Set, track Track, await Await) tool.Tool {
	define := func(arguments json.RawMessage) tool.Tool {
		return tool.Define("CallMcpTool", callDescription, func(args callArguments) (tool.Call, error) {
			return caller{servers, track, await}.prepare(args.Server, args.ToolName, arguments)
		})
	}
	// The server's arguments go around the usual decoding, which would round long numbers.
	return tool.Tool{Spec: define(nil).Spec, Prepare: func(written string) (tool.Call, error) {
		var members map[string]json.RawMessage
		if json.Unmarshal([]byte(written), &members) != nil {
			return define(nil).Prepare(written)
		}
		arguments := members["arguments"]
		delete(members, "arguments")
		return define(arguments).Prepare(mcp.Text(members))
	}}
}

type caller struct {
	servers *mcp.Set
	track   Track
	await   Await
}

func (c caller) prepare(server, name string, written json.RawMessage) (tool.Call, error) {
	shown := event.McpCall{Server: server, Tool: name}
	arguments, err := objectOf(written)
	if err != nil {
		return tool.Call{View: viewOf(shown)}, err
	} else if strings.TrimSpace(name) == "" {
		return tool.Call{}, errors.New("toolName is empty. Give the name in the tool's descriptor")
	}
	plan, err := c.servers.Plan(server, name, arguments)
	if err != nil {
		return tool.Call{View: viewOf(shown)}, defused{err}
	}
	shown = event.McpCall{Server: plan.Server, Tool: plan.Tool, Arguments: brief(rows(plan.Arguments))}
	use := tool.McpUse{
		Server: plan.Server, Tool: plan.Tool, Arguments: mcp.Text(plan.Arguments), Shown: lines(rows(plan.Arguments)),
		Command: plan.Command, URL: plan.URL,
	}
	return tool.Call{Effects: tool.Effects{Mcp: &use}, View: viewOf(shown), Run: func(ctx context.Context, update func(event.ToolView)) (tool.Result, error) {
		return c.run(ctx, plan, shown, update)
	}}, nil
}

// objectOf also takes an object that is written as a string, as some models do.
func objectOf(written json.RawMessage) (map[string]any, error) {
	var quoted string
	if json.Unmarshal(written, &quoted) == nil {
		written = json.RawMessage(strings.TrimSpace(quoted))
	}
	var object map[string]any
	if len(written) > 0 && mcp.Decode(written, &object) != nil {
		return nil, errors.New(`"arguments" must be a JSON object that matches the tool's inputSchema`)
	} else if object == nil {
		object = map[string]any{}
	}
	return object, nil
}

func (c caller) run(ctx context.Context, plan mcp.Plan, shown event.McpCall, update func(event.ToolView)) (result tool.Result, err error) {
	var end func() (event.CommandChanges, error)
	answer, err := c.servers.Call(ctx, plan, follower(shown, c.await, update), func() (err error) {
		if end == nil {
			end, err = c.track(ctx, plan.Server, plan.Tool)
		}
		return err
	})
	result = tool.Result{View: viewOf(shown)}
	if err == nil {
		result = present(c.servers, shown, answer)
	} else {
		err = defused{err}
	}
	if answer.Failed {
		err = fmt.Errorf("%s/%s reports a failure: %s", plan.Server, plan.Tool, result.Text)
		result.View.Output = ""
	}
	if end == nil {
		return result, err
	}
	changes, untracked := end()
	if result.View.Files, result.View.Lost = changes.Files, changes.Lost; untracked != nil {
		return noted(result, err, "The files that it changed could not be listed: "+untracked.Error())
	}
	notes := describeChanges(changes.Files)
	if len(changes.Lost) > 0 {
		notes = append(notes, fmt.Sprintf("Warning: it changed or deleted %q, which has no backup. Tell the user.", changes.Lost[:min(len(changes.Lost), 10)]))
	}
	return noted(result, err, notes...)
}

func describeChanges(files []event.FileLink) []string {
	const maxNamed = 30
	if len(files) == 0 {
		return nil
	}
	var names []string
	for _, file := range files[:min(len(files), maxNamed)] {
		names = append(names, fmt.Sprintf("%s (%s)", file.Path, file.Status))
	}
	if len(files) > maxNamed {
		names = append(names, fmt.Sprintf("and %d more", len(files)-maxNamed))
	}
	return []string{"Files changed: " + strings.Join(names, ", ")}
}
