// Package hosted uses the web search that a provider runs for its models.
package hosted

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"bottega/backend/event"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/anthropic"
	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/openai"
	"bottega/backend/internal/llm/transport"
)

const searchRequest = "Search the web for the query below. Reply with a brief summary of what the best pages say, and cite each.\n\n"

// Search is a web search that a provider runs for its models.
type Search struct {
	Provider string
	// tool is its type in the Responses API. Anthropic's is in its own Messages API alone.
	tool string
}

// SearchOf finds the search of a provider by its preset.
func SearchOf(preset string) (search Search, found bool) {
	search, found = map[string]Search{
		"openai":     {"OpenAI", "web_search"},
		"azure":      {"Azure OpenAI", "web_search"},
		"openrouter": {"OpenRouter", "openrouter:web_search"},
		"anthropic":  {Provider: "Anthropic"},
	}[preset]
	return search, found
}

// Run has a model search the web, and returns what it wrote and the pages, those that it cited first.
func (search Search) Run(ctx context.Context, e transport.Endpoint, model, query string) (summary string, links []event.WebLink, err error) {
	prompt := searchRequest + query
	var record *llm.Exchange
	var found findings
	if search.tool == "" {
		record, found = searchMessages(ctx, e, model, prompt)
	} else {
		record, found = searchResponses(ctx, e, search.tool, model, prompt)
	}
	record.Reply.Text = found.summary
	e.Report(ctx, prompt, record)
	switch links = linksOf(append(found.cited, found.read...)); {
	case record.Err != nil:
		return "", nil, record.Err
	case len(links) > 0:
		return found.summary, links, nil
	case found.failure != "":
		return "", nil, fmt.Errorf("the search failed (%.40q). Try again later, or with a shorter query", found.failure)
	}
	// What it wrote would be from memory, and be mistaken for search results.
	return "", nil, errors.New("the model cited no page. Try other words, or ask the user to set up a search service in Settings, under Web")
}

// findings are what a reply says of a search.
type findings struct {
	summary     string
	cited, read []source
	// failure is the provider's code for a search that failed within a reply that did not.
	failure string
}

// source is a page in any of the forms in which providers name one.
type source struct {
	URL, Title, Content string
	CitedText           string `json:"cited_text"`
}

func linksOf(sources []source) (links []event.WebLink) {
	for _, s := range sources {
		if s.URL != "" {
			links = append(links, event.WebLink{URL: s.URL, Title: s.Title, Snippet: s.Content + s.CitedText})
		}
	}
	return links
}

func searchResponses(ctx context.Context, e transport.Endpoint, tool, model, prompt string) (_ *llm.Exchange, found findings) {
	request := fit.Object{"model": model, "input": prompt, "store": false, "tools": []fit.Object{{"type": tool}}}
	if tool == "web_search" {
		request["tool_choice"], request["include"] = "required", []string{"web_search_call.action.sources"}
	}
	var reply struct {
		Output []struct {
			Action  struct{ Sources []source }
			Content []struct {
				Type, Text  string
				Annotations []source
			}
		}
	}
	call := e.Begin(setting.ResponsesAPI)
	record := call.End(ctx, call.Fetch(ctx, e.Base()+"/responses", fit.Quote(request), &reply))
	openai.Count(record)
	for _, item := range reply.Output {
		found.read = append(found.read, item.Action.Sources...)
		for _, part := range item.Content {
			if part.Type == "output_text" {
				found.summary, found.cited = found.summary+part.Text, append(found.cited, part.Annotations...)
			}
		}
	}
	return record, found
}

func searchMessages(ctx context.Context, e transport.Endpoint, model, prompt string) (_ *llm.Exchange, found findings) {
	var reply struct {
		Model   string
		Usage   anthropic.Usage
		Content []struct {
			Text      string
			Citations []source
			// Content lists the results of a search, or is an object if that failed.
			Content json.RawMessage
		}
	}
	request := fit.Object{
		"model": model, "max_tokens": 2048, "messages": []fit.Object{{"role": "user", "content": []fit.Object{{"type": "text", "text": prompt}}}},
		"tools": []fit.Object{{"type": "web_search_20250305", "name": "web_search", "max_uses": 3}},
	}
	call := e.Begin(setting.MessagesAPI)
	record := call.End(ctx, call.Fetch(ctx, e.Base()+"/messages", fit.Quote(request), &reply))
	record.AnsweredBy, record.Usage = reply.Model, reply.Usage.Tokens()
	for _, block := range reply.Content {
		var results []source
		var failure struct {
			Code string `json:"error_code"`
		}
		if json.Unmarshal(block.Content, &results) != nil && json.Unmarshal(block.Content, &failure) == nil {
			found.failure = failure.Code
		}
		found.summary, found.cited, found.read = found.summary+block.Text, append(found.cited, block.Citations...), append(found.read, results...)
	}
	return record, found
}
