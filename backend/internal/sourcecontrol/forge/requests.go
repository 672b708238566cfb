package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"bottega/backend/internal/sourcecontrol/gitapi"
)

// answer is a pull request as GitHub or GitLab describes it.
type answer struct {
	Number  int    `json:"number"`
	HTMLURL string `json:"html_url"`
	IID     int    `json:"iid"`
	WebURL  string `json:"web_url"`
	Source  int64  `json:"source_project_id"`
}

func (a answer) request() gitapi.PullRequest {
	return gitapi.PullRequest{Number: cmp.Or(a.Number, a.IID), URL: cmp.Or(a.HTMLURL, a.WebURL)}
}

func project(r Repository) string { return "projects/" + url.PathEscape(r.Path) }

func (c Client) projectID(ctx context.Context, r Repository) (int64, error) {
	var found struct{ ID int64 }
	err := c.call(ctx, project(r), nil, &found)
	return found.ID, err
}

// Find returns the open pull request for a proposal, or nil.
func (c Client) Find(ctx context.Context, p Proposal) (_ *gitapi.PullRequest, err error) {
	path := "repos/" + p.Into.Path + "/pulls?" + url.Values{"state": {"open"}, "head": {p.From.owner() + ":" + p.Branch}, "base": {p.Base}}.Encode()
	var source int64 // GitLab also lists other forks' branches of the same name
	if c.Name == "glab" {
		path = project(p.Into) + "/merge_requests?" + url.Values{"state": {"opened"}, "source_branch": {p.Branch}, "target_branch": {p.Base}}.Encode()
		source, err = c.projectID(ctx, p.From)
	}
	var open []answer
	if err == nil {
		err = c.call(ctx, path, nil, &open)
	}
	if err != nil {
		return nil, fmt.Errorf("the %s program cannot list the pull requests of %s\n%w", c.Name, p.Into, err)
	}
	for _, found := range open {
		if found.Source == source {
			return new(found.request()), nil
		}
	}
	return nil, nil
}

// Create opens a pull request. The branch must have been pushed.
func (c Client) Create(ctx context.Context, p Proposal, text gitapi.PullRequestText, draft bool) (_ gitapi.PullRequest, err error) {
	path, body := "repos/"+p.Into.Path+"/pulls", map[string]any{"title": text.Title, "body": text.Body, "head": p.head(), "base": p.Base, "draft": draft}
	if c.Name == "glab" {
		if draft {
			text.Title = "Draft: " + text.Title
		}
		path, body = project(p.From)+"/merge_requests", map[string]any{"title": text.Title, "description": text.Body, "source_branch": p.Branch, "target_branch": p.Base}
		if p.isFromFork() {
			body["target_project_id"], err = c.projectID(ctx, p.Into)
		}
	}
	var created answer
	if err == nil {
		err = c.call(ctx, path, body, &created)
	}
	if err != nil {
		return gitapi.PullRequest{}, fmt.Errorf("the pull request was not created on %s\n%w", p.Into, err)
	}
	return created.request(), nil
}
