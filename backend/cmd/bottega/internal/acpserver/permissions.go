package acpserver

import (
	"context"
	"strings"

	"github.com/coder/acp-go-sdk"

	"bottega/backend/event"
	"bottega/backend/fault"
)

const (
	allow  = acp.PermissionOptionKindAllowOnce
	always = acp.PermissionOptionKindAllowAlways
	reject = acp.PermissionOptionKindRejectOnce
)

func option(kind acp.PermissionOptionKind, name string) acp.PermissionOption {
	return acp.PermissionOption{Kind: kind, Name: name, OptionId: acp.PermissionOptionId(kind)}
}

// ask forwards a waiting call's approval or questions to the client. Answering fails only if the call is no longer waiting.
func (s *session) ask(ctx context.Context, chat string, item event.Item) {
	defer fault.Survive("asking the client")
	if item.Tool.Approval == nil {
		_ = s.folder.Choose(chat, item.ID, s.choices(ctx, chat, item))
		return
	}
	approval := item.Tool.Approval
	options := []acp.PermissionOption{option(allow, "Allow")}
	var patterns []string
	for _, rule := range approval.Offered() {
		patterns = append(patterns, string(rule.Kind)+" "+rule.Pattern)
	}
	if patterns != nil {
		options = append(options, option(always, "Always allow in this folder: "+strings.Join(patterns, ", ")))
	}
	content := textsOf(strings.TrimSuffix(approval.Reason+". "+approval.Detail, ". ")+".", fenced(approval.Subject))
	if approval.Dir != "" {
		content = append(content, textsOf("It runs in:\n"+fenced(approval.Dir))...)
	}
	if len(approval.Inherited) > 0 {
		content = append(content, textsOf("Earlier commands have set:\n"+fenced(strings.Join(approval.Inherited, "\n")))...)
	}
	chosen := s.request(ctx, chat, item, append(content, textsOf(fenced(approval.Diff))...), append(options, option(reject, "Deny")))
	if chosen == string(always) && patterns != nil {
		err := s.folder.AllowAlways(chat, item.ID)
		if err == nil {
			return
		}
		s.notice("The rule could not be saved, so the call is allowed once: " + err.Error())
		chosen = string(allow)
	}
	if ctx.Err() == nil { // when the turn is being stopped, a denial would let it continue
		_ = s.folder.Answer(chat, item.ID, chosen == string(allow), "")
	}
}

// choices asks the agent's questions one at a time, as permission requests whose options are the answers.
// An MCP server's form has no such questions, so it is declined.
func (s *session) choices(ctx context.Context, chat string, item event.Item) (choices []event.Choice) {
	for _, question := range item.Tool.View.Questions {
		var options []acp.PermissionOption
		for _, offered := range question.Options {
			options = append(options, acp.PermissionOption{Kind: allow, Name: offered.Label, OptionId: acp.PermissionOptionId("answer:" + offered.ID)})
		}
		chosen := s.request(ctx, chat, item, textsOf(question.Prompt), append(options, option(reject, "Skip")))
		if answer, answered := strings.CutPrefix(chosen, "answer:"); answered {
			choices = append(choices, event.Choice{Question: question.ID, Options: []string{answer}})
		}
	}
	return choices
}

// request returns the id of the chosen option, or "".
func (s *session) request(ctx context.Context, chat string, item event.Item, content []acp.ToolCallContent, options []acp.PermissionOption) string {
	shown := s.describe(idOf(chat, item.ID), item.Tool)
	call := acp.ToolCallUpdate{
		ToolCallId: shown.ToolCallId, Title: acp.PatchSet(shown.Title), Kind: acp.PatchSet(shown.Kind),
		Content: acp.PatchSet(content), RawInput: changed(nil, shown.RawInput),
	}
	response, err := s.client.RequestPermission(ctx, acp.RequestPermissionRequest{SessionId: s.id, ToolCall: call, Options: options})
	if err != nil && ctx.Err() == nil {
		s.notice("The editor did not answer a request for approval, so it counts as denied: " + err.Error())
	}
	if err != nil || response.Outcome.Selected == nil {
		return ""
	}
	return string(response.Outcome.Selected.OptionId)
}
