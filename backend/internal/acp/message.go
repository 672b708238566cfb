package acp

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"

	"bottega/backend/escape"
	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/agent/prompt"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/store"
)

// maxRecap limits the recap that an agent gets of the part of a chat that it missed.
const maxRecap = 60_000

var slashCommand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(/[\w:$-]+)(\s|$)`) })

// Compose implements chat.Agent. It refuses a message that the agent could not be started for.
func (a *hosted) Compose(ctx context.Context, history []llm.Message, message event.Message) (llm.Message, []event.Mention, error) {
	program, err := a.pool.Program(ctx, a.choice.Agent)
	if err != nil {
		return llm.Message{}, nil, err
	}
	offer, err := a.pool.Store.AgentOffer(a.choice.Agent)
	if err = cmp.Or(err, checkMode(program.Title, offer.Modes, a.reporter.Mode())); err != nil {
		return llm.Message{}, nil, err
	}
	// An agent recognises its own commands only at the very start of a message.
	command := slashCommand().FindStringSubmatch(message.Text)
	alone := command != nil && len(message.Comments)+len(message.Uploads) == 0
	verbatim := llm.Message{Role: llm.User, Text: message.Text}
	if alone && slices.ContainsFunc(offer.Commands, func(offered event.Mention) bool { return offered.Text == command[1] }) {
		return verbatim, []event.Mention{{Kind: event.CommandMention, Text: command[1]}}, nil
	}
	source := a.pool.Checkout.Brief()
	named, err := source.Expand(ctx, history, message)
	if err != nil || alone && offer.Commands == nil && len(named.Mentions) == 0 {
		return verbatim, nil, err
	}
	return source.ComposeHosted(history, message, named, a.externalChanges()), named.Mentions, nil
}

// externalChanges is what has happened outside the chat, such as a rejected hunk. It quotes files.
func (a *hosted) externalChanges() (notes []string) {
	for _, note := range a.pool.Checkout.Reminders(a.chat) {
		notes = append(notes, prompt.Defuse(note))
	}
	return notes
}

// digest identifies a history by what was said in it.
func digest(history []llm.Message) string {
	sum := sha256.New()
	for _, message := range history {
		fmt.Fprintf(sum, "%s %d %s", message.Role, len(message.Text), message.Text)
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// continues reports whether a history goes on from all that a session has seen. After an edited message it does not.
func continues(history []llm.Message, state store.AgentSession, newTurn bool) bool {
	return (state.Seen < len(history) || state.Seen == len(history) && !newTurn) && digest(history[:state.Seen]) == state.Digest
}

// blocks builds the content for the messages that an agent has not seen: the user's latest messages in full, and a recap
// of those already answered.
func blocks(unseen []llm.Message, notes []string, takesImages bool) (all []sdk.ContentBlock, lostImages bool) {
	open := len(unseen)
	for open > 0 && unseen[open-1].Role == llm.User {
		open--
	}
	for _, message := range unseen[open:] {
		all = append(all, sdk.TextBlock(message.Text))
		for _, image := range message.Images {
			if lostImages = !takesImages; takesImages {
				all = append(all, sdk.ImageBlock(base64.StdEncoding.EncodeToString(image.Data), image.MediaType))
			}
		}
	}
	if len(notes) > 0 {
		all = append(all, sdk.TextBlock(agent.Remind(notes)))
	}
	if open == 0 {
		return all, lostImages
	}
	at := 0
	if open < len(unseen) && slashCommand().MatchString(unseen[open].Text) {
		at = 1
	}
	return slices.Insert(all, at, sdk.TextBlock(recap(unseen[:open]))), lostImages
}

func recap(messages []llm.Message) string {
	var parts []string
	for _, message := range messages {
		text := cmp.Or(strings.Join(message.Keep.Requests, "\n\n"), message.Text)
		if message.Role != llm.Tool && strings.TrimSpace(text) != "" {
			parts = append(parts, fmt.Sprintf("[%s]\n%s", message.Role, text))
		}
	}
	told := escape.Tags(prompt.Defuse(clip.Tail(strings.Join(parts, "\n\n"), maxRecap)), "earlier_messages")
	return prompt.Tagged("earlier_messages", "This chat had these messages outside your session. Its tool calls are left out, so read files before you rely on them.\n\n"+told)
}
