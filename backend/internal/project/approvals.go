package project

import (
	"context"

	"bottega/backend/event"
	"bottega/backend/internal/checkout"
	"bottega/backend/internal/guard/trust"
)

// Approvals is the service for saved approval rules, the sandbox and trust.
type Approvals struct {
	project *Project
	in      *checkout.Checkout
}

// Approvals returns the service as one of the checkouts sees it.
func (p *Project) Approvals(in *checkout.Checkout) *Approvals { return &Approvals{p, in} }

type decidable interface {
	Describe(context.Context) event.Trust
	Decide(ctx context.Context, fingerprint string, trusted bool) error
}

func (a *Approvals) trust() decidable {
	main := a.project.Main.Guard().Trust
	if a.in == a.project.Main {
		return main
	}
	return trust.Worktree{Main: main, Own: a.in.Guard().Trust}
}

// Rules lists the user's saved approval rules.
func (a *Approvals) Rules() ([]event.Rule, error) { return a.project.Main.Guard().Rules.List() }

// ReplaceRule removes one rule and adds another. Either may be nil.
func (a *Approvals) ReplaceRule(old, fresh *event.Rule) error {
	return a.project.Main.Guard().Rules.Replace(old, fresh)
}

// Sandbox says whether commands can be confined. The first call tries it out.
func (a *Approvals) Sandbox() event.Sandbox {
	if err := a.project.Main.Guard().Sandbox.Check(); err != nil {
		return event.Sandbox{Problem: err.Error()}
	}
	return event.Sandbox{}
}

// Trust lists the programs that the workspace's files define, and whether they are trusted.
func (a *Approvals) Trust(ctx context.Context) event.Trust {
	return a.trust().Describe(ctx)
}

// SetTrust stores the user's answer on the definitions that Trust gave with this fingerprint.
func (a *Approvals) SetTrust(ctx context.Context, fingerprint string, trusted bool) error {
	defer a.project.servers.set.Reload()
	return a.trust().Decide(ctx, fingerprint, trusted)
}
