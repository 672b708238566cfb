package policy

import (
	"fmt"
	"net"
	"slices"

	"bottega/backend/event"
	"bottega/backend/internal/agent/tool"
	"bottega/backend/internal/guard/rules"
)

var reaches = map[event.Reach]string{
	event.LoopbackReach:  "on this machine",
	event.PrivateReach:   "on a private network",
	event.LinkLocalReach: "at a link-local address, where cloud machines keep their credentials",
	event.UnknownReach:   "whose address only your proxy can resolve, so it may be private",
}

// judgeWeb keeps the two kinds of rule apart: approval of a public name says nothing of where it may point later.
func (g Gate) judgeWeb(use *tool.WebUse) *event.Approval {
	if use == nil || use.Site.Sandboxed || slices.ContainsFunc(g.Rules(), func(rule event.Rule) bool { return rules.CoversSite(rule, use.Site) }) {
		return nil
	}
	site := use.Site
	question := &event.Approval{Subject: use.Sends}
	if site.Reach == "" {
		question.Reason = fmt.Sprintf("This %s %s", use.Purpose, site.Host)
		question.Always = &event.Rule{Kind: event.HostRule, Pattern: site.Host}
		return question
	}
	endpoint := net.JoinHostPort(site.Host, site.Port)
	question.Reason = fmt.Sprintf("This %s %s, %s", use.Purpose, endpoint, reaches[site.Reach])
	if site.Addresses != "" {
		question.Detail = fmt.Sprintf("`%s` leads to `%s`", site.Host, site.Addresses)
	}
	if site.Reach != event.LinkLocalReach {
		question.Always = &event.Rule{Kind: event.PrivateHostRule, Pattern: endpoint}
	}
	return question
}
