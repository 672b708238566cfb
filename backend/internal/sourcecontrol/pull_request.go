package sourcecontrol

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/sourcecontrol/forge"
	"bottega/backend/internal/sourcecontrol/gitapi"
	"bottega/backend/internal/workspace/git"
)

//go:embed pull_request.md
var pullRequestPrompt string

const (
	maxDescribedCommits = 50
	// maxMaterial bounds the commits' messages, and the template.
	maxMaterial = 6000
)

// Proposal is the current branch's commits, to be merged into a branch of a remote.
type Proposal struct {
	s          session
	programs   forge.Programs
	proposal   forge.Proposal
	base, fork string
	// commits are the latest ones, oldest first.
	commits []gitapi.GitCommit
}

// Propose looks at the current branch against base, a remote branch such as origin/main, or with "" the default one.
// It contacts no remote.
func Propose(ctx context.Context, r *Repository, base string) (*Proposal, error) {
	s, err := r.open(ctx)
	if err != nil {
		return nil, err
	}
	t, err := s.tracking(ctx, "")
	if err = cmp.Or(plainError(err), t.check(), os.MkdirAll(s.Dir, 0o700)); err != nil {
		return nil, err
	} else if t.Remote == "" {
		return nil, errors.New("this repository has several remotes; publish the branch to one of them first")
	}
	p := &Proposal{s: s, programs: forge.Programs{Env: s.env, Dir: s.Dir}}
	if p.base, p.fork, err = s.forkFrom(ctx, base); err != nil {
		return nil, err
	}
	at := slices.IndexFunc(t.Remotes, func(remote string) bool { return strings.HasPrefix(p.base, remote+"/") })
	switch {
	case at < 0:
		return nil, fmt.Errorf("%s is not a remote branch; fetch, or choose another base", p.base)
	case p.base == t.target():
		return nil, fmt.Errorf("you are on %s, which is the base branch; create a branch for these changes first", t.Branch)
	}
	p.proposal = forge.Proposal{Branch: t.RemoteBranch, Base: strings.TrimPrefix(p.base, t.Remotes[at]+"/")}
	if p.proposal.From, err = p.programs.Locate(ctx, s.repo.RemoteURL(t.Remote)); err != nil {
		return nil, err
	} else if p.proposal.Into, err = p.programs.Locate(ctx, s.repo.RemoteURL(t.Remotes[at])); err != nil {
		return nil, err
	} else if p.proposal.From.Host != p.proposal.Into.Host {
		return nil, fmt.Errorf("%s and %s are on different hosts; choose another base", t.target(), p.base)
	}
	if p.commits, err = s.repo.LogOf(ctx, p.fork+"..HEAD", maxDescribedCommits); err == nil && len(p.commits) == 0 {
		return nil, fmt.Errorf("%s has no commits ahead of %s; commit your changes first", t.Branch, p.base)
	}
	slices.Reverse(p.commits)
	return p, err
}

// Plan asks the forge how the pull request can be created, and whether it exists already.
func (p *Proposal) Plan(ctx context.Context) gitapi.PullRequestPlan {
	plan := gitapi.PullRequestPlan{
		Branch: p.s.repo.QuickBranch(), Base: p.base, Repository: p.proposal.Into.String(), Commits: p.s.repo.CountSince(p.fork, "HEAD"), Text: textOf(p.commits[0].Message),
	}
	if len(p.commits) > 1 {
		var list []string
		for _, commit := range p.commits {
			list = append(list, "- "+textOf(commit.Message).Title)
		}
		plan.Text.Body = strings.Join(list, "\n")
	}
	client, err := p.programs.Client(ctx, p.proposal.Into.Host)
	if err == nil {
		plan.Existing, err = client.Find(ctx, p.proposal)
	}
	if err != nil {
		plan.Reason, _, _ = strings.Cut(err.Error(), "\n")
	} else {
		plan.Tool = client.Name
	}
	return plan
}

func textOf(message string) gitapi.PullRequestText {
	title, body, _ := strings.Cut(message, "\n")
	return gitapi.PullRequestText{Title: strings.TrimSpace(title), Body: strings.TrimSpace(body)}
}

// Page is the forge's own form, for when no program can create the pull request.
func (p *Proposal) Page(text gitapi.PullRequestText) gitapi.PullRequestPage {
	return p.proposal.Page(text)
}

// Create opens the pull request. The branch must have been pushed.
func (p *Proposal) Create(ctx context.Context, text gitapi.PullRequestText, draft bool) (gitapi.PullRequest, error) {
	if text.Title = strings.TrimSpace(text.Title); text.Title == "" {
		return gitapi.PullRequest{}, errors.New("write a title first")
	}
	client, err := p.programs.Client(ctx, p.proposal.Into.Host)
	if err != nil {
		return gitapi.PullRequest{}, fmt.Errorf("the pull request was not created: %w", err)
	}
	return client.Create(ctx, p.proposal, text, draft)
}

// HasWorkOf reports whether the commits change a file that a chat has edited.
func (p *Proposal) HasWorkOf(ctx context.Context, chat string) bool {
	edited, _ := p.s.Review.Edited(ctx, chat) // it then gets no badge
	deltas, _ := p.s.repo.Between(ctx, p.fork, "HEAD")
	changed := map[string]bool{}
	for _, delta := range deltas {
		changed[p.s.abs(delta.Path)] = true
	}
	return slices.ContainsFunc(edited, func(path string) bool { return changed[p.s.Workspace.Abs(path)] })
}

// Draft asks a model for a title and a description. current is the user's text so far.
func (p *Proposal) Draft(ctx context.Context, current gitapi.PullRequestText, ask func(Wording) (llm.Message, error)) (gitapi.PullRequestText, error) {
	deltas, err := p.s.repo.Between(ctx, p.fork, "HEAD")
	if err != nil {
		return current, err
	}
	files, paths := p.s.visible(deltas)
	var patch string
	if len(paths) > 0 {
		if patch, err = p.s.repo.PatchSince(ctx, p.fork, paths); err != nil {
			return current, err
		}
	}
	var messages []string
	for _, commit := range p.commits {
		messages = append(messages, clip.Head(commit.Message, maxMaterial/len(p.commits)))
	}
	material := tagged("commits", strings.Join(messages, "\n\n")) + tagged("template", p.template()) +
		tagged("current_text", current.Title+"\n\n"+current.Body) + tagged("files", files)
	reply, err := ask(wording(pullRequestPrompt, material, "changes", splitPatch(patch)))
	if err != nil {
		return current, err
	}
	text := textOf(unfenced(reply.Text))
	if text.Title = strings.TrimPrefix(text.Title, "# "); text.Title == "" {
		return current, errors.New("the model returned no title; try again, or write one")
	}
	return text, nil
}

func (p *Proposal) template() string {
	for _, dir := range []string{".github", ".", "docs", ".gitlab/merge_request_templates"} {
		entries, _ := os.ReadDir(p.s.abs(dir)) // most repositories lack it
		for _, entry := range entries {
			name := "pull_request_template.md"
			if strings.HasPrefix(dir, ".gitlab") {
				name = "default.md"
			}
			path := filepath.Join(dir, entry.Name())
			if _, shown := p.s.visible([]git.Delta{{Path: path}}); strings.EqualFold(entry.Name(), name) && entry.Type().IsRegular() && len(shown) > 0 {
				file, _ := p.s.readFile(p.s.abs(path), maxCompared) // the template is optional
				return clip.Head(strings.ToValidUTF8(string(file.Data), ""), maxMaterial)
			}
		}
	}
	return ""
}
