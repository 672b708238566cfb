package checkout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bottega/backend/event"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/search/fuzzy"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/internal/workspace/ignore"
	"bottega/backend/internal/workspace/rules"
	"bottega/backend/plural"
)

// Mentions is the service for a message's mentions and attachments.
type Mentions struct {
	*parts
	languages *Languages
}

// Guides lists every rule, skill, command, subagent definition and file of hooks, with its errors and what is skipped.
func (m *Mentions) Guides(ctx context.Context) ([]event.Guide, error) {
	paths, err := m.list.Paths(ctx)
	paths = slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return !rules.MayBeNested(file) })
	library := m.library()
	var guides []event.Guide
	for _, guide := range slices.Concat(library.Rules(), library.Nested(paths), library.Skills(), library.Commands(), library.Subagents(), library.Unread(paths...)) {
		library.Includes(&guide)
		guides = append(guides, guide.Guide)
	}
	for _, source := range m.guard.Trust.HookSources() {
		guides = append(guides, m.describeHooks(source))
	}
	return guides, err
}

func (m *Mentions) describeHooks(source hooks.Source) event.Guide {
	rel, _ := m.files.Rel(source.Path)
	name := path.Join(filepath.Base(filepath.Dir(source.Path)), filepath.Base(source.Path))
	guide := event.Guide{Kind: event.SettingsGuide, Name: name, Path: rel, Personal: source.Personal, Broken: source.Err != nil}
	if found, ok := errors.AsType[jsonfile.Fault](source.Err); ok {
		guide.Faults = []event.Fault{{Line: found.Line, Message: found.Message}}
	} else if source.Err != nil {
		guide.Faults = []event.Fault{{Message: source.Err.Error()}}
	} else {
		commands := len(slices.DeleteFunc(slices.Clone(source.Hooks), hooks.Hook.IsRule))
		guide.Description = plural.Count(commands, "hook") + ", " + plural.Count(len(source.Hooks)-commands, "permission rule")
	}
	for _, problem := range source.Problems {
		guide.Faults = append(guide.Faults, event.Fault{Message: problem})
	}
	for _, skipped := range source.Skipped {
		guide.Skipped = append(guide.Skipped, event.Fault{Message: skipped})
	}
	return guide
}

// Suggest completes a word that starts with @ or /, best first.
func (m *Mentions) Suggest(ctx context.Context, word string) ([]event.Mention, error) {
	best, err := m.suggest(ctx, word, symbolWait)
	if len(best) == 0 && err == nil {
		return m.suggest(ctx, word, longSymbolWait)
	}
	return best, err
}

func (m *Mentions) suggest(ctx context.Context, word string, wait time.Duration) ([]event.Mention, error) {
	var named []event.Mention
	var paths []string
	if strings.HasPrefix(word, "/") {
		named = append(m.slashCommands(), m.project.Mcp.Servers().Prompts()...)
	} else {
		files, err := m.list.Paths(ctx)
		if err != nil {
			return nil, err
		}
		named, paths = append(m.mentionable(), m.languages.symbolMentions(ctx, strings.TrimPrefix(word, "@"), wait)...), withFolders(files)
	}
	names := make([]string, len(named), len(named)+len(paths))
	for n, mention := range named {
		if names[n] = mention.Text[1:]; mention.Kind == event.SymbolMention {
			names[n] = mention.Detail
		}
	}
	names = append(names, paths...)
	var best []event.Mention
	for _, n := range fuzzy.New(word[min(len(word), 1):]).Best(names, maxMatches) {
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
	{Kind: event.ActionMention, Text: "/compact", Detail: "Summarise this chat to free up context"},
	{Kind: event.ActionMention, Text: "/review", Detail: "Find bugs in the pending changes, or since a branch that you name"},
	{Kind: event.ActionMention, Text: "/help", Detail: "Show what you can type, and the keyboard shortcuts"},
}

func (m *Mentions) slashCommands() (slashCommands []event.Mention) {
	guides := m.library().SlashCommands()
	for _, guide := range guides {
		if first, _ := rules.Named(guides, guide.Name); first.Path == guide.Path {
			slashCommands = append(slashCommands, event.Mention{Kind: event.MentionKind(guide.Kind), Text: "/" + guide.Name, Detail: guide.Description})
		}
	}
	for _, action := range windowActions {
		if _, taken := rules.Named(guides, action.Text[1:]); !taken {
			slashCommands = append(slashCommands, action)
		}
	}
	return slashCommands
}

// mentionable is all that @ can name but files and folders.
func (m *Mentions) mentionable() (named []event.Mention) {
	if git.Open(m.files.Root()) != nil {
		named = append(named, event.Mention{Kind: event.DiffMention, Text: "@" + brief.DiffName, Detail: "All uncommitted changes"})
	}
	for _, terminal := range m.terminals.List() {
		text := "@" + brief.TerminalName(terminal)
		named = append(named, event.Mention{Kind: event.TerminalMention, Text: text, Detail: brief.DescribeTerminal(terminal)})
	}
	all := m.library().Rules()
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

// AttachSelection stores selected text for a message to carry, under the name of its place.
func (m *Mentions) AttachSelection(cursor event.Cursor) (event.Upload, error) {
	if _, err := m.showable(cursor.Path); err != nil {
		return event.Upload{}, err
	}
	name := fmt.Sprintf("%s:%d", cursor.Path, cursor.StartLine)
	if cursor.EndLine > cursor.StartLine {
		name += fmt.Sprintf("-%d", cursor.EndLine)
	}
	return m.project.Uploads.Upload(name, []byte(cursor.Selection))
}

func (p *parts) library() *rules.Library {
	home, _ := os.UserHomeDir() // with no home there are no rules of the user's
	return rules.Open(p.files, home, p.privateWithin()...)
}

// privateWithin returns Bottega's private folders as they apply to paths in the checkout. A worktree lies inside one, but is not private.
func (p *parts) privateWithin() []string {
	return slices.DeleteFunc(slices.Clone(p.guard.gate.Private), func(dir string) bool {
		return p.name != "" && workspace.WithinAny([]string{dir}, p.files.Root())
	})
}

// showable resolves the path of a file whose text is about to go to a model, and refuses a hidden one.
func (p *parts) showable(path string) (string, error) {
	abs, err := p.files.Resolve(path)
	if err != nil {
		return "", err
	}
	hiding, private := p.files.HidingRules(), p.guard.gate.Private
	if _, inside := p.files.Rel(abs); inside {
		private = p.privateWithin()
	}
	if hiding.Hidden(abs, false) || hiding.Hidden(p.files.Abs(path), false) || workspace.WithinAny(private, abs) {
		return "", fmt.Errorf("%s is hidden from models, %s", filepath.Base(path), ignore.HiddenBecause)
	}
	return abs, nil
}
