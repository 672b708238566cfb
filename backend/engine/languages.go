package engine

import (
	"context"
	"errors"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/guard/sandbox"
	"bottega/backend/internal/lsp"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/tools/lints"
)

type languages struct {
	servers *lsp.Set
	// followers holds an *lsp.Follower for each chat that has edited.
	followers *sync.Map
	// trustedForRun is asked once, so that the edits of a run in an untrusted folder cost nothing.
	trustedForRun func() bool
}

func (w *Workspace) openLanguages() {
	options := lsp.Options{Workspace: w.files, Config: w.languageConfig, Environment: w.childEnvironment, Sandbox: w.guard.sandbox}
	options.ReadingSandbox = sandbox.Reading{Sandbox: w.guard.sandbox}
	options.SyncFiles = func(ctx context.Context) bool { return w.watcher != nil && w.watcher.Sync(ctx) }
	if w.options.Purpose == ForWindow {
		options.OnChange = func(change event.Type) { w.bus.publish(event.Event{Type: change}) }
	}
	servers := lsp.NewSet(options)
	w.languages = languages{servers: servers, followers: new(sync.Map), trustedForRun: sync.OnceValue(w.trustsLanguages)}
	if w.watcher != nil {
		w.watcher.Subscribe(servers.FilesChanged)
	}
	w.onSettingsChanged(servers.Reconfigure)
	w.onClose(servers.Close)
}

// trustsLanguages takes an answer that cannot be read for a no. Languages names the fault.
func (w *Workspace) trustsLanguages() bool {
	trusted, _, _ := w.guard.trust.Languages()
	return trusted || w.options.Trust
}

func (w *Workspace) languageConfig() lsp.Config {
	users, _ := w.home.config.LanguageServers() // faulty settings are reported where they are shown
	return lsp.Config{Definitions: catalog.With(users), Trusted: w.trustsLanguages(), Confine: w.level() != event.ApproveAll}
}

func (h chatHost) lintTools(scope chat.Scope) []tool.Tool {
	source := lints.Source{
		Workspace: h.files, Servers: h.languages.servers, Changed: h.changedFiles, ReadOnly: scope.ReadOnly,
		Heard:      func(results []lsp.Result) { h.follower(scope.Chat).Heard(results) },
		HowToTrust: "The user can pass --trust to bottega run",
	}
	if h.options.Purpose == ForWindow {
		source.HowToTrust = "The user can turn them on in the Problems pane"
	}
	return []tool.Tool{lints.ReadLints(source)}
}

func (w *Workspace) changedFiles(ctx context.Context) (paths []string) {
	pending, _ := w.Pending(ctx) // without them ReadLints checks others, and names what it has checked
	for _, file := range pending.Files {
		paths = append(paths, w.files.Abs(file.Path))
	}
	return paths
}

func (w *Workspace) follower(chat string) *lsp.Follower {
	follower, _ := w.languages.followers.LoadOrStore(chat, w.languages.servers.Follow())
	return follower.(*lsp.Follower)
}

func (h chatHost) withLints(scope chat.Scope, tools []tool.Tool) []tool.Tool {
	follower := func() *lsp.Follower {
		if h.options.Purpose != ForWindow && !h.languages.trustedForRun() {
			return nil
		}
		return h.follower(scope.Chat)
	}
	for n := range tools {
		tools[n] = lints.AfterEdits(tools[n], h.files, follower)
	}
	return tools
}

func (h chatHost) lintReminders(chat string) []string {
	if follower, ok := h.languages.followers.Load(chat); ok {
		if text := lints.Tell(h.files, follower.(*lsp.Follower).News()); text != "" {
			return []string{text}
		}
	}
	return nil
}

func (h chatHost) describeLints() string { return lints.Known(h.files, h.languages.servers.Errors()) }

// Languages describes the language servers, and whether they may run. It starts none.
func (w *Workspace) Languages(ctx context.Context) (event.Languages, error) {
	servers, err := w.languages.servers.Status(ctx)
	trusted, decided, trustFault := w.guard.trust.Languages()
	described := event.Languages{Servers: servers, Trusted: trusted || w.options.Trust, Decided: decided || w.options.Trust}
	_, settingsFault := w.home.config.LanguageServers()
	if fault := errors.Join(trustFault, settingsFault); fault != nil {
		described.Problem = fault.Error()
	}
	return described, err
}

// TrustLanguages stores whether language servers may run in this folder, and starts or stops them.
func (w *Workspace) TrustLanguages(trusted bool) error {
	defer w.languages.servers.Reconfigure()
	return w.guard.trust.DecideLanguages(trusted)
}
