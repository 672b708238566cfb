package checkout

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/editor"
	"bottega/backend/internal/lsp"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/tools/files"
	"bottega/backend/internal/tools/symbol"
	"bottega/backend/internal/workspace/rules"
)

// The suggestions for an @ wait this long for the language servers, and longer when nothing else matches.
const symbolWait, longSymbolWait = 150 * time.Millisecond, 3 * time.Second

func (l *Languages) symbolTool(scope chat.Scope, seen files.Seen, writer files.Writer) tool.Tool {
	servers := func() *lsp.Set {
		if scope.ReadOnly() {
			return l.servers.ForReading()
		}
		return l.servers
	}
	return symbol.Tool(symbol.Source{Workspace: l.files, Servers: servers, Seen: seen, Writer: writer})
}

// symbolMentions offers the symbols that the running servers find for the start of a name. Each has that name as its Detail.
func (l *Languages) symbolMentions(ctx context.Context, typed string, wait time.Duration) (mentions []event.Mention) {
	if len(typed) < 2 || strings.Contains(typed, "/") {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	seen, hiding := map[string]bool{}, l.files.HidingRules()
	for _, found := range l.servers.RunningSymbols(ctx, typed) {
		text := rules.Quote(found.Path + "#" + found.Qualified)
		if !seen[text] && !hiding.Hidden(l.files.Abs(found.Path), false) {
			seen[text], mentions = true, append(mentions, event.Mention{Kind: event.SymbolMention, Text: text, Path: found.Path, Detail: found.Qualified})
		}
	}
	return mentions
}

func (p *parts) newSnippets() *editor.Snippets {
	return &editor.Snippets{
		Dirs: []string{p.files.Abs(".vscode"), filepath.Join(filepath.Dir(p.project.Home.Config.SettingsPath()), "snippets")},
		Language: func(path string) string {
			d, _ := catalog.For(p.guard.LanguageConfig().Definitions, path)
			return d.Language(path)
		},
	}
}
