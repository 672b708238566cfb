package checkout

import (
	"context"
	"path/filepath"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/browser"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/llm"

	browsertools "bottega/backend/internal/tools/browser"

	webtools "bottega/backend/internal/tools/web"
	"bottega/backend/internal/web"
)

// webAccess holds the checkout's network access and its subagents' browsers.
type webAccess struct {
	*parts
	network  web.Network
	browsers *browser.Set
}

// pagesDir holds the long pages that WebFetch has read.
func pagesDir(dataDir string) string { return filepath.Join(dataDir, "pages") }

func newWebAccess(p *parts) webAccess {
	network := p.project.Network
	network.Sandbox = p.servers
	return webAccess{p, network, browser.NewSet(browser.Options{
		Network:     network,
		Environment: p.terminals.Environment,
		Allowed: func(site event.Site) bool {
			verdict := p.guard.gate.Judge(context.Background(), tool.Effects{Web: &tool.WebUse{Site: site}})
			return verdict.Refusal == nil && verdict.Question == nil
		},
		Settings: func() (setting.WebSettings, error) {
			setup, err := p.project.Home.Config.Web()
			return setup.Settings, err
		},
	})}
}

func (w webAccess) screenshots(chat string) []llm.Image { return w.browsers.Of(chat).TakeScreenshots() }

func (w webAccess) tools(scope chat.Scope) []tool.Tool {
	tools := []tool.Tool{
		webtools.Search(w.project.Home.SearchService, scope.FirstDay),
		webtools.Fetch(w.network, pagesDir(w.dataDir), w.project.Home.Config.CacheDir()),
		webtools.GenerateImage(w.files, w.review.Writer(scope.Owner), w.network, w.project.Home.ImageModel),
	}
	if scope.Browses {
		tools = append(tools, browsertools.Tools(w.browsers.Of(scope.Chat), w.files)...)
	}
	return tools
}
