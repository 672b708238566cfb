// Package inline builds a request to rewrite some lines of a file, and reads the new lines from the reply.
package inline

import (
	"bottega/backend/internal/editor/editorapi"

	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/internal/llm"
)

//go:embed system.md
var system string

const (
	maxLines = 60_000
	// maxAround is the most bytes of the file that go along on each side of the lines.
	maxAround     = 24_000
	bytesPerToken = 3
)

// Request fits an edit into a model's context window, leaving room for a reply as long as the lines.
func Request(edit editorapi.InlineEdit, rules []string, window int) (llm.Request, error) {
	if strings.TrimSpace(edit.Instruction) == "" {
		return llm.Request{}, errors.New("say what to change first")
	}
	if len(edit.Lines) > maxLines {
		return llm.Request{}, fmt.Errorf("the selection is over %d KB; select less, or ask in the chat", maxLines/1000)
	}
	spare := window*9/10 - compose(edit, rules, 0).Tokens() - llm.TextTokens(edit.Lines)
	if spare < 0 {
		return llm.Request{}, fmt.Errorf("the selection and the rules do not fit the model's context window of %d tokens; select less", window)
	}
	return compose(edit, rules, min(spare*bytesPerToken/2, maxAround)), nil
}

func compose(edit editorapi.InlineEdit, rules []string, around int) llm.Request {
	opening := slices.Concat(rules, []string{
		fmt.Sprintf("The file is %q.", edit.Path),
		tagged("before", lastLines(edit.Before, around)), tagged("lines", edit.Lines+"\n"), tagged("after", firstLines(edit.After, around)),
	})
	request := llm.Request{System: strings.TrimSpace(system)}
	say := func(instruction string) {
		text := strings.Join(append(opening, tagged("instruction", instruction)), "\n\n")
		request.Messages = append(request.Messages, llm.Message{Role: llm.User, Text: text})
		opening = []string{"Revise your last reply. The new one also replaces the original <lines>."}
	}
	for _, round := range edit.Earlier {
		say(round.Instruction)
		request.Messages = append(request.Messages, llm.Message{Role: llm.Assistant, Text: fenced(round.Proposal)})
	}
	say(edit.Instruction)
	return request
}

// tagged keeps the text exactly, since the model must be able to write it back.
func tagged(tag, text string) string {
	return "<" + tag + ">\n" + strings.TrimSuffix(text, "\n") + "\n</" + tag + ">"
}

func lastLines(text string, limit int) string {
	if len(text) > limit {
		_, text, _ = strings.Cut(text[len(text)-limit:], "\n")
	}
	return text
}

func firstLines(text string, limit int) string {
	if len(text) > limit {
		text = text[:strings.LastIndexByte(text[:limit], '\n')+1]
	}
	return text
}

func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "\n" + text + "\n" + fence
}

// Proposal finds the new lines for the old ones in a reply. Words around a block are dropped, and a
// reply with no block is taken to be the lines themselves.
func Proposal(reply llm.Message, old string) (string, error) {
	text := strings.ReplaceAll(reply.Text, "\r\n", "\n")
	switch {
	case reply.Cut:
		return "", errors.New("the reply reached the model's output limit; select fewer lines")
	case strings.TrimSpace(text) == "":
		return "", errors.New("the model gave an empty reply; try again")
	}
	text = strings.Trim(text, "\n")
	blocks := codeBlocks(strings.Split(text, "\n"), strings.Contains(old, "```"))
	if len(blocks) == 0 {
		return text, nil
	}
	// Other blocks quote the old lines or give an example, so the first that is most like them is the edit.
	return slices.MaxFunc(blocks, func(a, b string) int { return likeness(a, old) - likeness(b, old) }), nil
}
