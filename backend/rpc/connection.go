package rpc

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"sync"
)

// maxRequest is the longest line that a client may send: the largest upload or file, as JSON, fits in it.
const maxRequest = 256 << 20

type request struct {
	ID        int64             `json:"id"`
	Checkout  string            `json:"checkout"`
	Method    string            `json:"method"`
	Arguments []json.RawMessage `json:"arguments"`
	// Queue, if set, makes the call wait for earlier calls with the same Checkout and Queue.
	Queue string `json:"queue"`
	// Follows makes the call wait for its queue without joining it, so that a slow call blocks no others.
	Follows bool `json:"follows"`
	// Cancel ends the call with this ID.
	Cancel bool `json:"cancel"`
}

// connection is one client's calls.
type connection struct {
	server  *Server
	running sync.WaitGroup
	// cancels holds a context.CancelFunc for each running call, by id.
	cancels sync.Map
	// queues holds, for each queue that is in use, the channel that its last call closes when it ends.
	queues  sync.Map
	writing sync.Mutex
	out     io.Writer
}

// Serve answers one client until in ends or contains an invalid request. It then cancels that client's calls and waits for them.
// Each answer is one line, sent in one Write.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	c := &connection{server: s, out: out}
	defer c.running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxRequest)
	for lines.Scan() {
		var r request
		if err := json.Unmarshal(lines.Bytes(), &r); err != nil {
			return fmt.Errorf("a line is not a request: %w", err)
		}
		if !r.Cancel {
			c.start(ctx, r)
		} else if cancel, running := c.cancels.Load(r.ID); running {
			cancel.(context.CancelFunc)()
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("a request is over %d MB", maxRequest>>20)
	}
	return lines.Err()
}

func (c *connection) start(ctx context.Context, r request) {
	method, lifetime, err := c.server.find(r.Checkout, r.Method)
	if err != nil {
		c.answer(r.ID, nil, err)
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	c.cancels.Store(r.ID, cancel)
	release := context.AfterFunc(lifetime, cancel)
	run := func() ([]byte, error) { return method.call(ctx, r.Arguments, reflect.Value{}) }
	if method.Stream != nil {
		run = c.openStream(ctx, r, method)
	}
	c.running.Go(c.inTurn(r, func() {
		result, err := run()
		c.cancels.Delete(r.ID)
		release()
		cancel()
		c.answer(r.ID, result, err)
	}))
}

// inTurn reserves a call's position in its queue, and returns a function that waits for its turn.
func (c *connection) inTurn(r request, run func()) func() {
	if r.Queue == "" {
		return run
	}
	queue, ended := [2]string{r.Checkout, r.Queue}, make(chan struct{})
	earlier, waits := c.queues.Load(queue)
	if !r.Follows {
		c.queues.Store(queue, ended)
	}
	return func() {
		defer c.queues.CompareAndDelete(queue, ended)
		defer close(ended)
		if waits {
			<-earlier.(chan struct{})
		}
		run()
	}
}

// openStream calls the method before the next request is read, so that a client misses nothing that its later calls cause.
func (c *connection) openStream(ctx context.Context, r request, method Method) func() ([]byte, error) {
	items := reflect.MakeChan(reflect.ChanOf(reflect.BothDir, method.Stream), 0)
	result, err := method.call(ctx, r.Arguments, items)
	return func() ([]byte, error) {
		cases := []reflect.SelectCase{{Dir: reflect.SelectRecv, Chan: items}, {Dir: reflect.SelectRecv, Chan: reflect.ValueOf(ctx.Done())}}
		for err == nil {
			_, item, open := reflect.Select(cases)
			if !open {
				break
			}
			// Should an item fail to encode, the client sees a gap in the events' numbers.
			if data, err := json.Marshal(item.Interface()); err == nil {
				c.write(r.ID, "item", data)
			}
		}
		return result, err
	}
}

func (c *connection) answer(id int64, result []byte, err error) {
	if err != nil {
		text, _ := json.Marshal(err.Error()) // any string has a JSON form
		c.write(id, "error", text)
	} else {
		c.write(id, "result", result)
	}
}

func (c *connection) write(id int64, kind string, value []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()
	_, _ = fmt.Fprintf(c.out, "{\"id\":%d,%q:%s}\n", id, kind, value) // a client that has gone also ends its input
}
