package checkout

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/guard/environ"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/guard/policy"
	"bottega/backend/internal/guard/rules"
	"bottega/backend/internal/guard/sandbox"
	"bottega/backend/internal/guard/trust"
	"bottega/backend/internal/home"
	"bottega/backend/internal/lsp"
	"bottega/backend/internal/lsp/catalog"
	"bottega/backend/internal/workspace"
)

// Guard combines the gate, sandbox, hooks and trust, which limit what the model can do. The sandbox starts only when it is needed.
type Guard struct {
	Sandbox *sandbox.Sandbox
	Rules   rules.Store
	Trust   trust.Trust
	project *Project
	gate    policy.Gate

	mu sync.Mutex
	// warnings are those of this session, of which the user has seen the first few.
	warnings []string
	warned   int
}

// concealKey may fail where /proc is restricted. The sandbox hides our process in any case.
var concealKey = sync.OnceFunc(func() { _ = environ.Conceal("OPENAI_API_KEY") })

// NewGuard guards the working tree whose data is in dataDir. Rules and trust are the project's.
func NewGuard(project *Project, files *workspace.Workspace, dataDir string) *Guard {
	concealKey()
	g := &Guard{project: project, Rules: rules.In(project.DataDir), Trust: trust.Trust{Workspace: files, DataDir: project.DataDir, Settings: project.Home.Config}}
	if project.Trust {
		g.Trust.Grant(context.Background())
	}
	readable := []string{terminalsDir(dataDir), project.McpDir()}
	private := append(privateDirs(project.Home, files), slices.Compact([]string{project.DataDir, dataDir})...)
	g.Sandbox = sandbox.New(sandbox.Options{Workspace: files, Private: private, Readable: readable, CacheDir: filepath.Join(dataDir, "sandbox"), Scripts: g.Trust.Scripts})
	g.gate = policy.Gate{
		Workspace: files, Readable: append(slices.Clip(readable), pagesDir(dataDir)), Private: private,
		Level: g.level, Rules: g.standingRules, Sandbox: g.checkSandbox,
		Scripts: g.Trust.Scripts, UntrustedGit: g.Trust.UntrustedGit,
	}
	return g
}

// WorktreesFolder is the folder in Bottega's data that holds the worktrees of all projects.
const WorktreesFolder = "worktrees"

func privateDirs(h *home.Home, files *workspace.Workspace) (private []string) {
	for _, dir := range h.Config.Dirs() {
		resolved, err := files.Resolve(dir)
		below, holdsRoot := workspace.Within(resolved, files.Root())
		if err == nil && (!holdsRoot || strings.HasPrefix(below, WorktreesFolder+"/")) {
			private = append(private, resolved)
		}
	}
	return private
}

func (g *Guard) level() setting.Approve {
	if g.project.Approve != "" {
		return g.project.Approve
	}
	return g.project.Home.Config.Settings().Approve // read for each call, so that a change applies at once
}

// trustsLanguages treats an unreadable trust decision as untrusted. Languages reports the error.
func (g *Guard) trustsLanguages() bool {
	trusted, _, _ := g.Trust.Languages()
	return trusted || g.project.Trust
}

// LanguageConfig says which language servers may run, and how.
func (g *Guard) LanguageConfig() lsp.Config {
	users, _ := g.project.Home.Config.LanguageServers() // invalid settings are reported where they are shown
	return lsp.Config{Definitions: catalog.With(users), Trusted: g.trustsLanguages(), Confine: g.level() != setting.ApproveAll}
}

func (g *Guard) standingRules() []event.Rule {
	list, err := g.Rules.List()
	if err != nil {
		g.Warn("Your approval rules do not apply: " + err.Error())
	}
	return list
}

func (g *Guard) checkSandbox() error {
	err := g.Sandbox.Check()
	if err != nil {
		g.Warn("There is no sandbox, so commands need approval: " + err.Error())
	}
	return err
}

// Warn tells the user, once, about a protection that is not active.
func (g *Guard) Warn(warnings ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, warning := range warnings {
		if !slices.Contains(g.warnings, warning) {
			g.warnings = append(g.warnings, warning)
		}
	}
}

func (h *host) Warnings() []string {
	g := h.guard
	g.Warn(h.files.HidingRules().Problems()...)
	g.mu.Lock()
	defer g.mu.Unlock()
	fresh := slices.Clone(g.warnings[g.warned:])
	g.warned = len(g.warnings)
	return fresh
}

func (h *host) Judge(ctx context.Context, rights policy.Rights, effects tool.Effects) policy.Verdict {
	gate := h.guard.gate
	gate.Rights = rights
	verdict := gate.Judge(ctx, effects)
	if verdict.Question != nil && h.project.Bus.Attended() {
		verdict.Question.Diff = commitPreview(ctx, effects)
	}
	return verdict
}

func (h *host) Allow(rule event.Rule) error { return h.guard.Rules.Replace(nil, &rule) }

func (h *host) RunHooks(ctx context.Context, session hooks.Session, steps ...hooks.Step) hooks.Outcome {
	runnable, withheld, problems := h.guard.Trust.Hooks()
	if h.guard.Warn(problems...); withheld > 0 {
		how := "Pass --trust to run them."
		if h.project.Trust {
			how = "They have changed since this run started."
		} else if h.project.Bus.Attended() {
			how = "Review them in Settings, under Approvals."
		}
		h.guard.Warn(fmt.Sprintf("This folder's hooks are disabled until you trust them (%d). %s", withheld, how))
	}
	runner := hooks.Runner{Hooks: runnable, Root: h.files.Root(), Session: session, Environment: h.terminals.Environment}
	if !runner.Due(steps...) {
		return hooks.Outcome{}
	}
	runner.Model = h.project.Home.Config.Settings().Model
	if slices.ContainsFunc(steps, hooks.Step.FollowsWork) {
		defer h.trackHooks(ctx, &runner)()
	}
	return runner.Run(ctx, steps...)
}
