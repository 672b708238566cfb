package agent

import (
	"strings"
	"testing"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/llm"
)

func TestACallInTextIsDistinguishedFromAnAnswer(t *testing.T) {
	tools := []tool.Tool{{Spec: llm.ToolSpec{Name: "Read"}}}
	const call = `{"name": "Read", "arguments": {"path": "a"}}`
	for text, want := range map[string]bool{
		"I will look.\n<tool_call>\n<function=Read>\n<parameter=path>a</parameter>": true,
		"<tool_call>read_file<arg_key>path</arg_key>":                               true,
		`<function_calls><invoke name="Read">`:                                      true,
		`[TOOL_CALLS]Read[ARGS]{"path": "a"}`:                                       true,
		"<｜tool▁calls▁begin｜>":                                                      true,
		"<Read>\n<path>a</path>\n</Read>":                                           true,
		`[Read(path="a")]`:                                                          true,
		"*** Begin Patch\n*** Delete File: a\n*** End Patch":                        true,
		call: true,
		`{"arguments": {"path": "a"}, "name": "read"}`:            true,
		`{"name": "Read", "path": "a"}`:                           true,
		"First this:\n~~~json\n" + call + "\n~~~":                 true,
		"~~~xml\n<tool_call>\n{}\n</tool_call>\n~~~":              true,
		"It looks so:\n~~~json\n" + call + "\n~~~\nAs you asked.": false,
		"The parser now handles ~<tool_call>{}~ too.":             false,
		"It strips the <tool_call> tag from replies.":             false,
		`{"name": "Alice", "arguments": []}`:                      false,
		"~~~go\nx := ~" + call + "~\n~~~":                         false,
		"Read(path) returns the lines.":                           false,
	} {
		if text = strings.ReplaceAll(text, "~", "`"); holdsCall(text, tools) != want {
			t.Errorf("want %v for %q", want, text)
		}
	}
}
