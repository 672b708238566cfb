package checkout

import (
	"context"
	"errors"
	"sync"

	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/guard/sandbox"
	"bottega/backend/internal/lsp"
	"bottega/backend/internal/lsp/lspapi"
	"bottega/backend/internal/review/reviewapi"
	"bottega/backend/internal/tools/lints"
)

// Languages is the service for the language servers.
type Languages struct {
	*parts
	servers *lsp.Set
	// followers holds an *lsp.Follower for each chat that has edited.
	followers sync.Map
	// trustedAtFirst is evaluated once, so that edits in an untrusted folder cost nothing in a command-line run.
	trustedAtFirst func() bool
}

func newLanguages(p *parts) *Languages {
	servers := lsp.NewSet(lsp.Options{
		Workspace: p.files, Config: p.guard.LanguageConfig, Environment: p.childEnvironment,
		Sandbox: p.guard.Sandbox, ReadingSandbox: sandbox.Reading{Sandbox: p.guard.Sandbox},
		SyncFiles: func(ctx context.Context) bool { return p.watcher != nil && p.watcher.Sync(ctx) },
		OnChange:  p.notify, Unwatched: func() bool { return !p.project.Bus.Attended() },
	})
	if p.watcher != nil {
		p.watcher.Subscribe(servers.FilesChanged)
	}
	return &Languages{parts: p, servers: servers, trustedAtFirst: sync.OnceValue(p.guard.trustsLanguages)}
}

// LanguageServers returns the servers without starting any.
func (c *Checkout) LanguageServers() *lsp.Set { return c.Languages.servers }

// Languages describes the language servers, and whether they may run. It starts none.
func (l *Languages) Languages(ctx context.Context) (lspapi.Languages, error) {
	servers, err := l.servers.Status(ctx)
	trusted, decided, trustErr := l.guard.Trust.Languages()
	described := lspapi.Languages{Servers: servers, Trusted: trusted || l.project.Trust, Decided: decided || l.project.Trust}
	_, settingsErr := l.project.Home.Config.LanguageServers()
	if problem := errors.Join(trustErr, settingsErr); problem != nil {
		described.Problem = problem.Error()
	}
	return described, err
}

// TrustLanguages stores whether language servers may run in this folder, and starts or stops them.
func (l *Languages) TrustLanguages(trusted bool) error {
	defer l.servers.Reconfigure()
	return l.guard.Trust.DecideLanguages(trusted)
}

func (l *Languages) follower(chat string) *lsp.Follower {
	follower, _ := l.followers.LoadOrStore(chat, l.servers.Follow())
	return follower.(*lsp.Follower)
}

func (l *Languages) readLints(scope chat.Scope) tool.Tool {
	source := lints.Source{
		Workspace: l.files, Servers: l.servers, Changed: l.changedFiles, ReadOnly: scope.ReadOnly,
		MarkReported: func(results []lsp.Result) { l.follower(scope.Chat).MarkReported(results) },
		HowToTrust:   "The user can pass --trust to bottega run",
	}
	if l.project.Bus.Attended() {
		source.HowToTrust = "The user can turn them on in the Problems pane"
	}
	return lints.ReadLints(source)
}

func (l *Languages) changedFiles(ctx context.Context) (paths []string) {
	pending, _ := l.review.Pending(ctx, reviewapi.Scope{}) // without them ReadLints checks others, and names what it has checked
	for _, file := range pending.Files {
		paths = append(paths, l.files.Abs(file.Path))
	}
	return paths
}

func (l *Languages) withLints(scope chat.Scope, tools []tool.Tool) []tool.Tool {
	follower := func() *lsp.Follower {
		if !l.project.Bus.Attended() && !l.trustedAtFirst() {
			return nil
		}
		return l.follower(scope.Chat)
	}
	for n := range tools {
		tools[n] = lints.AfterEdits(tools[n], l.files, follower)
	}
	return tools
}

func (l *Languages) lintReminders(chat string) []string {
	if follower, ok := l.followers.Load(chat); ok {
		if text := lints.DescribeNew(l.files, follower.(*lsp.Follower).NewErrors()); text != "" {
			return []string{text}
		}
	}
	return nil
}

func (l *Languages) describeLints() string { return lints.Known(l.files, l.servers.Errors()) }
