package chat

import (
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
)

// ChatMarkdown is a chat as a document: what was said and done, without the model's reasoning.
func (s *Set) ChatMarkdown(chat string) (string, error) {
	entry, err := s.options.Store.Entry(chat)
	if err != nil {
		return "", err
	}
	transcript, err := s.Transcript(chat)
	blocks := []string{"# " + entry.Title}
	for _, item := range transcript.Items {
		switch item.Kind {
		case event.UserItem:
			blocks = append(blocks, "## You", item.Text)
			for _, comment := range item.Comments {
				blocks = append(blocks, quote(fmt.Sprintf("%s:%d: %s", comment.Path, comment.StartLine, comment.Text)))
			}
			blocks = append(blocks, "## Bottega")
		case event.AssistantItem:
			blocks = append(blocks, item.Text)
		case event.NoticeItem, event.ErrorItem:
			blocks = append(blocks, quote(item.Text))
		case event.ToolItem:
			blocks = append(blocks, callBlocks(item.Tool)...)
		}
	}
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return strings.TrimSpace(block) == "" }), "\n\n") + "\n", err
}

func callBlocks(call *event.ToolCall) []string {
	view, heading := call.View, "**"+call.Name+"**"
	if call.Status != event.CallDone {
		heading += " (" + string(call.Status) + ")"
	}
	var lines []string
	for _, todo := range view.Todos {
		lines = append(lines, fmt.Sprintf("- [%s] %s", map[bool]string{true: "x", false: " "}[todo.Status == event.TodoCompleted], todo.Content))
	}
	for _, question := range view.Questions {
		lines = append(lines, "- "+question.Prompt+" "+strings.Join(chosen(question, view.Choices), "; "))
	}
	for _, file := range view.Files {
		if file.Status != "" {
			lines = append(lines, fmt.Sprintf("- %s (%s, +%d −%d)", enclose(file.Path, "`", " "), file.Status, file.Added, file.Removed))
		}
	}
	for _, link := range view.Links {
		lines = append(lines, "- "+enclose(link.URL, "`", " "))
	}
	list := strings.Join(lines, "\n")
	if view.Kind == event.CommandView {
		return []string{heading, enclose(strings.TrimSpace("$ "+view.Subject+"\n"+view.Output), "```", "\n"), list, quote(call.Error)}
	}
	if view.Subject != "" {
		heading += " " + enclose(clip.Line(view.Subject, maxName), "`", " ")
	}
	return []string{heading, list, quote(view.Output), quote(call.Error)}
}

func chosen(question event.Question, choices []event.Choice) (answers []string) {
	for _, choice := range choices {
		for _, option := range question.Options {
			if choice.Question == question.ID && slices.Contains(choice.Options, option.ID) {
				answers = append(answers, option.Label)
			}
		}
		if choice.Question == question.ID && choice.Text != "" {
			answers = append(answers, choice.Text)
		}
	}
	return answers
}

// enclose formats text as code, with more backticks than the longest run inside it.
func enclose(text, fence, gap string) string {
	if gap == " " && !strings.Contains(text, fence) {
		gap = ""
	}
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + gap + text + gap + fence
}

func quote(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return "> " + strings.ReplaceAll(text, "\n", "\n> ")
}
