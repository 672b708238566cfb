package acp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"bottega/backend/internal/chans"
	"bottega/backend/internal/clip"
	"bottega/backend/internal/proc/stdio"
)

const (
	// maxReceived bounds what one turn reads from an agent, and maxLogged what the inspector keeps of that.
	maxReceived = 256 << 20
	maxLogged   = 4 << 20
	maxQuoted   = 200
	backlog     = 64
)

// frame is one JSON-RPC message.
type frame struct {
	JSONRPC string            `json:"jsonrpc"`
	ID      json.RawMessage   `json:"id,omitempty"`
	Method  string            `json:"method,omitempty"`
	Params  json.RawMessage   `json:"params,omitempty"`
	Result  json.RawMessage   `json:"result,omitempty"`
	Error   *sdk.RequestError `json:"error,omitempty"`
}

// listener takes the agent's notifications and requests. An error ends the call that was waiting.
type listener interface {
	handleMessage(context.Context, frame) error
	// caughtUp is called when no further message is waiting.
	caughtUp()
}

// connection is the connection to an agent's process.
// One goroutine at a time uses it, and handles messages in order while it waits for an answer.
// A faster agent is made to wait, where the SDK's connection would close.
type connection struct {
	process *stdio.Process
	// inbox is closed once ended is set.
	inbox  chan []byte
	ended  error
	outbox chan []byte
	closed chan struct{}
	lastID int

	// sent and received are the messages since the last takeLog.
	sent     []json.RawMessage
	received *clip.Buffer
	size     int
}

func connect(start func(*exec.Cmd) error, cmd *exec.Cmd) (*connection, error) {
	process, err := stdio.Start(start, cmd, func(string) {})
	if err != nil {
		return nil, err
	}
	c := &connection{process: process, inbox: make(chan []byte, backlog), outbox: make(chan []byte, backlog), closed: make(chan struct{}), received: clip.New(maxLogged)}
	go c.read()
	go c.write()
	return c, nil
}

func (c *connection) read() {
	defer close(c.inbox)
	for {
		line, err := c.process.Next()
		if c.ended = err; err != nil {
			return
		}
		select {
		case c.inbox <- bytes.Clone(line):
		case <-c.closed: // it may still be writing, and must not block as it exits
		}
	}
}

func (c *connection) write() {
	for {
		select {
		case line := <-c.outbox:
			_, _ = c.process.Write(line) // an agent that has gone shows in its output
		case <-c.closed:
			return
		}
	}
}

// close ends the agent and all that it has started.
func (c *connection) close() {
	close(c.closed)
	c.process.End(true)
}

func (c *connection) isAlive() bool { return !chans.Closed(c.process.Exited()) }

// masked wraps parameters of which the inspector gets a copy without secrets.
type masked struct{ real, shown any }

func (c *connection) send(message frame, params any) (err error) {
	message.JSONRPC = "2.0"
	encode := func(params any) []byte {
		if params != nil && err == nil {
			message.Params, err = json.Marshal(params)
		}
		line, failure := json.Marshal(message)
		err = cmp.Or(err, failure)
		return line
	}
	var line, shown []byte
	if both, isMasked := params.(masked); isMasked {
		line, shown = encode(both.real), encode(both.shown)
	} else {
		line = encode(params)
		shown = line
	}
	if err != nil {
		return err
	}
	c.sent = append(c.sent, shown)
	select {
	case c.outbox <- append(line, '\n'):
		return nil
	default:
		return c.failure("it has stopped reading its input")
	}
}

func (c *connection) answer(request frame, result any) error {
	data, err := json.Marshal(result)
	return cmp.Or(err, c.send(frame{ID: request.ID, Result: data}, nil))
}

// request sends a request, whose answer await waits for.
func (c *connection) request(method string, params any) error {
	c.lastID++
	return c.send(frame{ID: json.RawMessage(strconv.Itoa(c.lastID)), Method: method}, params)
}

// await handles the agent's messages until it answers the last request or has been silent for too long.
func (c *connection) await(ctx context.Context, silence time.Duration, heard listener, result any) error {
	timer := time.NewTimer(silence)
	defer timer.Stop()
	for ctx.Err() == nil {
		if len(c.inbox) == 0 {
			heard.caughtUp()
		}
		timer.Reset(silence)
		select {
		case <-ctx.Done():
		case <-timer.C:
			return c.failure(fmt.Sprintf("it has sent nothing for %v", silence))
		case line, open := <-c.inbox:
			message, err := c.decode(line, open)
			if err == nil && message.Method != "" {
				err = heard.handleMessage(ctx, message)
			} else if err == nil && string(message.ID) == strconv.Itoa(c.lastID) {
				return c.result(message, result)
			}
			if err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (c *connection) decode(line []byte, open bool) (message frame, err error) {
	if !open && errors.Is(c.ended, stdio.ErrEnded) {
		return message, brokenError(c.process.ExitReport())
	} else if !open {
		return message, c.failure(c.ended.Error())
	}
	c.received.Append(append(bytes.ToValidUTF8(line, []byte("?")), '\n'))
	if c.size += len(line); c.size > maxReceived {
		return message, c.failure(fmt.Sprintf("it sent over %d MiB in one turn", maxReceived>>20))
	}
	if json.Unmarshal(line, &message) != nil {
		return message, c.failure("it sent a message that cannot be read: " + clip.Line(clip.Prefix(string(line), 4*maxQuoted), maxQuoted))
	}
	return message, nil
}

func (c *connection) result(message frame, into any) error {
	if message.Error != nil {
		return message.Error
	}
	if into != nil && len(message.Result) > 0 {
		if err := json.Unmarshal(message.Result, into); err != nil {
			return c.failure("its response cannot be read: " + err.Error())
		}
	}
	return nil
}

// brokenError says why an agent cannot be used any further.
type brokenError string

func (e brokenError) Error() string { return string(e) }

func (c *connection) failure(why string) error { return brokenError(why + c.process.LastOutput()) }

// takeLog returns the messages that were sent, as one JSON object, and those that were received, one a line.
func (c *connection) takeLog() (sent, received []byte) {
	sent, _ = json.Marshal(map[string]any{"messages": c.sent}) // they have just been encoded
	received = c.received.Bytes()
	c.sent, c.received, c.size = nil, clip.New(maxLogged), 0
	return sent, received
}
