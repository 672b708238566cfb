package policy

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/config/setting"
	"bottega/backend/internal/guard/readonly"
	"bottega/backend/internal/guard/rules"
)

// command is a shell call that is being checked.
type command struct {
	Gate
	tool.Effects
	readonly.Report
	// confirm is Report.Confirm, which takes time, made at most once.
	confirm func() string
	// distrusted reports whether the command's git would start a program that is not trusted.
	distrusted func() bool
}

func (g Gate) inspect(ctx context.Context, effects tool.Effects) command {
	report := readonly.Inspect(effects.Command, effects.Dir, g.scope())
	c := command{Gate: g, Effects: effects, Report: report}
	c.confirm = sync.OnceValue(func() string { return report.Confirm(ctx) })
	c.distrusted = func() bool { return report.UsesGit && g.UntrustedGit(ctx) }
	return c
}

func (g Gate) scope() readonly.Scope { return readonly.Scope{Readable: g.readable, Hidden: g.hidden()} }

func (g Gate) judgeCommand(ctx context.Context, level setting.Approve, effects tool.Effects) Verdict {
	c := g.inspect(ctx, effects)
	if level == setting.ApproveAsk {
		return c.unconfined("This command runs with your permissions", "")
	}
	if err := g.Sandbox(); err != nil {
		return c.unconfined("There is no sandbox, so this command runs with your permissions", "Why: "+err.Error())
	}
	if verdict, judged := c.judgeGit(ctx); judged {
		return verdict
	}
	switch {
	case c.Wants == event.FullAccess:
		return c.unconfined("This command needs to run outside the sandbox", "")
	case c.Wants == event.NetworkAccess:
		return c.withMoreAccess(event.NetworkAccess, "This command needs network access", c.hiddenDetail())
	case len(c.Hidden) > 0:
		return Verdict{Access: event.SandboxAccess, Question: c.question("This command reads a hidden file", c.hiddenDetail())}
	case c.distrusted():
		if c.readOnly() {
			return Verdict{Access: event.ReadAccess}
		}
		return Verdict{Access: event.SandboxAccess, Question: c.question("This folder is not trusted, and its git config can run programs", "")}
	}
	return Verdict{Access: event.SandboxAccess}
}

// ReadOnly reports whether a command is known to write nothing, whatever it may be allowed to do.
func (g Gate) ReadOnly(ctx context.Context, effects tool.Effects) bool {
	return g.inspect(ctx, effects).readOnly()
}

func (c command) readOnly() bool { return c.obstacle() == "" }

// obstacle says why the command is not known to be read-only.
func (c command) obstacle() string {
	if c.Obstacle != "" {
		return c.Obstacle
	}
	return c.confirm()
}

func (c command) hiddenDetail() string {
	if len(c.Hidden) == 0 {
		return ""
	}
	return "`" + c.Hidden[0] + "` is hidden from the agent"
}

// unconfined judges a command that has no sandbox around it.
func (c command) unconfined(reason, detail string) Verdict {
	if c.readOnly() {
		return Verdict{Access: event.ReadAccess}
	}
	if detail == "" && c.Wants == "" {
		detail = c.obstacle()
	}
	return c.withMoreAccess(event.FullAccess, reason, cmp.Or(c.hiddenDetail(), detail))
}

// withMoreAccess gives a command more than the sandbox, if rules cover every part of it or the user agrees.
func (c command) withMoreAccess(access event.Access, reason, detail string) Verdict {
	kind := event.CommandRule
	if access == event.NetworkAccess {
		kind = event.NetworkRule
	}
	// The user who clicked saw the command, and not what it would inherit or read.
	if c.Approved && access == c.Wants && len(c.Hidden) == 0 && !slices.ContainsFunc(c.Inherited, canRedirect) && !c.distrusted() {
		return Verdict{Access: access}
	}
	question := c.question(reason, detail)
	question.Inherited = c.Inherited
	if !c.fitForRules() {
		return Verdict{Access: access, Question: question}
	}
	standing := matching(c.Rules(), func(rule event.Rule) bool { return rule.Kind == kind || rule.Kind == event.CommandRule })
	calls := uncovered(standing, c.Others)
	if len(calls) == 0 {
		return Verdict{Access: access, ByRule: true}
	}
	question.Offer(rules.SuggestAll(kind, calls)...)
	return Verdict{Access: access, Question: question}
}

func uncovered(standing []event.Rule, calls [][]string) [][]string {
	return matching(calls, func(words []string) bool { return !rules.Cover(standing, words) })
}

// fitForRules reports whether a rule may approve the command, because it does no more than its words say.
func (c command) fitForRules() bool {
	return !c.Opaque && len(c.Others) > 0 && len(c.Hidden) == 0 && !slices.ContainsFunc(c.Inherited, canRedirect) && c.confirm() == "" && !c.distrusted()
}

func (c command) question(reason, detail string) *event.Approval {
	question := &event.Approval{Reason: reason, Detail: detail, Subject: c.Command}
	if c.Dir != c.Workspace.Root() {
		question.Dir = c.Dir
	}
	return question
}

var steeringName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(LD_|DYLD_|GIT_|GO|CGO_|NPM_|YARN_|NODE_O|PYTHON|PIP_|UV_|CARGO|RUST|RUBY|PERL|JAVA|MAKE|SSH|SSL|XDG_|GH_|DOCKER|CC$|CXX$)|` +
		`PATH|HOME|SHELL|CONFIG|PROXY|OPT|FLAGS|PAGER|EDITOR|VISUAL|BROWSER|COMMAND|ASKPASS|(RC|DIR|FILE|URL|HOST)$`)
})

// canRedirect reports whether something inherited could make a name run other code, or reach another
// server, than the user had in mind when they made a rule.
func canRedirect(inherited string) bool {
	name, _, isVariable := strings.Cut(inherited, "=")
	return !isVariable || steeringName().MatchString(name)
}
