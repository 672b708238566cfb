package engine

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/guard/environ"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/guard/policy"
	"bottega/backend/internal/guard/rules"
	"bottega/backend/internal/guard/sandbox"
	"bottega/backend/internal/guard/trust"
	"bottega/backend/internal/workspace"
)

// guard is all that stands between the model and the machine. The sandbox starts only when it is needed.
type guard struct {
	gate    policy.Gate
	sandbox *sandbox.Sandbox
	rules   rules.Store
	trust   trust.Trust

	mu sync.Mutex
	// warnings are those of this session, of which the user has seen the first few.
	warnings []string
	warned   int
}

// concealKey may fail where /proc is restricted. The sandbox hides our process in any case.
var concealKey = sync.OnceFunc(func() { _ = environ.Conceal("OPENAI_API_KEY") })

func (w *Workspace) newGuard() *guard {
	concealKey()
	g := &guard{rules: rules.In(w.dataDir), trust: trust.Trust{Workspace: w.files, DataDir: w.dataDir}}
	if w.options.Trust {
		g.trust.Grant(context.Background())
	}
	readable, private := []string{w.terminalsDir(), w.mcpDir()}, w.privateDirs()
	g.sandbox = sandbox.New(sandbox.Options{Workspace: w.files, Private: private, Readable: readable, Scripts: g.trust.Scripts})
	g.gate = policy.Gate{
		Workspace: w.files, Readable: readable, Private: private,
		Level: w.level, Rules: g.standingRules, Sandbox: g.checkSandbox,
		Scripts: g.trust.Scripts, UntrustedGit: g.trust.UntrustedGit,
		TerminalAccess: func(id string) event.Access { return w.terminals.Access(id) },
	}
	return g
}

func (w *Workspace) privateDirs() (private []string) {
	for _, dir := range w.home.config.Dirs() {
		resolved, err := w.files.Resolve(dir)
		if _, holdsRoot := workspace.Within(resolved, w.files.Root()); err == nil && !holdsRoot {
			private = append(private, resolved)
		}
	}
	return append(private, w.dataDir)
}

func (w *Workspace) level() event.Approve {
	if w.options.Approve != "" {
		return w.options.Approve
	}
	return w.home.Settings().Approve // read for each call, so that a change applies at once
}

func (g *guard) standingRules() []event.Rule {
	list, err := g.rules.List()
	if err != nil {
		g.warn("Your approval rules do not apply: " + err.Error())
	}
	return list
}

func (g *guard) checkSandbox() error {
	err := g.sandbox.Check()
	if err != nil {
		g.warn("There is no sandbox, so commands need approval: " + err.Error())
	}
	return err
}

func (g *guard) warn(warnings ...string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, warning := range warnings {
		if !slices.Contains(g.warnings, warning) {
			g.warnings = append(g.warnings, warning)
		}
	}
}

func (h chatHost) Warnings() []string {
	g := h.guard
	g.warn(h.files.HidingRules().Problems()...)
	g.mu.Lock()
	defer g.mu.Unlock()
	fresh := slices.Clone(g.warnings[g.warned:])
	g.warned = len(g.warnings)
	return fresh
}

func (h chatHost) Judge(ctx context.Context, rights policy.Rights, effects tool.Effects) policy.Verdict {
	gate := h.guard.gate
	gate.Rights = rights
	verdict := gate.Judge(ctx, effects)
	if verdict.Question != nil && h.options.Purpose == ForWindow {
		verdict.Question.Diff = commitPreview(ctx, effects)
	}
	return verdict
}

func (h chatHost) Allow(rule event.Rule) error { return h.ReplaceRule(nil, &rule) }

func (h chatHost) RunHooks(ctx context.Context, chat string, steps ...hooks.Step) hooks.Outcome {
	runnable, withheld, problems := h.guard.trust.Hooks()
	if h.guard.warn(problems...); withheld > 0 {
		how := "Pass --trust to run them."
		if h.options.Trust {
			how = "They have changed since this run began."
		} else if h.options.Purpose == ForWindow {
			how = "See them in Settings, under Approvals."
		}
		h.guard.warn(fmt.Sprintf("Hooks that this folder defines are off until you trust them (%d). %s", withheld, how))
	}
	runner := hooks.Runner{Hooks: runnable, Root: h.files.Root(), Chat: chat, Environment: h.terminals.Environment}
	if !runner.Due(steps...) {
		return hooks.Outcome{}
	}
	runner.Model = h.home.Settings().Model
	if slices.ContainsFunc(steps, hooks.Step.FollowsWork) {
		defer h.trackHooks(ctx, &runner)()
	}
	return runner.Run(ctx, steps...)
}

// Answer allows or denies the call that an item is waiting on.
func (w *Workspace) Answer(chat string, item int, allow bool, reason string) error {
	return w.chats.Answer(chat, item, allow, reason)
}

// AllowAlways allows the call that an item is waiting on, and stores the rule that its question offers.
func (w *Workspace) AllowAlways(chat string, item int) error { return w.chats.AllowAlways(chat, item) }

// Rules lists the user's standing approvals.
func (w *Workspace) Rules() ([]event.Rule, error) { return w.guard.rules.List() }

// ReplaceRule takes one rule out and puts another in its place. Either may be nil.
func (w *Workspace) ReplaceRule(old, fresh *event.Rule) error {
	return w.guard.rules.Replace(old, fresh)
}

// Sandbox says whether commands can be confined. The first call tries it out.
func (w *Workspace) Sandbox() event.Sandbox {
	if err := w.guard.sandbox.Check(); err != nil {
		return event.Sandbox{Problem: err.Error()}
	}
	return event.Sandbox{}
}

// Trust says what the workspace's own files would start, and whether they may.
func (w *Workspace) Trust(ctx context.Context) event.Trust { return w.guard.trust.Describe(ctx) }

// SetTrust stores the user's answer on the definitions that Trust gave with this fingerprint.
func (w *Workspace) SetTrust(ctx context.Context, fingerprint string, trusted bool) error {
	defer w.mcp.Reload()
	return w.guard.trust.Decide(ctx, fingerprint, trusted)
}
