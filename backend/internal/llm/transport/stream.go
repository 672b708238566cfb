package transport

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"bottega/backend/event"
	"bottega/backend/internal/llm"
)

// maxKeptOfEndless is how much of a never-ending reply is kept in the chat.
const maxKeptOfEndless = 2000

// Events is an open stream, ours or go-openai's.
type Events interface {
	RecvRaw() ([]byte, error)
	Close() error
}

// Decoder reads the events of one API's stream into a Reply.
type Decoder interface {
	// Add returns io.EOF when no further event matters.
	Add(data []byte) error
	// Whole reports whether a stream that has ended, with [DONE] or without, held the whole reply.
	Whole(done bool) bool
	Message() llm.Message
}

// Post opens a stream without go-openai.
func (c *Call) Post(ctx context.Context, path string, body []byte) (Events, error) {
	if _, err := c.send(ctx, c.endpoint.Base()+path, body); err != nil { //nolint:bodyclose // the events close it
		return nil, err
	}
	return c.events, nil
}

// Stream reads what open starts to its end. With an error, the message is the text that had arrived.
func (c *Call) Stream(ctx context.Context, reply *Reply, decoder Decoder, open func() (Events, error)) (llm.Message, *llm.Exchange) {
	c.streams = true
	events, err := open()
	if err == nil {
		err = c.receive(events, reply, decoder)
	}
	message := llm.Message{Role: llm.Assistant, Text: reply.Text()}
	if err == nil {
		message = decoder.Message()
	}
	record := c.End(ctx, err)
	record.Usage, record.Cost = reply.Usage, cmp.Or(reply.Cost, record.Cost)
	record.AnsweredBy, record.FirstToken = reply.Model, reply.firstToken
	record.Reply = event.ModelReply{Text: message.Text, Reasoning: reply.Reasoning()}
	for _, call := range message.Calls {
		record.Reply.Calls = append(record.Reply.Calls, event.ReplyCall{Name: call.Name, Arguments: call.Arguments})
	}
	if _, endless := errors.AsType[limitError](err); endless {
		message.Text = llm.Clip(message.Text, maxKeptOfEndless, "\n[...]\n")
	}
	return message, record
}

func (c *Call) receive(events Events, reply *Reply, decoder Decoder) error {
	defer events.Close()
	for {
		data, err := events.RecvRaw()
		if err == nil {
			if err = cmp.Or(decoder.Add(data), reply.checkLimits()); err != nil && !errors.Is(err, io.EOF) {
				return err
			}
		}
		switch {
		case err == nil:
		case decoder.Whole(c.events.done):
			return nil
		case errors.Is(err, io.EOF):
			return ErrBrokeOff
		default:
			return err
		}
	}
}

// Decode reads an event.
func Decode(data []byte, into any) error {
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("a part of the reply could not be read (%s)", err.Error())
	}
	return nil
}
