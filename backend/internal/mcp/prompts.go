package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"bottega/backend/event"
	"bottega/backend/internal/config/mcpfile"
)

func asWord(name string) string { return strings.Join(strings.Fields(name), "-") }

func (v *server) command(prompt *sdk.Prompt) string {
	return "/" + asWord(v.Name) + ":" + asWord(prompt.Name)
}

// usage returns a prompt's arguments, the optional ones in brackets, and then its description.
func usage(prompt *sdk.Prompt) string {
	return strings.Trim(signature(prompt)+" · "+oneLine(prompt.Description), " ·")
}

func signature(prompt *sdk.Prompt) string {
	var words []string
	for _, argument := range argumentsOf(prompt) {
		if argument.Required {
			words = append(words, argument.Name)
		} else {
			words = append(words, "["+argument.Name+"]")
		}
	}
	return strings.Join(words, " ")
}

func argumentsOf(prompt *sdk.Prompt) []*sdk.PromptArgument {
	return slices.DeleteFunc(slices.Clone(prompt.Arguments), func(a *sdk.PromptArgument) bool { return a == nil })
}

// Prompts are the commands of the servers that are ready.
func (s *Set) Prompts() (commands []event.Mention) {
	for _, v := range s.list() {
		for _, prompt := range v.describe().Prompts {
			commands = append(commands, event.Mention{Kind: event.PromptMention, Text: prompt.Name, Detail: prompt.Value})
		}
	}
	return commands
}

// Prompt fills in the prompt that a word names as server:prompt or server/prompt, or as prompt alone if bare
// is set. It waits only for the servers that could be meant. With no such prompt, it returns nothing.
func (s *Set) Prompt(ctx context.Context, word, rest string, bare bool) (parts []Part, found bool, err error) {
	for _, v := range s.list() {
		name, certain := strings.CutPrefix(word, asWord(v.Name)+":")
		if !certain {
			if name = strings.TrimPrefix(word, asWord(v.Name)+"/"); name == word && (!bare || strings.ContainsAny(word, "/:")) {
				continue
			}
		}
		now, err := s.offering(ctx, v, certain)
		if err != nil {
			return nil, false, err
		} else if now.catalog == nil {
			continue
		}
		if at := slices.IndexFunc(now.catalog.prompts, func(p *sdk.Prompt) bool { return asWord(p.Name) == name }); at >= 0 {
			parts, err := s.fillIn(ctx, v.Name, now.catalog.prompts[at], rest)
			return parts, true, err
		}
	}
	return nil, false, nil
}

// offering waits for a server that a word certainly names. For any other, it waits just after the start, and briefly.
func (s *Set) offering(ctx context.Context, v *server, certain bool) (now status, err error) {
	if certain {
		_, now, err = s.ready(ctx, v.Name)
		return now, err
	}
	now, _ = v.now()
	waiting, cancel := context.WithDeadline(ctx, now.since.Add(sideTimeout))
	defer cancel()
	now, _ = v.settle(waiting)
	return now, ctx.Err()
}

func (s *Set) fillIn(ctx context.Context, name string, prompt *sdk.Prompt, line string) (parts []Part, err error) {
	values, err := promptValues(prompt, line)
	if err != nil {
		return nil, err
	}
	err = s.use(ctx, name, func(_ *server, now status) error {
		answer, err := exchange(ctx, now.link, Follower{}, func(ctx context.Context, meta sdk.Meta) (*sdk.GetPromptResult, error) {
			return now.link.session.GetPrompt(ctx, &sdk.GetPromptParams{Meta: meta, Name: prompt.Name, Arguments: values})
		})
		if err != nil {
			return err
		}
		spoken := slices.ContainsFunc(answer.Messages, func(m *sdk.PromptMessage) bool { return m != nil && m.Role != "user" })
		for _, message := range answer.Messages {
			if message != nil && spoken {
				parts = append(parts, Part{Text: "[" + string(message.Role) + "]"})
			}
			if message != nil {
				parts = append(parts, partsOf(message.Content)...)
			}
		}
		return nil
	})
	return parts, err
}

// promptValues takes name=value words first. The other words go to the other arguments in order, and the last takes the rest.
func promptValues(prompt *sdk.Prompt, line string) (map[string]string, error) {
	values, open := map[string]string{}, argumentsOf(prompt)
	var loose []string
	for _, word := range mcpfile.Split(line) {
		name, value, isNamed := strings.Cut(word, "=")
		if at := slices.IndexFunc(open, func(a *sdk.PromptArgument) bool { return a.Name == name }); isNamed && at >= 0 {
			values[name], open = value, slices.Delete(open, at, at+1)
		} else {
			loose = append(loose, word)
		}
	}
	for n, argument := range open {
		switch {
		case n >= len(loose) && argument.Required:
			about := strings.TrimSuffix(argument.Name+": "+oneLine(argument.Description), ": ")
			return nil, fmt.Errorf("it needs %s. Its arguments are %s; write them after it, in order or as name=\"value\"", about, signature(prompt))
		case n >= len(loose):
		case n == len(open)-1:
			values[argument.Name] = strings.Join(loose[n:], " ")
		default:
			values[argument.Name] = loose[n]
		}
	}
	return values, nil
}
