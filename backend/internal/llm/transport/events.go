package transport

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
)

// maxEvent allows for the last event of the Responses API, which repeats the whole reply.
const maxEvent = 2 * maxReply

// eventStream rewrites server-sent events into the one form that go-openai reads reliably:
// a single data line for each, with no comments between them.
type eventStream struct {
	io.Closer
	lines   *bufio.Scanner
	pending []byte
	// done is set once the server has said [DONE]. The library reports that and a cut stream alike.
	done bool
}

func newEventStream(body io.ReadCloser) *eventStream {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEvent)
	return &eventStream{Closer: body, lines: lines}
}

func (s *eventStream) Read(p []byte) (int, error) {
	if len(s.pending) == 0 {
		data, err := s.next()
		if err != nil {
			return 0, err
		}
		// The space inside the brace keeps the library from handling an error event itself.
		if rest, isObject := bytes.CutPrefix(data, []byte("{")); isObject {
			data = append([]byte("{ "), rest...)
		}
		s.pending = append(append([]byte("data: "), data...), '\n')
	}
	n := copy(p, s.pending)
	s.pending = s.pending[n:]
	return n, nil
}

// RecvRaw implements Events.
func (s *eventStream) RecvRaw() ([]byte, error) {
	data, err := s.next()
	if s.done {
		return nil, io.EOF
	}
	return data, err
}

// next joins data lines until they are whole. A reply that is plain JSON counts as one event.
func (s *eventStream) next() ([]byte, error) {
	var data []byte
	plain := false
	for s.lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(s.lines.Bytes(), []byte("\ufeff")))
		plain = plain || (len(data) == 0 && bytes.HasPrefix(line, []byte("{")))
		payload, isData := bytes.CutPrefix(line, []byte("data:"))
		switch {
		case isData || plain:
			data = append(data, bytes.TrimSpace(payload)...)
			if len(data) > maxEvent {
				return nil, overBytes("one event", maxEvent)
			}
			// An event of many lines is not checked after each, which would take quadratic time.
			mayEnd := bytes.HasSuffix(data, []byte("}")) && len(data)-len(payload) < maxErrorBody
			if s.done = string(data) == "[DONE]"; s.done || mayEnd && json.Valid(data) {
				return data, nil
			}
		case len(line) == 0 && bytes.HasPrefix(data, []byte("{")):
			return data, nil
		case len(line) == 0:
			data = nil // a keep-alive such as "data: ping"
		}
	}
	switch err := s.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, overBytes("one event", maxEvent)
	case err != nil:
		return nil, err
	case json.Valid(data):
		return data, nil
	}
	return nil, io.EOF
}
