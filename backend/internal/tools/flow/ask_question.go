package flow

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
)

//go:embed ask_question.md
var askQuestionDescription string

const (
	maxQuestions = 10
	maxOptions   = 20
	goOn         = "Continue with the most reasonable assumption, and state it in your reply."
)

type askQuestionArguments struct {
	Title     string           `json:"title,omitempty"`
	Questions []event.Question `json:"questions"`
}

// AskQuestion creates the tool that shows the user a form. await waits for the answers, and is nil if no user is connected.
func AskQuestion(await func(context.Context) ([]event.Choice, error)) tool.Tool {
	return tool.Define("AskQuestion", askQuestionDescription, func(args askQuestionArguments) (tool.Call, error) {
		view := event.ToolView{Kind: event.QuestionView, Subject: args.Title, Questions: args.Questions}
		return tool.Call{View: view, Run: func(ctx context.Context, _ func(event.ToolView)) (_ tool.Result, err error) {
			if await == nil {
				return tool.Result{Text: "Nobody is available to answer. " + goOn}, nil
			}
			if view.Choices, err = await(ctx); err != nil {
				return tool.Result{}, err
			}
			return tool.Result{Text: describeChoices(args.Questions, view.Choices), View: view}, nil
		}}, checkQuestions(args.Questions)
	})
}

func checkQuestions(questions []event.Question) error {
	if len(questions) == 0 || len(questions) > maxQuestions {
		return fmt.Errorf("ask from 1 to %d questions, not %d", maxQuestions, len(questions))
	}
	asked := map[string]bool{"": true}
	for n, question := range questions {
		if asked[question.ID] || strings.TrimSpace(question.Prompt) == "" || len(question.Options) > maxOptions {
			return fmt.Errorf("question %d needs an id of its own, a prompt, and at most %d options", n+1, maxOptions)
		}
		asked[question.ID] = true
		offered := map[string]bool{"": true}
		for _, option := range question.Options {
			if offered[option.ID] || strings.TrimSpace(option.Label) == "" {
				return fmt.Errorf("each option of question %q needs an id of its own and a label", question.ID)
			}
			offered[option.ID] = true
		}
	}
	return nil
}

func describeChoices(questions []event.Question, choices []event.Choice) string {
	var parts []string
	for _, question := range questions {
		var answers []string
		if at := slices.IndexFunc(choices, func(choice event.Choice) bool { return choice.Question == question.ID }); at >= 0 {
			answers = answersOf(question, choices[at])
		}
		answer := cmp.Or(strings.Join(answers, "\n"), "The user skipped this. "+goOn)
		parts = append(parts, fmt.Sprintf("%s (id: %s)\n%s", question.Prompt, question.ID, answer))
	}
	return strings.Join(parts, "\n\n")
}

func answersOf(question event.Question, choice event.Choice) (answers []string) {
	for _, option := range question.Options {
		if slices.Contains(choice.Options, option.ID) {
			answers = append(answers, fmt.Sprintf("The user chose: %s (id: %s)", option.Label, option.ID))
		}
	}
	if text := strings.TrimSpace(choice.Text); text != "" {
		answers = append(answers, "The user wrote: "+text)
	}
	return answers
}
