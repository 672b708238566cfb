package checkout

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/sourcecontrol"
	"bottega/backend/internal/workspace/git"
)

// Commits is the service that drafts commit messages.
type Commits struct {
	*parts
	repo *sourcecontrol.Repository
}

const draftTimeout = 2 * time.Minute

// DraftCommitMessage asks the background model to describe what is staged. current is the user's text so far.
// The call shows in chat's inspector.
func (c *Commits) DraftCommitMessage(ctx context.Context, chat, current string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, draftTimeout)
	defer cancel()
	return c.repo.Draft(ctx, current, func(request sourcecontrol.Wording) (llm.Message, error) {
		return c.project.SideCall(ctx, SideCall{chat, event.CommitCall, request}, func(llm.Delta) {})
	})
}

const maxCommitPreview = 64 << 10

var (
	commits = regexp.MustCompile(`\bgit(\s+-[cC]\s+\S+|\s+--?[\w-]+(=\S+)?)*\s+commit\b`)
	// stagesFirst finds a command that may commit more than is staged now.
	stagesFirst = regexp.MustCompile(`\bgit\b[^;&|\n]*\s(add|rm|mv)\s|\bcommit\b.*\s(-[a-z]*[aio][a-z]*|--all|--include|--only|--)(\s|$)`)
)

// commitPreview returns the diff for the approval of a command that commits, and otherwise "".
func commitPreview(ctx context.Context, effects tool.Effects) string {
	if effects.Dir == "" || !commits.MatchString(effects.Command) {
		return ""
	}
	repo := git.Open(effects.Dir)
	if repo == nil {
		return ""
	}
	patch, err := repo.StagedPatch(ctx, nil)
	if err == nil && (patch == "" || stagesFirst.MatchString(effects.Command)) {
		if patch, err = git.Open(repo.Top()).Diff(ctx, func(string) bool { return false }); patch != "" {
			patch = "The command chooses what to stage. These are all the uncommitted changes:\n" + withNewFiles(patch, repo.Top())
		}
	}
	if err != nil {
		return "The diff cannot be shown: " + err.Error()
	} else if len(patch) > maxCommitPreview {
		return clip.Head(patch, maxCommitPreview) + "\nThe rest is not shown."
	}
	return patch
}

// withNewFiles adds the text of each small file that a diff only names.
func withNewFiles(patch, top string) string {
	var whole strings.Builder
	for line := range strings.Lines(patch) {
		whole.WriteString(line)
		name, untracked := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Untracked: ")
		if !untracked || whole.Len() > maxCommitPreview {
			continue
		}
		if info, err := os.Lstat(filepath.Join(top, name)); err != nil || !info.Mode().IsRegular() || info.Size() > maxCommitPreview {
			continue
		}
		if data, _ := os.ReadFile(filepath.Join(top, name)); utf8.Valid(data) {
			for added := range strings.Lines(string(data)) {
				whole.WriteString("+" + strings.TrimSuffix(added, "\n") + "\n")
			}
		}
	}
	return whole.String()
}
