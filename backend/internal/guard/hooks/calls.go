package hooks

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/guard/claudetools"
	"bottega/backend/internal/llm"
)

// maxContent is the largest file whose text a hook is given.
const maxContent = 1 << 20

// Call is a tool call as hooks are told of it.
type Call struct {
	llm.Call
	Effects tool.Effects
	// Access is what its command gets.
	Access event.Access
	// Rewriters name the hooks that have changed it so far.
	Rewriters []string
}

// Before returns the steps that precede the call. asks says whether the gate wants the user's approval.
func (c Call) Before(asks bool) []Step {
	steps := append(c.claudeSteps(claudePreTool, deciding, nil), c.toolStep(preToolUse, deciding, nil))
	if c.Effects.Command != "" {
		steps = append(steps, step(beforeShellExecution, deciding, c.shellInput(nil), c.Effects.Command))
	}
	if use := c.Effects.Mcp; use.Acts() {
		steps = append(steps, step(beforeMCPExecution, deciding, mcpInput(*use, nil), use.Tool, use.Server+"/"+use.Tool))
	}
	for _, path := range c.Effects.Reads {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			steps = append(steps, Step{event: beforeReadFile, subjects: []string{c.Name, path}, input: func() fields {
				var content []byte
				if info.Size() <= maxContent {
					content, _ = os.ReadFile(path) // the tool will say what is wrong
				}
				return fields{"file_path": path, "content": string(content), "attachments": []any{}}
			}})
		}
	}
	if asks {
		steps = append(steps, c.claudeSteps(claudePermission, deciding, nil)...)
	}
	for n := range steps {
		steps[n].call, steps[n].rewriters = &c.Call, c.Rewriters
	}
	return steps
}

// After returns the steps that follow a call that has worked.
func (c Call) After(result tool.Result, took time.Duration) (steps []Step) {
	duration := took.Milliseconds()
	var response any = result.Text
	if c.Effects.Command != "" && c.Effects.Terminal == "" {
		input := c.shellInput(fields{"output": result.View.Output, "exit_code": result.View.ExitCode, "duration": duration})
		steps = append(steps, step(afterShellExecution, following, input, c.Effects.Command))
		response = fields{"stdout": result.View.Output, "stderr": "", "interrupted": false, "exit_code": result.View.ExitCode}
	} else if len(c.Effects.Writes) > 0 {
		response = fields{"filePath": c.Effects.Writes[0], "success": true}
	}
	if use := c.Effects.Mcp; use.Acts() {
		data, _ := json.Marshal(fields{"content": []fields{{"type": "text", "text": result.Text}}}) // strings cannot fail
		input := mcpInput(*use, fields{"result_json": string(data), "duration": duration})
		steps = append(steps, step(afterMCPExecution, following, input, use.Tool, use.Server+"/"+use.Tool))
	}
	for _, path := range c.Effects.Writes {
		if _, err := os.Lstat(path); err == nil {
			edits := []fields{}
			for _, edit := range c.Effects.EditsOf(path) {
				edits = append(edits, fields{"old_string": edit.Old, "new_string": edit.New})
			}
			steps = append(steps, step(afterFileEdit, following, fields{"file_path": path, "edits": edits}, append(c.names(), path)...))
		}
	}
	steps = append(steps, c.toolStep(postToolUse, following, fields{"tool_output": result.Text, "duration": duration}))
	return append(steps, c.claudeSteps(claudePostTool, following, fields{"tool_response": response, "duration_ms": duration})...)
}

// Failed returns the steps that follow a call that has failed, or that was denied.
func (c Call) Failed(err error, denied bool, took time.Duration) []Step {
	stopped := errors.Is(err, context.Canceled)
	input := fields{"error_message": err.Error(), "failure_type": "error", "duration": took.Milliseconds(), "is_interrupt": stopped}
	if denied {
		input["failure_type"] = "permission_denied"
		return []Step{c.toolStep(postToolUseFailure, observing, input)}
	} else if errors.Is(err, context.DeadlineExceeded) {
		input["failure_type"] = "timeout"
	}
	return append(c.claudeSteps(claudeToolFailure, observing, fields{"error": err.Error(), "is_interrupt": stopped}), c.toolStep(postToolUseFailure, observing, input))
}

// claudeSteps has one for each use. After the call it has one for each file that is still there, so that a formatter runs once.
func (c Call) claudeSteps(event Event, timing timing, more fields) (steps []Step) {
	for _, use := range claudetools.Uses(c.Call, c.Effects) {
		if timing != deciding && use.Writes {
			_, err := os.Lstat(use.Path)
			if err != nil && timing == following || slices.ContainsFunc(steps, func(s Step) bool { return s.use.Path == use.Path }) {
				continue
			}
		}
		s := step(event, timing, joined(fields{"tool_name": use.Names[0], "tool_input": use.Input, "tool_use_id": c.ID}, more), use.Names...)
		s.use = &use
		steps = append(steps, s)
	}
	return steps
}

func (c Call) toolStep(event Event, timing timing, more fields) Step {
	return Step{event: event, timing: timing, subjects: c.names(), input: func() fields {
		var arguments any = c.Arguments
		if json.Valid([]byte(c.Arguments)) {
			given := claudetools.InputOf(c.Call)
			if paths := slices.Concat(c.Effects.Writes, c.Effects.Reads); len(paths) == 1 && c.Effects.Command == "" {
				given["file_path"] = paths[0] // hooks written for Cursor read this field
			}
			arguments = given
		}
		input := joined(fields{"tool_name": c.Name, "tool_input": arguments, "tool_use_id": c.ID}, more)
		if c.Effects.Dir != "" {
			input["cwd"] = c.Effects.Dir
		}
		return input
	}}
}

func (c Call) shellInput(more fields) fields {
	return joined(fields{"command": c.Effects.Command, "cwd": c.Effects.Dir, "sandbox": c.Access.Confined()}, more)
}

// mcpInput returns the arguments as a string of JSON, which is what hooks written for Cursor parse.
func mcpInput(use tool.McpUse, more fields) fields {
	input := joined(fields{"mcp_server_name": use.Server, "tool_name": use.Tool, "tool_input": use.Arguments}, more)
	if use.URL != "" {
		input["url"] = use.URL
	} else {
		input["command"] = use.Command
	}
	return input
}

// names lets a matcher of "Write" stand for every tool that changes files, "Delete" for a patch that deletes, and "MCP:name" for a server's tool.
func (c Call) names() []string {
	switch {
	case c.Effects.Mcp.Acts():
		return []string{c.Name, "MCP:" + c.Effects.Mcp.Tool}
	case slices.ContainsFunc(c.Effects.Edits, func(edit tool.Edit) bool { return edit.Deletes }):
		return []string{c.Name, "Write", "Delete"}
	case len(c.Effects.Writes) > 0:
		return []string{c.Name, "Write"}
	}
	return []string{c.Name}
}

func joined(input, more fields) fields {
	maps.Copy(input, more)
	return input
}

// rewrite returns the call's arguments with what a hook has changed in the input that it was shown, or "" if that is nothing.
func (s Step) rewrite(updated fields) (string, error) {
	shown, _ := s.input()["tool_input"].(fields)
	maps.DeleteFunc(updated, func(name string, value any) bool { return reflect.DeepEqual(shown[name], value) })
	if len(updated) == 0 {
		return "", nil
	}
	wanted, _ := json.Marshal(updated) // it has just been JSON
	arguments, applies := claudetools.InputOf(*s.call), true
	if s.use != nil {
		updated, applies = s.use.Ours(updated)
	} else if path, moved := updated["file_path"]; moved {
		delete(updated, "file_path")
		updated["path"] = path
	}
	if !applies {
		return "", fmt.Errorf("tried to change the input to %s, which is not supported for %s calls", clip.Head(string(wanted), 2000), s.call.Name)
	}
	rewritten, err := json.Marshal(joined(arguments, updated))
	return string(rewritten), err
}
