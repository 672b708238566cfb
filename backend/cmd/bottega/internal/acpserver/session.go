package acpserver

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/coder/acp-go-sdk"

	"bottega/backend/engine"
	"bottega/backend/event"
)

const howToSetUp = "Set BOTTEGA_MODEL, with OPENAI_BASE_URL and OPENAI_API_KEY as your endpoint needs, or connect a model in Bottega's window"

// session is a chat that the client has open.
type session struct {
	*server
	folder *engine.Workspace
	id     acp.SessionId
	// cwd is the folder as the client spells it.
	chat, cwd string
	inbox     inbox
	// prompting makes a new prompt wait for the one that it cancelled.
	prompting sync.Mutex
}

// send ignores a failure: a client that has gone closes its end, and that stops the turn.
func (s *session) send(update acp.SessionUpdate) {
	_ = s.client.SessionUpdate(context.Background(), acp.SessionNotification{SessionId: s.id, Update: update})
}

// notice keeps Bottega's own messages out of the agent's answer, which a script may use as the result.
func (s *session) notice(text string) {
	if text == "" {
		return
	} else if s.takesNotices.Load() {
		s.send(acp.SessionUpdate{Notice: &acp.SessionUpdateNotice{Severity: acp.NoticeSeverityInfo, Title: text}})
	} else {
		s.send(acp.UpdateAgentThoughtText("\n\nBottega: " + text + "\n\n"))
	}
}

func (s *session) mode() acp.SessionModeId {
	mode, err := s.folder.Mode(s.chat)
	if err != nil { // the next prompt reports it
		mode = event.AgentMode
	}
	return acp.SessionModeId(mode)
}

func (s *session) modes() *acp.SessionModeState {
	offer := func(mode event.Mode, description string) acp.SessionMode {
		return acp.SessionMode{Id: acp.SessionModeId(mode), Name: mode.Title(), Description: &description}
	}
	return &acp.SessionModeState{CurrentModeId: s.mode(), AvailableModes: []acp.SessionMode{
		offer(event.AgentMode, "Edits files and runs commands"),
		offer(event.PlanMode, "Reads, and writes a plan"),
		offer(event.DebugMode, "Finds the cause of a bug before it fixes it"),
		offer(event.AskMode, "Answers questions, and changes nothing"),
	}}
}

func (s *session) commands(ctx context.Context) (acp.SessionUpdate, bool) {
	mentions, err := s.folder.Suggest(ctx, "/")
	var commands []acp.AvailableCommand
	for _, mention := range mentions {
		command := acp.AvailableCommand{Name: mention.Text[1:], Description: mention.Detail}
		if mention.Kind != event.ActionMention {
			command.Input = &acp.AvailableCommandInput{Unstructured: &acp.UnstructuredCommandInput{Hint: "arguments"}}
		} else if mention.Text != compactAction.Text { // the other actions only work in the window
			continue
		}
		commands = append(commands, command)
	}
	return acp.SessionUpdate{AvailableCommandsUpdate: &acp.SessionAvailableCommandsUpdate{AvailableCommands: commands}}, err == nil && commands != nil
}

var compactAction = event.Mention{Kind: event.ActionMention, Text: "/compact"}

func (s *session) replay() error {
	transcript, err := s.folder.Transcript(s.chat)
	if err != nil {
		return refuse(internalError, "%v", err)
	}
	shown := newView(s)
	for _, item := range transcript.Items {
		switch item.Kind {
		case event.UserItem:
			shown.grow(s.chat, item, item.Text)
		case event.AssistantItem, event.ReasoningItem, event.ToolItem:
			shown.item(s.chat, item)
		}
	}
	return nil
}

// prompt runs a turn, and returns once the client has been sent all of it.
func (s *session) prompt(ctx context.Context, blocks []acp.ContentBlock) (acp.StopReason, error) {
	s.prompting.Lock()
	defer s.prompting.Unlock()
	message, err := s.messageOf(blocks)
	if err != nil {
		return "", refuse(invalidParams, "%v", err)
	}
	defer s.inbox.open()()
	for _, damage := range s.folder.TakeDamage() {
		s.notice(damage)
	}
	stopped := make(chan struct{})
	spare := context.AfterFunc(ctx, func() { s.folder.Stop(s.chat); close(stopped) })
	defer func() { // so that it cannot stop the next turn
		if !spare() {
			<-stopped
		}
	}()
	switch err = s.start(ctx, message); {
	case err == nil && ctx.Err() != nil: // the cancellation may have come before there was a turn
		s.folder.Stop(s.chat)
	case ctx.Err() != nil:
		return acp.StopReasonCancelled, nil
	case errors.Is(err, engine.ErrNoModel):
		return "", refuse(internalError, "%v. %s", err, howToSetUp)
	case err != nil:
		return "", refuse(internalError, "%v", err)
	}
	return s.follow(ctx)
}

func (s *session) start(ctx context.Context, message event.Message) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if strings.TrimSpace(message.Text) == compactAction.Text {
		// The project may define its own command with this name.
		if found, _ := s.folder.Suggest(ctx, compactAction.Text); slices.ContainsFunc(found, func(m event.Mention) bool { return m.Kind == compactAction.Kind && m.Text == compactAction.Text }) {
			return s.folder.Compact(s.chat)
		}
	}
	return s.folder.Send(s.chat, message)
}

// follow shows a turn to its end.
func (s *session) follow(ctx context.Context) (acp.StopReason, error) {
	asking, withdraw := context.WithCancel(ctx)
	defer withdraw()
	shown, mode, failure := newView(s), acp.SessionModeId(""), ""
	for {
		for _, e := range s.inbox.take() {
			switch {
			case e.Item != nil && e.Item.Tool != nil:
				if shown.item(e.Chat, *e.Item); shown.beginsToWait(e.Chat, *e.Item) {
					go s.ask(asking, e.Chat, *e.Item)
				}
			case e.Parent != "": // a subagent shows through its calls and its report
			case e.Item != nil && e.Item.Kind == event.ErrorItem:
				failure = e.Item.Text
			case e.Item != nil:
				shown.item(e.Chat, *e.Item)
			case e.Type == event.TextDelta:
				shown.delta(e.Chat, e.ItemID, e.Text)
			case e.Type == event.CallEnded:
				s.sendUsage()
			case e.Type == event.SteeringChanged && s.mode() != mode:
				mode = s.mode()
				s.send(acp.SessionUpdate{CurrentModeUpdate: &acp.SessionCurrentModeUpdate{CurrentModeId: mode}})
			case e.Type == event.TurnEnded:
				loss, _ := s.folder.Loss() // review shows this warning too
				if s.notice(loss); e.Outcome == event.TurnStopped || ctx.Err() != nil {
					return acp.StopReasonCancelled, nil
				} else if e.Outcome == event.TurnFailed {
					return "", refuse(internalError, "%s", failure)
				}
				return acp.StopReasonEndTurn, nil
			}
		}
	}
}

func (s *session) sendUsage() {
	spent, err := s.folder.Spending(s.chat)
	if err != nil || spent.Context.Window == 0 {
		return
	}
	update := acp.SessionUsageUpdate{Used: int64(spent.Context.Used), Size: int64(spent.Context.Window)}
	if spent.Chat.Cost != nil {
		update.Cost = &acp.Cost{Amount: *spent.Chat.Cost, Currency: "USD"}
	}
	s.send(acp.SessionUpdate{UsageUpdate: &update})
}
