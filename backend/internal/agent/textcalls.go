package agent

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"bottega/backend/internal/agent/tool"
)

var (
	// callMarks are how chat templates write a call. One reaches us when the server has failed to parse it.
	callMarks = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<(\w+:)?(tool_calls?|tool_use|function_calls?)>\s*([<{\[]|\w+\s*[<({]|$)|<function[= ]\w|<(\w+:)?invoke name=|\[TOOL_(CALLS|REQUEST)\]` +
			`|<[|｜](tool[_▁]call|python_tag|DSML)|to=functions\.|(?m:^\*\*\* Begin Patch$)`)
	})
	// namedCalls are calls in JSON or XML, and as in a program. The name must be a tool's.
	namedCalls = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`"(?:name|tool|tool_name|function|action)"\s*:\s*"(?:functions\.)?(\w+)"\s*,\s*"(?:arguments|parameters|input|args|params|action_input)"\s*:` +
			`|\A\[?\s*\{\s*"(?:name|tool)"\s*:\s*"(\w+)"\s*,\s*"(?:path|command|pattern|patch)"` +
			`|"(?:arguments|parameters)"\s*:\s*\{.*\}\s*,\s*"name"\s*:\s*"(\w+)"` +
			`|(?m:^\s*)<(\w+)>\s*<\w+>|\A\s*\[?(\w+)\((?:\{"|\w+=)`)
	})
	codeBlock  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```[^\n`]*\n(.*?)(?:```|$)") })
	inlineCode = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`\n]+`") })
)

// holdsCall reports whether a reply tries to call a tool in its text.
// Code is treated as an example, unless it is a block that contains a call and ends the reply.
func holdsCall(text string, tools []tool.Tool) bool {
	if !strings.ContainsAny(text, "<{[(*") {
		return false
	}
	text = strings.TrimSpace(text)
	if blocks := codeBlock().FindAllStringSubmatchIndex(text, -1); len(blocks) > 0 {
		last := blocks[len(blocks)-1]
		code := strings.TrimSpace(text[last[2]:last[3]])
		marked := callMarks().FindStringIndex(code)
		if last[1] == len(text) && (marked != nil && marked[0] == 0 && code[0] != '*' || strings.IndexAny(code, "{[") == 0 && namesTool(code, tools)) {
			return true
		}
	}
	prose := inlineCode().ReplaceAllString(codeBlock().ReplaceAllString(text, "code"), "code")
	return callMarks().MatchString(prose) || namesTool(prose, tools)
}

func namesTool(text string, tools []tool.Tool) bool {
	return slices.ContainsFunc(namedCalls().FindAllStringSubmatch(text, -1), func(found []string) bool {
		name := strings.Join(found[1:], "")
		return slices.ContainsFunc(tools, func(t tool.Tool) bool { return strings.EqualFold(t.Spec.Name, name) })
	})
}
