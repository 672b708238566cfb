package trace

import (
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
)

type parts []event.RequestPart

// partsOf estimates the tokens in each part of a request, scaled to the server's count if there is one.
func partsOf(request llm.Request, counted int) []event.RequestPart {
	var all parts
	all.addSections(event.PromptPart, request.System)
	for _, spec := range request.Tools {
		all.add(event.ToolsPart, spec.Name, spec.Tokens())
	}
	var history parts // kept separate, so that each of a thousand messages does not search all the parts
	var calls []llm.Call
	for _, message := range request.Messages {
		all.addSections(event.ContextPart, message.Keep.Setting)
		name := "user messages"
		switch message.Role {
		case llm.Assistant:
			name, calls = "replies", message.Calls
		case llm.Tool:
			if at := slices.IndexFunc(calls, func(call llm.Call) bool { return call.ID == message.CallID }); at >= 0 {
				name = calls[at].Name + " results"
			}
		}
		history.add(event.HistoryPart, name, message.Tokens()-llm.TextTokens(message.Keep.Setting))
	}
	all = append(all, history...)
	if estimated := request.Tokens(); counted > 0 && estimated > 0 {
		for n := range all {
			all[n].Tokens = (all[n].Tokens*counted + estimated/2) / estimated
		}
	}
	return all
}

func (p *parts) add(group event.PartGroup, name string, tokens int) {
	at := slices.IndexFunc(*p, func(part event.RequestPart) bool { return part.Group == group && part.Name == name })
	if at < 0 {
		at, *p = len(*p), append(*p, event.RequestPart{Group: group, Name: name})
	}
	(*p)[at].Tokens += tokens
}

// addSections makes a part of each tagged section of a text.
func (p *parts) addSections(group event.PartGroup, text string) {
	for text = strings.TrimSpace(text); text != ""; {
		name, rest := "instructions", ""
		if first, _, _ := strings.Cut(text, ">\n"); strings.HasPrefix(first, "<") {
			if _, after, closed := strings.Cut(text, "\n</"+first[1:]+">"); closed {
				name, rest = first[1:], strings.TrimSpace(after)
			}
		}
		p.add(group, name, llm.TextTokens(text[:len(text)-len(rest)]))
		text = rest
	}
}
