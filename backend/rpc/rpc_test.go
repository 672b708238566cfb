package rpc

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"testing"

	"bottega/internal/testkit"
)

type sample struct {
	mu   sync.Mutex
	said []int
}

func (*sample) Repeat(text string, n int) (list []string, err error) {
	if n < 0 {
		return nil, errors.New("negative")
	}
	return slices.Repeat([]string{text}, n), nil
}

func (*sample) Nothing() []string              { return nil }
func (*sample) Crash()                         { panic("oh") }
func (*sample) Close()                         {}
func (*sample) Each(func())                    {}
func (*sample) Wait(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }

func (s *sample) Say(n int) []int {
	runtime.Gosched()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.said = append(s.said, n)
	return slices.Clone(s.said)
}

func (*sample) Count(to int, numbers chan<- int) {
	go func() {
		for n := range to {
			numbers <- n
		}
		close(numbers)
	}()
}

type client struct {
	t     *testing.T
	out   *io.PipeWriter
	lines chan string
	ended chan error
}

func connect(t *testing.T, server *Server) *client {
	requests, out := io.Pipe()
	in, answers := io.Pipe()
	c := &client{t, out, make(chan string, 1000), make(chan error, 1)}
	go func() { c.ended <- server.Serve(context.Background(), requests, answers); answers.Close() }()
	go func() {
		for lines := bufio.NewScanner(in); lines.Scan(); {
			c.lines <- lines.Text()
		}
	}()
	t.Cleanup(func() { out.Close() })
	return c
}

func (c *client) send(format string, values ...any) {
	_, err := fmt.Fprintf(c.out, format+"\n", values...)
	testkit.Must(c.t, err)
}

func (c *client) expect(parts ...string) { c.t.Helper(); testkit.Contains(c.t, <-c.lines, parts...) }

func serve(ctx context.Context) *Server {
	server := &Server{}
	server.Register(ctx, "/shop", Services{"": {&sample{}}})
	server.Register(context.Background(), "", Services{"Home": {&sample{}}})
	return server
}

func TestCallsAreAnswered(t *testing.T) {
	c := connect(t, serve(t.Context()))
	for request, want := range map[string]string{
		`"checkout":"/shop","method":"Repeat","arguments":["🫩",2]`: `{"id":7,"result":["🫩","🫩"]}`,
		`"checkout":"/shop","method":"HomeNothing"`:                `"result":[]`,
		`"method":"HomeRepeat","arguments":["a",-1]`:               `"error":"negative"`,
		`"method":"HomeRepeat","arguments":["a"]`:                  "takes 2 arguments, not 1",
		`"method":"HomeRepeat","arguments":["a","b"]`:              "an argument of Repeat is wrong",
		`"method":"HomeCrash"`:                                     "Crash crashed",
		`"method":"Repeat"`:                                        "no method named",
		`"checkout":"/shop","method":"Close"`:                      "no method named",
		`"checkout":"/shop","method":"Each"`:                       "no method named",
		`"checkout":"/other","method":"Repeat"`:                    "/other is not open",
	} {
		c.send(`{"id":7,%s}`, request)
		c.expect(want)
	}
	c.send("nonsense")
	testkit.Contains(t, (<-c.ended).Error(), "not a request")
}

func TestACallEndsWithItsCancelItsCheckoutOrItsClient(t *testing.T) {
	ctx, closeCheckout := context.WithCancel(t.Context())
	c := connect(t, serve(ctx))
	c.send(`{"id":1,"checkout":"/shop","method":"Wait"}`)
	c.send(`{"id":2,"checkout":"/shop","method":"Wait"}`)
	c.send(`{"id":3,"method":"HomeWait"}`)
	c.send(`{"id":1,"cancel":true}`)
	c.expect(`"id":1`, "canceled")
	closeCheckout()
	c.expect(`"id":2`, "canceled")
	c.send(`{"id":4,"checkout":"/shop","method":"Nothing"}`)
	c.expect(`"id":4`, "is not open")
	c.out.Close()
	c.expect(`"id":3`, "canceled")
	testkit.Must(t, <-c.ended)
}

func TestAQueueKeepsItsOrderAndHoldsUpNoOther(t *testing.T) {
	c := connect(t, serve(t.Context()))
	c.send(`{"id":1000,"method":"HomeWait","queue":"other"}`)
	const count = 200
	for n := range count {
		c.send(`{"id":%d,"method":"HomeSay","arguments":[%d],"queue":"keys"}`, n, n)
	}
	for range count {
		var answer struct {
			ID     int
			Result []int
		}
		testkit.Must(t, json.Unmarshal([]byte(<-c.lines), &answer))
		if len(answer.Result) != answer.ID+1 || !slices.IsSorted(answer.Result) {
			t.Fatalf("call %d came after %v", answer.ID, answer.Result)
		}
	}
}

func TestAFollowerWaitsForItsQueueAndHoldsUpNothing(t *testing.T) {
	c := connect(t, serve(t.Context()))
	c.send(`{"id":1,"method":"HomeWait","queue":"keys"}`)
	c.send(`{"id":2,"method":"HomeWait","queue":"keys","follows":true}`)
	c.send(`{"id":2,"cancel":true}`)
	c.send(`{"id":3,"method":"HomeSay","arguments":[3]}`)
	c.expect(`{"id":3,"result":[3]}`)
	c.send(`{"id":1,"cancel":true}`)
	c.expect(`{"id":1,"error":"context canceled"}`)
	c.expect(`{"id":2,"error":"context canceled"}`)

	c.send(`{"id":4,"method":"HomeWait","queue":"keys","follows":true}`)
	c.send(`{"id":5,"method":"HomeSay","arguments":[5],"queue":"keys"}`)
	c.expect(`{"id":5,"result":[3,5]}`)
}

func TestEachClientGetsItsOwnStream(t *testing.T) {
	server := serve(t.Context())
	for _, c := range []*client{connect(t, server), connect(t, server)} {
		c.send(`{"id":1,"method":"HomeCount","arguments":[2]}`)
		c.expect(`{"id":1,"item":0}`)
		c.expect(`{"id":1,"item":1}`)
		c.expect(`{"id":1,"result":null}`)
	}
}
