package checkout

import (
	"context"

	"bottega/backend/event"
	"bottega/backend/fault"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/sourcecontrol"
	"bottega/backend/internal/sourcecontrol/gitapi"
)

// PullRequests is the service that opens pull requests for the current branch. A base is a remote branch, or "" for the default branch.
type PullRequests struct {
	*parts
	repo *sourcecontrol.Repository
}

// PlanPullRequest says what CreatePullRequest would do. If a pull request is already open, it is linked to chat as if chat had created it.
func (r *PullRequests) PlanPullRequest(ctx context.Context, chat, base string) (gitapi.PullRequestPlan, error) {
	proposal, err := sourcecontrol.Propose(ctx, r.repo, base)
	if err != nil {
		return gitapi.PullRequestPlan{}, err
	}
	plan := proposal.Plan(ctx)
	if plan.Existing != nil {
		r.remember(ctx, proposal, chat, *plan.Existing)
	}
	return plan, nil
}

// DraftPullRequest asks the background model to describe the branch. The call shows in chat's inspector.
func (r *PullRequests) DraftPullRequest(ctx context.Context, chat, base string, current gitapi.PullRequestText) (gitapi.PullRequestText, error) {
	ctx, cancel := context.WithTimeout(ctx, draftTimeout)
	defer cancel()
	proposal, err := sourcecontrol.Propose(ctx, r.repo, base)
	if err != nil {
		return current, err
	}
	return proposal.Draft(ctx, current, func(request sourcecontrol.Wording) (llm.Message, error) {
		return r.project.SideCall(ctx, SideCall{Chat: chat, Purpose: event.PullRequestCall, Request: request}, func(llm.Delta) {})
	})
}

// CreatePullRequest opens one for the pushed branch, through gh or glab.
func (r *PullRequests) CreatePullRequest(ctx context.Context, chat, base string, text gitapi.PullRequestText, draft bool) (gitapi.PullRequest, error) {
	proposal, err := sourcecontrol.Propose(ctx, r.repo, base)
	if err != nil {
		return gitapi.PullRequest{}, err
	}
	created, err := proposal.Create(ctx, text, draft)
	if err == nil {
		r.remember(context.WithoutCancel(ctx), proposal, chat, created)
	}
	return created, err
}

// PullRequestPage returns the forge's own form, filled in.
func (r *PullRequests) PullRequestPage(ctx context.Context, base string, text gitapi.PullRequestText) (gitapi.PullRequestPage, error) {
	proposal, err := sourcecontrol.Propose(ctx, r.repo, base)
	if err != nil {
		return gitapi.PullRequestPage{}, err
	}
	return proposal.Page(text), nil
}

// remember links a pull request to a chat, but not to one that merely happens to be open.
func (r *PullRequests) remember(ctx context.Context, proposal *sourcecontrol.Proposal, chat string, request gitapi.PullRequest) {
	if chat == "" || !proposal.HasWorkOf(ctx, chat) {
		return
	}
	if err := r.project.Store.SetPullRequest(chat, request); err != nil {
		fault.Log("cannot store the chat's pull request: %v", err) // the pull request was still created, which is what the user needs to know
	}
	r.project.Bus.Publish(event.Event{Type: event.ChatsChanged})
}
