package checkout

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/acp"
	"bottega/backend/internal/agent/brief"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/editor"
	"bottega/backend/internal/guard/claudetools"
	"bottega/backend/internal/guard/readonly"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/terminal"
	"bottega/backend/internal/uploads"
)

// host is the checkout as its chats see it.
type host struct {
	*parts
	index        *Index
	documents    *editor.Documents
	languages    *Languages
	web          webAccess
	agents       *acp.Pool
	presence     *Presence
	skillsOpened sync.Once
	// typed holds, by terminal, the typedCommand that is still running there.
	typed sync.Map
	// working holds, by chat, its workingSet.
	working sync.Map
}

func terminalsDir(dataDir string) string { return filepath.Join(dataDir, "terminals") }

func (h *host) newTerminals() *terminal.Set {
	options := terminal.Options{
		Dir: terminalsDir(h.dataDir), Root: h.files.Root(), Secrets: h.project.Keys.List, Sandbox: h.guard.Sandbox,
		ReadEnvironment: func(env []string) []string { return readonly.Environment(env, h.files.Root()) },
		OnChange:        h.terminalChanged, OnClose: h.terminalClosed, OnForget: h.forgetChat, OnWarning: func(text string) { h.guard.Warn(text) },
	}
	if h.name == "" {
		h.project.mainTerminals = terminal.NewSet(options)
		return h.project.mainTerminals
	}
	if h.project.Bus.Attended() { // a command-line run must get the profile's warnings in its own chat
		options.Beside = h.project.mainTerminals
	}
	return terminal.NewSet(options)
}

// Brief comes before a turn's first request, and so before the gate has judged any call.
func (h *host) Brief() brief.Source {
	library := h.library()
	h.skillsOpened.Do(func() {
		h.guard.gate.Readable = slices.Concat(h.guard.gate.Readable, library.Readable())
	})
	canSearch := func() bool {
		_, err := h.project.Home.SearchService()
		return err == nil
	}
	return brief.Source{
		Workspace: h.files, Library: library, Terminals: h.terminals, TerminalsDir: terminalsDir(h.dataDir), CanSearch: canSearch,
		Upload:  func(upload event.Upload) ([]byte, error) { return uploads.Read(h.project.Uploads, upload) },
		Picture: uploads.FitPicture, Warn: h.guard.Warn, Lints: h.languages.describeLints,
		HasLanguageServer: h.languages.servers.Available, Declaration: h.languages.servers.Declaration,
		Mcp: mcpBriefer{h.project.Mcp.Servers(), sync.OnceFunc(h.project.Mcp.Servers().Reload), h.guard.Warn},
	}
}

func (h *host) Reminders(chat string) []string {
	if !h.project.Bus.Attended() { // the window has its status bar
		h.guard.Warn(h.project.Mcp.Servers().Failures()...)
	}
	// Notices that cannot be read now stay untaken, and go with a later request.
	decisions, _ := h.review.TakeNotices(chat)
	return slices.Concat(decisions, h.othersChanges(chat), h.terminals.Session(chat).TakeNotices(), h.languages.lintReminders(chat), h.project.Mcp.Reminders(chat))
}

func (h *host) TakeShellIsNew(chat string) bool { return h.terminals.Session(chat).TakeIsNew() }

func (h *host) Checkpoint(chat string) (int64, error) {
	h.presence.enter(chat)
	return h.review.Checkpoint(chat)
}

func (h *host) TurnEnded(chat string) {
	h.review.EndTurn(chat)
	h.presence.leave(chat)
}

func (h *host) Kinds() (kinds []chat.Kind) {
	for _, agent := range h.library().Agents() {
		kinds = append(kinds, chat.Kind{
			Name: agent.Name, Description: agent.Description, Prompt: agent.Prompt, Model: agent.Model, ReadOnly: agent.ReadOnly,
			Limits: claudetools.Limits{Root: h.files.Root(), Allowed: agent.Allowed, Denied: agent.Denied}, Rounds: agent.Rounds,
		})
	}
	return kinds
}

func (h *host) Polls(effects tool.Effects) bool {
	folder := terminalsDir(h.dataDir)
	waits := strings.HasPrefix(strings.TrimSpace(effects.Command), "sleep ")
	if !waits && !strings.Contains(effects.Command, folder) && !slices.ContainsFunc(effects.Reads, func(path string) bool { return strings.HasPrefix(path, folder) }) {
		return false
	}
	return slices.ContainsFunc(h.terminals.Busy(), func(busy event.Terminal) bool {
		file := filepath.Join(folder, busy.ID+".txt")
		return waits || strings.Contains(effects.Command, file) || slices.Contains(effects.Reads, file) || slices.Contains(effects.Reads, folder)
	})
}

// forgetChat frees the memory held for a chat that has been idle for a long time. If the chat continues, it behaves as after a restart.
func (h *host) forgetChat(chat string) {
	h.languages.followers.Delete(chat)
	h.working.Delete(chat)
	h.project.Mcp.Forget(chat)
}

// rulesFor returns the rules that apply to an inline edit of a file.
func (h *host) rulesFor(path string) ([]string, error) {
	abs, err := h.showable(path)
	if err != nil {
		return nil, err
	}
	return new(brief.ContextUpdate).Unsent(h.Brief().Touched([]string{abs})...), nil
}

func (p *parts) askInline(ctx context.Context, chat string, request func(llm.Profile) (llm.Request, error), onDelta func(llm.Delta)) (llm.Message, error) {
	return p.project.SideCall(ctx, SideCall{chat, event.InlineCall, request}, onDelta)
}
