package browser

import (
	"fmt"
	"net/url"
	"strings"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/browser"
	"bottega/backend/internal/web"
)

type navigateArgs struct {
	URL string `json:"url" jsonschema:"An http or https address, or one of: back, forward, reload."`
}

func navigate(args navigateArgs) (action, error) {
	switch word := strings.ToLower(strings.TrimSpace(args.URL)); word {
	case "reload":
		return action{subject: word, do: (*browser.Step).Reload}, nil
	case "back", "forward":
		return action{subject: word, do: func(s *browser.Step) error { return s.Travel(map[string]int{"back": -1, "forward": 1}[word]) }}, nil
	}
	return visit(args.URL, "opens the browser at", (*browser.Step).Navigate)
}

func visit(address, purpose string, do func(*browser.Step, *url.URL) error) (action, error) {
	u, err := web.ParseURL(address)
	if err != nil {
		return action{}, err
	}
	use := &tool.WebUse{Site: web.SiteOf(u), Purpose: purpose, Sends: u.String(), Alone: true}
	return action{subject: u.Redacted(), visits: use, do: func(s *browser.Step) error { return do(s, u) }}, nil
}

type allowArgs struct {
	URL string `json:"url" jsonschema:"The site as it was listed, such as https://cdn.example.com."`
}

func allow(args allowArgs) (action, error) {
	a, err := visit(args.URL, "lets the browser's pages load from", (*browser.Step).Allow)
	a.show = func(_ browser.Report, result *tool.Result) (string, error) {
		result.Text = "It is allowed. Reload the page to load from it."
		return "", nil
	}
	return a, err
}

type tabsArgs struct {
	Action string `json:"action" jsonschema:"list, new, select or close."`
	Tab    int    `json:"tab,omitempty" jsonschema:"The number of the tab to select or close, from 1. By default, the current one."`
}

func tabs(args tabsArgs) (action, error) {
	a := action{subject: strings.ToLower(args.Action)}
	switch a.subject {
	case "list":
		a.do = nothing
		a.show = func(report browser.Report, result *tool.Result) (string, error) {
			if len(report.Tabs) == 0 {
				result.Text = "This is the only tab."
			}
			return "", nil
		}
	case "new":
		a.do = (*browser.Step).NewTab
	case "select":
		a.do = func(s *browser.Step) error { return s.SelectTab(args.Tab) }
	case "close":
		a.do = func(s *browser.Step) error { return s.CloseTab(args.Tab) }
	default:
		return a, fmt.Errorf("%q is not an action. Use list, new, select or close", args.Action)
	}
	if args.Tab != 0 {
		a.subject += fmt.Sprint(" ", args.Tab)
	}
	return a, nil
}
