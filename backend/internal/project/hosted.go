package project

import (
	"cmp"
	"context"
	"errors"

	"bottega/backend/event"
	"bottega/backend/internal/acp/preset"
	"bottega/backend/internal/chat"
	"bottega/backend/internal/checkout"
)

// Hosted is the service for the hosted agents of chats. Calls.SetChatModel chooses one.
type Hosted struct{ project *Project }

// StartAgent starts a chat's hosted agent ahead of its next message, and so learns its models, modes and commands.
func (h *Hosted) StartAgent(ctx context.Context, id string) (needsSignIn bool, err error) {
	in, name, err := h.agentOf(id)
	if err == nil {
		err = in.Agents().Start(ctx, id, name)
	}
	if errors.Is(err, chat.ErrSignIn) {
		return true, nil
	}
	return false, err
}

// SignInToAgent begins one of the ways to sign in that a chat's agent offers. It returns the terminal
// in which that runs, or nothing once the agent has signed in without one.
func (h *Hosted) SignInToAgent(ctx context.Context, chat, way string) (*event.Terminal, error) {
	in, name, err := h.agentOf(chat)
	if err != nil {
		return nil, err
	}
	return in.SignInToAgent(ctx, chat, name, way)
}

func (h *Hosted) agentOf(chat string) (*checkout.Checkout, string, error) {
	choice, err := h.project.modelChoice(chat)
	if choice.Agent == "" {
		return nil, "", cmp.Or(err, errors.New("this chat has no hosted agent"))
	}
	in, err := h.project.checkoutOf(chat)
	return in, choice.Agent, err
}

// hostedAgent implements chat.Options.Agent.
// On an unreadable choice or a missing folder it returns nil, and the built-in loop reports the error.
func (p *Project) hostedAgent(id string, reporter *chat.Reporter) chat.Agent {
	in, gone := p.checkoutOf(id)
	choice, err := p.modelChoice(id)
	// A chat that has begun with the default agent keeps it.
	if choice.Agent == "" || cmp.Or(err, gone) != nil || in.Files().Check() != nil || p.Shared.Store.SetModelChoice(id, choice) != nil {
		return nil
	}
	if in != p.Main { // the agent may have been started in the main checkout before the chat had a worktree
		go p.Main.Agents().End(id)
	}
	return in.Agents().Agent(id, choice, reporter)
}

// withDefaultAgent picks the default agent for a chat with no choice, if the chat is new or no model is set up.
func (p *Project) withDefaultAgent(chat string, choice event.ModelChoice) (event.ModelChoice, error) {
	settings := p.Shared.Home.Config.Settings()
	if settings.DefaultAgent == "" || choice.Agent+choice.Model != "" {
		return choice, nil
	}
	turns, err := p.Shared.Store.Turns(chat)
	if turns == 0 || settings.Model == "" {
		choice = event.ModelChoice{Agent: settings.DefaultAgent}
	}
	return choice, err
}

func (p *Project) describeAgent(name string) (*event.ChatAgent, error) {
	offer, err := p.Shared.Store.AgentOffer(name)
	return &event.ChatAgent{Title: preset.Title(name), Offer: offer}, err
}

// Chats returns every chat, the latest first.
func (c *Chats) Chats() ([]event.Chat, error) {
	chats, err := c.Set.Chats()
	for n := range chats {
		chats[n].Agent = preset.Title(chats[n].Agent) // the store has its name
	}
	return chats, err
}

// DeleteChat also ends the chat's hosted agent.
func (c *Chats) DeleteChat(chat string) error {
	for _, open := range c.project.openCheckouts() {
		defer open.Agents().End(chat)
	}
	return c.Set.DeleteChat(chat)
}
