package web

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/web"
	"bottega/backend/internal/web/websearch"
)

// maxQuery is the lowest limit among the services.
const maxQuery = 400

//go:embed web_search.md
var searchDescription string

type searchArgs struct {
	Term string `json:"search_term"`
}

// Search is WebSearch, the tool that searches the web. find returns the service that is set up, or says how to set one up.
func Search(find func() (websearch.Service, error), today string) tool.Tool {
	description := strings.Replace(searchDescription, "{date}", today, 1)
	return tool.Define("WebSearch", description, func(args searchArgs) (tool.Call, error) {
		query := strings.TrimSpace(args.Term)
		if query == "" {
			return tool.Call{}, errors.New("search_term is empty. Say what to search for")
		} else if utf8.RuneCountInString(query) > maxQuery {
			return tool.Call{}, fmt.Errorf("search_term is longer than %d characters. Search for its key words", maxQuery)
		}
		service, err := find()
		if err != nil {
			return tool.Call{}, err
		}
		view := event.ToolView{Kind: event.LinksView, Subject: query, Detail: service.Name}
		use := serviceUse(service.BaseURL, "searches the web through", query)
		return tool.Metered(tool.Call{Effects: tool.Effects{Web: use}, View: view, Run: func(ctx context.Context, _ func(event.ToolView)) (tool.Result, error) {
			results, err := service.Search(ctx, query)
			view.Links = results.Links
			return tool.Result{Text: describe(results), View: view}, err
		}}), nil
	})
}

// serviceUse asks by host alone: the user has chosen the service, wherever its address lies.
func serviceUse(baseURL, purpose, sends string) *tool.WebUse {
	host := baseURL
	if u, err := url.Parse(baseURL); err == nil {
		host = web.SiteOf(u).Host
	}
	return &tool.WebUse{Site: event.Site{Host: host}, Purpose: purpose, Sends: sends}
}

func describe(results websearch.Results) string {
	if len(results.Links) == 0 {
		return "No results. Try fewer or other words."
	}
	var out strings.Builder
	if results.Summary != "" {
		out.WriteString(web.Head(results.Summary, pageSize/2) + "\n\n")
	}
	for n, link := range results.Links {
		entry := fmt.Sprintf("%d. [%s](%s)\n   %s", n+1, cmp.Or(link.Title, link.URL), link.URL, link.Snippet)
		out.WriteString(strings.TrimSpace(entry) + "\n")
	}
	return web.Quote(out.String())
}
