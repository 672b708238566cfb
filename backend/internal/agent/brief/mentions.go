package brief

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/workspace/rules"
)

// DiffName is what follows the @ for the git diff.
const DiffName = "git-diff"

const terminalPrefix = "terminal:"

// TerminalName is what follows the @ for a terminal: its number, without the rest of its id.
func TerminalName(terminal event.Terminal) string {
	return terminalPrefix + terminal.ID[strings.LastIndexByte(terminal.ID, '-')+1:]
}

const (
	// maxAttached is the most bytes of one file, diff or terminal, and maxTotal of all those in a message.
	maxAttached = 50_000
	maxTotal    = 200_000
	maxMentions = 50
	maxImages   = 10
	// maxLookups keeps a pasted log with an @ on every line from delaying the message.
	maxLookups = 2000
)

// Expansion is everything that a message mentions or attaches.
type Expansion struct {
	// SlashCommands are the commands and skills that it calls on. They are part of the request, and always sent.
	SlashCommands []Part
	// Rules are sent unless the model has them, and Contents always.
	Rules, Contents []Part
	Images          []llm.Image
	// Files are the absolute paths of those mentioned.
	Files    []string
	Mentions []event.Mention
}

type expander struct {
	Source
	Expansion
	ctx     context.Context
	history []llm.Message
	// text is the message's.
	text          string
	rules, orders []rules.Guide
	// used is the bytes of content so far.
	used int
}

// Expand resolves the @ and / words of a message.
// The message must come from the user, because mentions can reach outside the workspace. A word that matches nothing stays as text.
func (s Source) Expand(ctx context.Context, history []llm.Message, message event.Message) (Expansion, error) {
	e := &expander{Source: s, ctx: ctx, history: history, text: message.Text}
	for _, upload := range message.Uploads {
		if err := e.upload(upload); err != nil {
			return Expansion{}, fmt.Errorf("%s cannot be sent: %w", upload.Name, err)
		}
	}
	references, lines := rules.References(message.Text), strings.Split(message.Text, "\n")
	if len(references) > 0 {
		e.rules, e.orders = s.Library.Rules(), s.Library.SlashCommands()
	}
	for _, reference := range references[:min(len(references), maxLookups)] {
		followed := slices.ContainsFunc(reference.Spellings, func(name string) bool { return e.follow(reference.Sign, name) })
		if !followed && reference.Sign == '/' {
			if err := e.prompt(message.Text, lines[reference.Line-1], reference); err != nil {
				return Expansion{}, err
			}
		}
		if len(e.Mentions) > maxMentions {
			return Expansion{}, fmt.Errorf("the message has over %d mentions; mention their folder instead", maxMentions)
		}
	}
	return e.Expansion, ctx.Err()
}

// follow resolves a name, and reports whether it matched anything.
func (e *expander) follow(sign byte, name string) bool {
	text := rules.Quote(name)
	if sign == '/' {
		text = "/" + name
	}
	switch number, isTerminal := strings.CutPrefix(name, terminalPrefix); {
	case slices.ContainsFunc(e.Mentions, func(m event.Mention) bool { return m.Text == text }):
		return true
	case sign == '/':
		return e.order(text, name)
	case name == DiffName:
		diff, err := e.diff()
		e.attach(event.Mention{Kind: event.DiffMention, Text: text}, Part{tag: "git_diff", body: diff}, err)
		return true
	case isTerminal && strings.Trim(number, "0123456789") == "":
		output, err := e.terminal(name)
		e.attach(event.Mention{Kind: event.TerminalMention, Text: text}, Part{tag: "terminal_output", body: output}, err)
		return true
	}
	rule, isRule := e.rule(text, name)
	if isRule && rule.Path == name {
		return true
	}
	return e.path(text, name) || e.symbol(text, name) || isRule // a rule may be named after a file or a folder
}

func (e *expander) order(text, name string) bool {
	guide, found := rules.FindSlashCommand(e.orders, name)
	if found {
		_, arguments, _ := strings.Cut(e.text, text)
		guide.Body = e.Library.Fill(guide, arguments)
		e.SlashCommands = append(e.SlashCommands, e.guide(guide, e.rules))
		e.Mentions = append(e.Mentions, event.Mention{Kind: event.MentionKind(guide.Kind), Text: text, Path: guide.Path})
	}
	for _, broken := range e.orders {
		if broken.Broken && strings.EqualFold(broken.Name, name) {
			e.Warn(broken.Problems()...)
		}
	}
	return found
}

func (e *expander) rule(text, name string) (rules.Guide, bool) {
	rule, found := rules.Named(e.rules, strings.TrimSuffix(name, ".mdc"))
	if at := slices.IndexFunc(e.rules, func(rule rules.Guide) bool { return rule.Usable() && rule.Path == name }); at >= 0 {
		rule, found = e.rules[at], true
	}
	if found {
		e.Rules = append(e.Rules, e.guide(rule, e.rules))
		e.Mentions = append(e.Mentions, event.Mention{Kind: event.RuleMention, Text: text, Path: rule.Path})
	}
	return rule, found
}

// attach adds content within the size limits, or the reason that it is missing. It also tells the user what was left out.
func (e *expander) attach(mention event.Mention, part Part, err error) {
	limit := min(maxAttached, max(e.room()-e.used, 0))
	switch {
	case err != nil:
		part.body, mention.Problem = leftOut(err), "left out: "+err.Error()
	case len(part.body) > limit:
		part.body, mention.Problem = clip.Lines(part.body, limit), fmt.Sprintf("cut to the first %d of its %d bytes", limit, len(part.body))
	}
	if mention.Problem != "" {
		e.Warn(mention.Text + " was " + mention.Problem)
	}
	e.used += len(part.body)
	e.Contents = append(e.Contents, part)
	if mention.Kind != "" { // an upload is shown as such
		e.Mentions = append(e.Mentions, mention)
	}
}

// room is how many bytes of content a message may hold.
// Compaction cannot shorten the latest message, so it must leave room in the context window for the prompt and the reply.
func (s Source) room() int {
	if s.Window == nil {
		return maxTotal
	}
	return min(maxTotal, s.Window()*llm.BytesPerToken*2/5)
}

func leftOut(err error) string { return "[Left out: " + err.Error() + ".]" }
