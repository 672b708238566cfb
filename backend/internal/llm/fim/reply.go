package fim

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"bottega/backend/internal/llm"
	"bottega/backend/internal/llm/openai"
	"bottega/backend/internal/llm/transport"
)

// maxReply is far more than the tokens that are asked for can hold.
const maxReply = 16 << 10

// part is a whole answer, or one event of it, with the members of every server.
type part struct {
	Content  string // llama.cpp
	Stop     bool
	StopType string `json:"stop_type"`

	Response   string // Ollama
	Done       bool
	DoneReason string `json:"done_reason"`

	Choices []struct {
		Text         string
		Message      struct{ Content string } // Codestral
		FinishReason string                   `json:"finish_reason"`
	}
	Error json.RawMessage
}

func (s *Server) post(ctx context.Context, address string, body object) (Reply, *llm.Exchange) {
	call := s.Endpoint.Begin("")
	reply, err := exchange(ctx, call, address, body)
	record := call.End(ctx, err)
	openai.Count(record)
	return reply, record
}

func exchange(ctx context.Context, call *transport.Call, address string, body object) (reply Reply, err error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // the user can read the request
	if err := encoder.Encode(body); err != nil {
		return reply, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, &data)
	if err != nil {
		return reply, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := call.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	for next, ended := partsOf(response), false; len(reply.Text) <= maxReply; {
		var p part
		switch err := next(&p); {
		case ended: // reading to the end keeps the connection
			return reply, nil
		case errors.Is(err, io.EOF):
			return reply, transport.ErrBrokeOff
		case err != nil:
			return reply, err
		case len(p.Error) > 0 && string(p.Error) != "null":
			return reply, transport.StreamError(p.Error)
		}
		reply.Text += p.Content + p.Response
		ended, reply.Cut = p.Stop || p.Done, p.StopType == "limit" || p.DoneReason == "length"
		for _, choice := range p.Choices {
			reply.Text += choice.Text + choice.Message.Content
			ended, reply.Cut = choice.FinishReason != "", strings.HasSuffix(choice.FinishReason, "length")
		}
	}
	return Reply{}, nil
}

// partsOf reads server-sent events, lines of JSON or one JSON value.
func partsOf(response *http.Response) func(any) error {
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return json.NewDecoder(response.Body).Decode
	}
	lines := bufio.NewReader(response.Body)
	return func(into any) error {
		for {
			line, err := lines.ReadBytes('\n')
			if data, ok := bytes.CutPrefix(line, []byte("data:")); ok && !bytes.HasPrefix(bytes.TrimSpace(data), []byte("[DONE]")) {
				return json.Unmarshal(data, into)
			} else if err != nil {
				return err
			}
		}
	}
}
