package chat

import (
	"errors"
	"strings"

	"bottega/backend/event"
	"bottega/backend/fault"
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
	return s.start(chat, func(c *conversation, last int) error {
		return c.admitAndBegin(last+1, message, 0)
	}, (*conversation).converse)
}

// Resend replaces a turn and all later ones with message.
// It calls restore after all other checks have passed, and changes nothing if restore fails.
func (s *Set) Resend(chat string, number int, message event.Message, restore func() error) error {
	if err := checkMessage(message); err != nil {
		return err
	}
	return s.start(chat, func(c *conversation, _ int) error {
		if err := c.admit(message); err != nil {
			return err
		}
		if err := restore(); err != nil {
			return err
		}
		if err := c.reenter(number); err != nil {
			return err
		}
		return c.begin(number, message, 0)
	}, (*conversation).converse)
}

// Resume continues the last turn after it failed or was stopped.
func (s *Set) Resume(chat string) error {
	return s.start(chat, (*conversation).reopen, (*conversation).converse)
}

// Compact summarises a chat now. It runs as part of the last turn, and ends like any turn.
func (s *Set) Compact(chat string) error {
	return s.start(chat, (*conversation).reopen, (*conversation).compact)
}

func checkMessage(message event.Message) error {
	if len(message.Text) > maxMessage {
		return errors.New("the message is over 1 MB; put the text in a file and mention the file instead")
	}
	if strings.TrimSpace(message.Text) == "" && len(message.Comments) == 0 {
		return errors.New("the message is empty")
	}
	return nil
}

// start claims a chat and opens a turn, given the number of the last. It then does the work in the background.
func (s *Set) start(chat string, open func(c *conversation, last int) error, work func(*conversation) (string, error)) error {
	c, err := newConversation(s, chat)
	if err != nil {
		return err
	}
	if entry, _ := c.Store.Entry(chat); entry.Parent != "" { // a new chat has no entry
		return errors.New("a subagent accepts messages only from the chat that started it")
	}
	if err := s.running.claim(s.running.lifetime, c.turn, c.loadMode); err != nil {
		return err
	}
	last, err := c.Store.Turns(chat)
	if err == nil {
		c.id.Number = last
		c.enterSession(last)
		err = open(c, last)
	}
	if err != nil {
		s.running.release(c.turn, nil)
		return err
	}
	s.running.work.Go(fault.Contained("cleaning up after a turn", func() { s.finish(c, work) }))
	return nil
}

func (s *Set) finish(c *conversation, work func(*conversation) (string, error)) {
	chat := c.id.Chat
	var answer string
	// The chat must be released even if the turn's last steps panic.
	err := fault.Catch("ending a turn", func() (err error) {
		defer c.checkout.TurnEnded(chat)
		c.beginTrace()
		answer, err = c.run(func() (string, error) { return work(c) })
		return err
	})
	stopped := c.ctx.Err() != nil
	c.session.last = outcomeOf(err)
	s.running.release(c.turn, &event.Event{Type: event.TurnEnded, Chat: chat, Outcome: outcomeOf(err), Text: answer})
	if err != nil || stopped {
		return
	}
	if late := c.due(); len(late) > 0 { // queued after the turn last checked
		_ = s.SendQueued(chat, late[0].ID) // after an error it stays in the queue, where the user sees it
	}
	if c.Host.Attended() && len([]rune(strings.TrimSpace(c.untitled))) > maxTitle { // a shorter one is its own title
		s.generateTitle(chat, c.untitled)
	}
}
