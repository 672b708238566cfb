package chat

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"bottega/backend/event"
	"bottega/backend/internal/agent"
	"bottega/backend/internal/llm"
	"bottega/backend/internal/store"
)

const maxMessage = 1 << 20

// Send starts a turn, or queues the message for the one that is running. It returns once the message is stored; after an error, nothing was.
func (s *Set) Send(chat string, message event.Message) error {
	if err := checkMessage(message); err != nil {
		return err
	}
	if queued, err := s.enqueue(chat, message); queued || err != nil {
		return err
	}
	return s.start(chat, func(t *turn, last int) error {
		if err := t.admit(message); err != nil {
			return err
		}
		return t.begin(last+1, message, 0)
	}, (*turn).converse)
}

// Resend puts message in the place of a turn and all later ones. It calls restore once
// nothing else stands in the way, and changes nothing if that fails.
func (s *Set) Resend(chat string, number int, message event.Message, restore func() error) error {
	if err := checkMessage(message); err != nil {
		return err
	}
	return s.start(chat, func(t *turn, _ int) error {
		if err := t.admit(message); err != nil {
			return err
		}
		if err := restore(); err != nil {
			return err
		}
		if err := t.reenter(number); err != nil {
			return err
		}
		return t.begin(number, message, 0)
	}, (*turn).converse)
}

// Resume takes up the last turn again, after it failed or was stopped.
func (s *Set) Resume(chat string) error {
	return s.start(chat, func(t *turn, last int) error {
		err := t.reopen(last)
		t.reminders = t.shellNews()
		if history := t.loop.History; err == nil && history[len(history)-1].Role == llm.Assistant {
			t.reminders = append(t.reminders, "Your last reply broke off. Go on from where it ended.")
		}
		return err
	}, (*turn).converse)
}

// reopen goes on with the last turn.
func (t *turn) reopen(last int) error {
	if last == 0 {
		return errors.New("the chat has no turn yet")
	}
	t.id.Number = last
	items, err := t.load(last)
	if err == nil {
		t.open(items)
	}
	return err
}

func checkMessage(message event.Message) error {
	if len(message.Text) > maxMessage {
		return errors.New("the message is over 1 MB; put the text in a file and name that instead")
	}
	if strings.TrimSpace(message.Text) == "" && len(message.Comments) == 0 {
		return errors.New("the message is empty")
	}
	return nil
}

// load reads the chat up to and including a turn, and closes what a killed process left open there.
func (t *turn) load(through int) ([]event.Item, error) {
	last := store.Turn{Chat: t.id.Chat, Number: through}
	history, err := t.Store.Messages(last)
	if err != nil {
		return nil, err
	}
	items, err := t.Store.Items(t.id.Chat)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item event.Item) bool { return item.Turn > through })
	var repaired []event.Item
	for n := range items {
		if item, changed := settled(items[n]); changed {
			items[n], repaired = item, append(repaired, item)
		}
	}
	missing := agent.MissingResults(history)
	t.loop.History = append(history, missing...)
	return items, t.Store.Append(last, missing, repaired)
}

// begin opens a turn with a message, whose id in the queue is given if it comes from there.
func (t *turn) begin(number int, message event.Message, queued int64) error {
	t.id.Number = number
	items, err := t.load(number - 1)
	if err != nil {
		return err
	}
	opening := store.Opening{Entry: store.Entry{Title: titleOf(message)}, Queued: queued}
	reminders := append(t.standing(), t.shellNews()...)
	if sub := t.subagent; sub != nil { // its changes are its parent's, under that turn's checkpoint
		opening.Entry = store.Entry{Title: sub.title, Parent: sub.parent.id.Chat, Agent: sub.kind.Name}
		reminders = append(reminders, fmt.Sprintf("You have at most %d rounds of tool calls, and each may hold several calls.", sub.budget))
	} else if opening.Checkpoint, err = t.checkout.Checkpoint(t.id.Chat); err != nil {
		return fmt.Errorf("cannot make a checkpoint: %w", err)
	}
	composed, item, err := t.compose(message, append(t.news(), reminders...))
	if err != nil {
		return err
	}
	item.ID, item.Turn = nextID(items), number
	opening.Message, opening.Item = composed, item
	if err := t.Store.Begin(t.id, opening); err != nil {
		return fmt.Errorf("cannot save the message: %w", err)
	}
	t.loop.History = append(t.loop.History, opening.Message)
	t.open(items)
	t.transcript.add(opening.Item)
	if number == 1 && len([]rune(strings.TrimSpace(message.Text))) > maxTitle { // a shorter one is its own title
		t.untitled = message.Text
	}
	return nil
}

func (t *turn) open(items []event.Item) {
	t.transcript.open(t.id.Number, items)
	t.Host.Publish(event.Event{Type: event.ChatsChanged})
}
