// Package trust finds the programs that a workspace's files define, and stores the user's decision on them.
// A decision applies to each definition, and the script that it names, as they were at the time.
package trust

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/config"
	"bottega/backend/internal/config/jsonfile"
	"bottega/backend/internal/guard/hooks"
	"bottega/backend/internal/workspace"
	"bottega/backend/internal/workspace/git"
)

// Trust is what the user has agreed to in one workspace. It reads the files again for each question.
type Trust struct {
	Workspace *workspace.Workspace
	// DataDir is the workspace's data folder.
	DataDir string
	// Settings, if set, define MCP servers too.
	Settings *config.Home
	granted  []string
}

// Grant trusts the definitions as they are now, and stores nothing.
func (t *Trust) Grant(ctx context.Context) {
	_, t.granted, _ = t.all(ctx)
	for _, definition := range t.agentDefinitions() {
		t.granted = append(t.granted, definition.digest())
	}
}

// answers holds the digests of definitions.
type answers struct {
	Trusted  []string  `json:"trusted"`
	Declined []string  `json:"declined"`
	Outlines []outline `json:"outlines"`
	// Hosts is set once a hosted agent has been wanted in a folder whose files it might load.
	Hosts bool `json:"hosts"`
	// Worktrees are keyed by their roots.
	Worktrees map[string]worktreeAnswers `json:"worktrees,omitempty"`
}

var errJustChanged = errors.New("the folder's definitions have just changed; review them again")

func (t Trust) file() jsonfile.File { return jsonfile.File(filepath.Join(t.DataDir, "trust.json")) }

// Check says why the stored answers cannot be read, if so.
func (t Trust) Check() error { return t.file().Read(new(answers)) }

func (t Trust) trusts(definition definition) bool {
	var given answers
	sum := definition.digest()
	return slices.Contains(t.granted, sum) || t.file().Read(&given) == nil &&
		(slices.Contains(given.Trusted, sum) || slices.Contains(given.Worktrees[t.Workspace.Root()].Trusted, sum))
}

func (t Trust) all(ctx context.Context) (all []definition, digests, problems []string) {
	_, all, problems = t.hookDefinitions()
	servers, serverProblems := t.serverDefinitions()
	_, setup, setupProblems := t.setupDefinitions()
	all = slices.Concat(all, servers, setup, t.gitDefinitions(ctx))
	if t.asksAboutAgents() {
		all = append(all, t.agentDefinitions()...)
	}
	for _, definition := range all {
		digests = append(digests, definition.digest())
	}
	return all, digests, slices.Concat(problems, serverProblems, setupProblems)
}

// Describe says what would run, and whether it may.
func (t Trust) Describe(ctx context.Context) event.Trust {
	described, _ := t.describe(ctx)
	return described
}

func (t Trust) describe(ctx context.Context) (event.Trust, []string) {
	all, digests, problems := t.all(ctx)
	described := event.Trust{Fingerprint: digest(digests...), Trusted: true, Decided: true, Problems: problems}
	var given answers
	if err := t.file().Read(&given); err != nil {
		described.Problems = append(described.Problems, err.Error())
	}
	for n, definition := range all {
		described.Programs = append(described.Programs, definition.Program)
		if !slices.Contains(t.granted, digests[n]) && !slices.Contains(given.Trusted, digests[n]) {
			declined := slices.Contains(given.Declined, digests[n])
			described.Trusted, described.Decided = false, described.Decided && declined
			if !declined && len(given.Trusted)+len(given.Declined) > 0 {
				described.Changes = append(described.Changes, t.outline(definition).since(given.Outlines))
			}
		}
	}
	described.Changed = len(described.Changes) > 0
	return described, digests
}

// Decide stores the decision on the definitions that have this fingerprint.
func (t Trust) Decide(ctx context.Context, fingerprint string, trusted bool) error {
	all, digests, _ := t.all(ctx)
	if digest(digests...) != fingerprint {
		return errJustChanged
	}
	var outlines []outline
	for _, definition := range all {
		outlines = append(outlines, t.outline(definition))
	}
	return t.file().Renew(new(answers), func() map[string]any {
		if trusted {
			return map[string]any{"trusted": digests, "declined": nil, "outlines": outlines}
		}
		return map[string]any{"trusted": nil, "declined": digests, "outlines": outlines, "worktrees": nil}
	})
}

// Hooks returns the user's own hooks and then the workspace's trusted ones. withheld counts the others.
func (t Trust) Hooks() (runnable []hooks.Hook, withheld int, problems []string) {
	runnable, definitions, problems := t.hookDefinitions()
	for _, definition := range definitions {
		if t.trusts(definition) {
			runnable = append(runnable, definition.hook)
		} else {
			withheld++
		}
	}
	return runnable, withheld, problems
}

// Scripts are the workspace's files that its hooks and MCP servers run. They need not exist.
func (t Trust) Scripts() (scripts []string) {
	_, definitions, _ := t.hookDefinitions()
	servers, _ := t.serverDefinitions()
	for _, definition := range append(definitions, servers...) {
		scripts = append(scripts, definition.scripts...)
	}
	return scripts
}

// UntrustedGit reports whether a plain git status or diff could start a program that is not trusted.
func (t Trust) UntrustedGit(ctx context.Context) bool {
	return slices.ContainsFunc(t.gitDefinitions(ctx), func(d definition) bool { return d.startsImplicitly && !t.trusts(d) })
}

// UntrustedTransfer names a setting whose program a fetch, a pull or a push could start and that is not trusted, or returns "".
func (t Trust) UntrustedTransfer(ctx context.Context) string {
	for _, d := range t.gitDefinitions(ctx) {
		if (git.Program{Key: d.Name}).StartsOnTransfer() && !t.trusts(d) {
			return d.Name
		}
	}
	return ""
}
