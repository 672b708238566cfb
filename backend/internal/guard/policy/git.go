package policy

import (
	"context"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/guard/readonly"
	"bottega/backend/internal/guard/rules"
	"bottega/backend/internal/workspace"
)

// judgeGit decides on a command that only stages, commits or creates a branch, and reports false for
// any other. Such a command gets what it needs, whether the model has asked for more or for less.
func (c command) judgeGit(ctx context.Context) (Verdict, bool) {
	if !c.UsesGit || c.Exactly {
		return Verdict{}, false
	}
	root := c.Workspace.Root()
	report, writes := readonly.InspectGit(c.Command, c.Dir, root, c.scope())
	if !writes {
		return Verdict{}, false
	}
	obstacle := report.Confirm(ctx)
	if _, found := workspace.OwnGitDirs(root); !found {
		obstacle = "The folder's `.git` points to a repository that may belong to another folder"
	}
	if slices.ContainsFunc(c.Inherited, func(export string) bool { return strings.HasPrefix(export, "GIT_") }) {
		obstacle = "An earlier command has set a variable for git"
	}
	if obstacle != "" {
		return c.withMoreAccess(event.FullAccess, "This command needs to run outside the sandbox", obstacle), true
	}
	standing := matching(c.Rules(), func(rule event.Rule) bool { return rule.Kind == event.CommandRule })
	if slices.Contains(c.Rules(), rules.Git) || !c.Opaque && len(uncovered(standing, c.Others)) == 0 {
		return Verdict{Access: event.GitAccess}, true
	}
	question := c.question("This command writes to the git repository", "It runs in the sandbox, and cannot change git's config or hooks")
	question.Offer(rules.Git)
	return Verdict{Access: event.GitAccess, Question: question}, true
}
