package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/config"
	"bottega/backend/internal/guard/policy"
	"bottega/backend/internal/home"
	"bottega/backend/internal/terminal"
	"bottega/backend/internal/workspace/git"
	"bottega/backend/internal/worktree/worktreeapi"
)

const (
	maxCandidates = 4
	agentPrefix   = "agent:"
)

// Comparisons is the service that gives one message to several models or agents, each in a worktree of its own.
type Comparisons struct{ project *Project }

// Candidates lists those of every comparison, oldest first.
func (c *Comparisons) Candidates() ([]event.Candidate, error) {
	all, err := c.project.Shared.Store.Candidates()
	for n := range all {
		if all[n].Outcome == "" { // its cost is stored only when it ends
			spending, unread := c.project.tracer().Spending(all[n].Chat)
			all[n].Cost, err = spending.Chat.Cost, cmp.Or(err, unread)
		}
	}
	return all, err
}

// CheckOutput returns the end of a candidate's check output, or the reason that the check did not run.
func (c *Comparisons) CheckOutput(chat string) (string, error) {
	return c.project.Shared.Store.CheckOutput(chat)
}

// CheckAgain starts a candidate's check, which ends as a turn does.
func (c *Comparisons) CheckAgain(id string) error { return chat.CheckAgain(c.project.Chats.Set, id) }

// Compare returns once every candidate has begun. After an error, none is left.
func (c *Comparisons) Compare(ctx context.Context, request event.NewComparison) (candidates []event.Candidate, err error) {
	p := c.project
	request.Command, request.Mode = strings.TrimSpace(request.Command), cmp.Or(request.Mode, event.AgentMode)
	choices, err := c.choices(request.Entrants)
	if err = cmp.Or(err, chat.CheckMessage(request.Message), c.vetCheck(ctx, request)); err != nil {
		return nil, err
	}
	defer p.Shared.Bus.Notify(event.Event{Type: event.CandidatesChanged})
	group := chat.NewID()
	for n, choice := range choices {
		candidate := event.Candidate{Chat: chat.NewID(), Group: group, Label: labelOf(choices, n), Command: request.Command}
		if err = cmp.Or(p.Calls.SetChatModel(candidate.Chat, choice), p.Chats.SetMode(candidate.Chat, request.Mode)); err == nil {
			var made worktreeapi.Worktree
			made, err = p.Worktrees.CreateWorktree(ctx, worktreeapi.NewWorktree{Topic: request.Message.Text, Chat: candidate.Chat, Group: group})
			if candidate.Worktree = made.Name; err == nil {
				candidate.Start, err = headOf(made)
			}
		}
		if candidates = append(candidates, candidate); err != nil {
			break
		}
	}
	if err == nil {
		err = chat.Enter(p.Chats.Set, candidates, request.Message)
	}
	if err != nil {
		return nil, errors.Join(err, c.discard(context.WithoutCancel(ctx), candidates))
	}
	return candidates, nil
}

func headOf(made worktreeapi.Worktree) (string, error) {
	const short = 12
	if repo := git.Open(made.Path); repo != nil && len(repo.Head()) > short {
		return repo.Head()[:short], nil
	}
	return "", fmt.Errorf("cannot read the first commit of the worktree %s", made.Name)
}

// choices validates the choices before anything is created or paid for.
func (c *Comparisons) choices(entrants []string) (choices []event.ModelChoice, err error) {
	h := c.project.Shared.Home
	if len(entrants) < 2 || len(entrants) > maxCandidates {
		return nil, home.AsSetupError(fmt.Errorf("a comparison takes 2 to %d models or agents, not %d", maxCandidates, len(entrants)))
	}
	for _, entrant := range entrants {
		var choice event.ModelChoice
		links := config.Links(h.Config.Settings(), entrant)
		switch name, isAgent := strings.CutPrefix(strings.TrimSpace(entrant), agentPrefix); {
		case len(links) != 1 || name == "":
			err = home.AsSetupError(fmt.Errorf("%q is not a single model or agent. Write MODEL, MODEL@PROVIDER or agent:NAME", entrant))
		case isAgent:
			choice.Agent, err = name, h.CheckAgent(name)
		default:
			choice.Provider, choice.Model = links[0].Provider.Name, links[0].Model
			_, err = h.Chains(choice, c.project.Shared.Keys)
		}
		if err != nil {
			return nil, err
		}
		choices = append(choices, choice)
	}
	return choices, nil
}

// labelOf returns a label that distinguishes a candidate, using its provider or else a number.
func labelOf(choices []event.ModelChoice, n int) string {
	own := choices[n]
	label := cmp.Or(own.Model, own.Agent)
	if own.Model != "" && slices.ContainsFunc(choices, func(other event.ModelChoice) bool { return other.Model == own.Model && other != own }) {
		label += "@" + own.Provider
	}
	if earlier := len(slices.DeleteFunc(slices.Clone(choices[:n]), func(other event.ModelChoice) bool { return other != own })); earlier > 0 {
		label += fmt.Sprintf(" (%d)", earlier+1)
	}
	return label
}

// vetCheck rejects up front a check that would otherwise be refused only after the agents had finished.
func (c *Comparisons) vetCheck(ctx context.Context, request event.NewComparison) error {
	if request.Command == "" {
		return nil
	} else if err := (terminal.Command{Text: request.Command}).Check(); err != nil {
		return fmt.Errorf("the check cannot run: %w", err)
	} else if request.Mode.ReadOnly() {
		return home.AsSetupError(fmt.Errorf("%s mode is read-only, so there is nothing to check. Leave the check out, or use Agent mode", request.Mode.Title()))
	}
	main := c.project.Main
	verdict := main.ForChats().Judge(ctx, policy.Rights{}, tool.Effects{Command: request.Command, Dir: main.Files().Root()})
	if verdict.Question != nil && !c.project.Shared.Bus.Attended() {
		return home.AsSetupError(fmt.Errorf("the check runs the agents' code and needs your approval, which a run cannot ask for. %s. Pass --approve all to allow that", verdict.Question.Reason))
	}
	return verdict.Refusal
}

func (c *Comparisons) discard(ctx context.Context, candidates []event.Candidate) (err error) {
	p := c.project
	for _, candidate := range candidates {
		err = errors.Join(err, p.Chats.DeleteChat(candidate.Chat))
		if candidate.Worktree != "" {
			err = errors.Join(err, cmp.Or(p.Worktrees.RemoveWorktree(ctx, candidate.Worktree), p.Worktrees.DeleteWorktree(ctx, candidate.Worktree)))
		}
	}
	return err
}

// noteCheck is chat.Options.Checked.
func (p *Project) noteCheck(candidate event.Candidate) error {
	defer p.Worktrees.changed()
	return p.worktrees.Note(context.Background(), candidate.Worktree, func(noted *worktreeapi.Worktree) { noted.Check = candidate.Check })
}

// isCandidate reports whether a chat must keep to its own model, since it is being compared with others.
func (p *Project) isCandidate(chat string) bool {
	candidate, _ := p.Shared.Store.Candidate(chat) // its turn reports a store that cannot be read
	return candidate != nil
}
