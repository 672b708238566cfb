package inline

import (
	"strings"
	"testing"

	"bottega/backend/internal/editor/editorapi"
	"bottega/backend/internal/llm"
)

func TestProposalIsTheCodeOfAReply(t *testing.T) {
	for reply, want := range map[string]string{
		"```go\n\ta\n\n\tb\n```":                 "\ta\n\n\tb",
		"Here you are:\r\n```\r\na\r\n```\r\nOK": "a",
		"\n  bare\n":                             "  bare",
		"```\n```":                               "",
		"````md\n```sh\nls\n```\n````":           "```sh\nls\n```",
		"```md\n```sh\nls\n```\n```":             "```sh\nls\n```",
		"```\nnever closed":                      "never closed",
	} {
		if got, err := Proposal(llm.Message{Text: reply}, "old"); err != nil || got != want {
			t.Errorf("%q gave %q, %v", reply, got, err)
		}
	}
	for _, useless := range []llm.Message{{Text: " \n"}, {Text: "```\nhalf", Cut: true}} {
		if got, err := Proposal(useless, "old"); err == nil {
			t.Errorf("%+v gave %q", useless, got)
		}
	}
}

func TestProposalIsOneOfSeveralBlocks(t *testing.T) {
	for _, c := range []struct{ old, reply, want string }{
		{"let a = 1", "```js\nlet a = 2\n```\nUse it so:\n```js\nprint(a)\n```", "let a = 2"},
		{"let a = 1", "Before:\n```\nlet a = 1\n```\nAfter:\n```\nlet a = 2\n```", "let a = 2"},
		{"let a = 1", "Run\n```sh\nnpm i\n```\nand write\n```js\nlet a = 2\n```", "let a = 2"},
		{"", "```\nfirst\n```\nor\n```\nsecond\n```", "first"},
		{"Run:\n```\nls\n```", "```\nType:\n```\nls\n```\n```", "Type:\n```\nls\n```"},
	} {
		if got, err := Proposal(llm.Message{Text: c.reply}, c.old); err != nil || got != c.want {
			t.Errorf("%q gave %q, %v", c.reply, got, err)
		}
	}
}

func TestARequestFitsTheContextWindow(t *testing.T) {
	far := strings.Repeat("a far line of the file\n", 2000)
	edit := editorapi.InlineEdit{Path: "a.go", Before: far + "just above\n", Lines: "the line", After: "just below\n" + far, Instruction: "Shout."}
	request, err := Request(edit, nil, 2048)
	if err != nil || request.Tokens() > 2048 {
		t.Fatalf("%d tokens, %v", request.Tokens(), err)
	}
	for _, part := range []string{"<before>\na far line", "just above\n</before>", "<after>\njust below", "of the file\n</after>"} {
		if !strings.Contains(request.Messages[0].Text, part) {
			t.Errorf("%q is missing", part)
		}
	}
	edit.Lines = far
	if _, err := Request(edit, nil, 2048); err == nil || !strings.Contains(err.Error(), "select less") {
		t.Error(err)
	}
}
