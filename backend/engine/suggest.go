package engine

import (
	"context"
	"path"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/internal/workspace/rules"
)

// Suggest completes a word that starts with @ or /, best first.
func (w *Workspace) Suggest(ctx context.Context, word string) ([]event.Mention, error) {
	var named []event.Mention
	var paths []string
	if strings.HasPrefix(word, "/") {
		named = append(w.orders(), w.mcp.Prompts()...)
	} else {
		files, err := w.listFiles(ctx)
		if err != nil {
			return nil, err
		}
		named, paths = w.mentionable(), withFolders(files)
	}
	names := make([]string, len(named), len(named)+len(paths))
	for n, mention := range named {
		names[n] = mention.Text[1:]
	}
	names = append(names, paths...)
	var best []event.Mention
	for _, n := range rank(word[min(len(word), 1):], names) {
		switch name := names[n]; {
		case n < len(named):
			best = append(best, named[n])
		case strings.HasSuffix(name, "/"):
			best = append(best, event.Mention{Kind: event.FolderMention, Text: rules.Quote(name), Path: name})
		default:
			best = append(best, event.Mention{Kind: event.FileMention, Text: rules.Quote(name), Path: name})
		}
	}
	return best, nil
}

var windowActions = []event.Mention{
	{Kind: event.ActionMention, Text: "/compact", Detail: "Summarise this chat, to free the context"},
	{Kind: event.ActionMention, Text: "/help", Detail: "Show what you can type, and the keyboard shortcuts"},
}

func (w *Workspace) orders() (orders []event.Mention) {
	guides := w.library().Orders()
	for _, guide := range guides {
		if first, _ := rules.Named(guides, guide.Name); first.Path == guide.Path {
			orders = append(orders, event.Mention{Kind: event.MentionKind(guide.Kind), Text: "/" + guide.Name, Detail: guide.Description})
		}
	}
	for _, action := range windowActions {
		if _, taken := rules.Named(guides, action.Text[1:]); !taken {
			orders = append(orders, action)
		}
	}
	return orders
}

// mentionable is all that @ can name but files and folders.
func (w *Workspace) mentionable() (named []event.Mention) {
	if git.Open(w.files.Root()) != nil {
		named = append(named, event.Mention{Kind: event.DiffMention, Text: "@" + brief.DiffName, Detail: "All that is not committed"})
	}
	for _, terminal := range w.terminals.List() {
		text := "@" + brief.TerminalName(terminal)
		named = append(named, event.Mention{Kind: event.TerminalMention, Text: text, Detail: brief.DescribeTerminal(terminal)})
	}
	all := w.library().Rules()
	for _, rule := range all {
		name := rule.Name
		if first, _ := rules.Named(all, name); first.Path != rule.Path {
			name = rule.Path
		}
		if rule.Usable() && rule.Kind != event.AlwaysRule {
			named = append(named, event.Mention{Kind: event.RuleMention, Text: rules.Quote(name), Detail: rule.Description})
		}
	}
	return named
}

// withFolders adds the folders that hold some files, each with a slash at its end.
func withFolders(files []string) []string {
	paths, seen := slices.Clip(files), map[string]bool{".": true}
	for _, file := range files {
		for dir := path.Dir(file); !seen[dir]; dir = path.Dir(dir) {
			paths, seen[dir] = append(paths, dir+"/"), true
		}
	}
	return paths
}
