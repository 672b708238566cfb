package modeltest

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const (
	maxMarks = 4
	// lookBack is how many blocks before a cache mark an earlier entry is found.
	lookBack = 20
)

// prompt is a request of the Messages API, as its cache sees it.
type prompt struct {
	// digests and tokens are of all up to and with each block.
	digests []string
	tokens  []int
	marks   []int
	// stale is set when a thinking block no longer follows what it was signed for.
	stale bool
	usage Args
}

func (p *prompt) digest() string {
	if len(p.digests) == 0 {
		return ""
	}
	return p.digests[len(p.digests)-1]
}

func (p *prompt) add(block Args) {
	if block["cache_control"] != nil {
		p.marks = append(p.marks, len(p.digests))
		delete(block, "cache_control")
	}
	p.stale = p.stale || block["type"] == "thinking" && block["signature"] != p.digest()
	data, before := encode(block), 0
	if len(p.tokens) > 0 {
		before = p.tokens[len(p.tokens)-1]
	}
	p.digests, p.tokens = append(p.digests, fmt.Sprintf("%x", sha256.Sum256([]byte(p.digest()+data)))), append(p.tokens, before+len(data)/4)
}

// bill reads from the cache and writes to it, as Anthropic's does.
func (p *prompt) bill(cache map[string]bool) {
	read, stored := 0, 0
	for _, mark := range p.marks {
		for n := max(mark-lookBack, 0); n <= mark; n++ {
			if cache[p.digests[n]] {
				read = max(read, p.tokens[n])
			}
		}
	}
	for _, mark := range p.marks {
		cache[p.digests[mark]], stored = true, p.tokens[mark]
	}
	p.usage = Args{"input_tokens": p.tokens[len(p.tokens)-1] - stored, "cache_creation_input_tokens": stored - read, "cache_read_input_tokens": read}
}

var callID = regexp.MustCompile(`^[\w-]+$`)

type turnOfMessages struct {
	Role    string
	Content blocks
}

// blocks may be given as one text.
type blocks []Args

func (b *blocks) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*b = blocks{{"type": "text", "text": text}}
		return nil
	}
	return json.Unmarshal(data, (*[]Args)(b))
}

// readMessages checks a request of the Messages API, and gives it the history that Chat Completions would have.
func (r *Request) readMessages(header http.Header) error {
	var body struct {
		MaxTokens     int `json:"max_tokens"`
		Tools, System []Args
		Messages      []turnOfMessages
	}
	if err := json.Unmarshal([]byte(r.Body), &body); err != nil {
		return err
	}
	// Claude Code puts system messages between the turns.
	body.Messages = slices.DeleteFunc(body.Messages, func(message turnOfMessages) bool { return message.Role == "system" })
	r.prompt, r.Messages = &prompt{}, nil
	for _, block := range append(body.Tools, body.System...) {
		if r.prompt.add(block); block["text"] != nil {
			r.Messages = append(r.Messages, Message{Role: "system", Content: block["text"]})
		}
	}
	ids := map[string]bool{}
	for n, message := range body.Messages {
		if (message.Role == "user") != (n%2 == 0) || len(message.Content) == 0 {
			return fmt.Errorf("message %d is empty or out of turn", n)
		}
		if err := r.readBlocks(message.Role, message.Content, ids); err != nil {
			return err
		}
	}
	if header.Get("Anthropic-Version") == "" || body.MaxTokens < 1 || len(body.Messages)%2 == 0 || len(r.prompt.marks) > maxMarks {
		return errors.New("a request needs anthropic-version, max_tokens, a user's message at its end, and at most four cache marks")
	}
	return nil
}

func (r *Request) readBlocks(role string, blocks []Args, ids map[string]bool) error {
	if role == "assistant" {
		r.Messages = append(r.Messages, Message{Role: role, Content: ""})
	}
	for _, block := range blocks {
		r.prompt.add(block)
		text, _ := block["text"].(string)
		id, _ := block["id"].(string)
		switch input, isObject := block["input"].(Args); {
		case block["type"] == "text" && strings.TrimSpace(text) == "":
			return errors.New("a text block is blank")
		case block["type"] == "tool_use" && (!isObject || ids[id] || !callID.MatchString(id)):
			return fmt.Errorf("call %q needs an object as input, and a new id of letters, digits, _ and -", id)
		case block["type"] == "tool_use":
			reply := &r.Messages[len(r.Messages)-1]
			ids[id], reply.ToolCalls = true, append(reply.ToolCalls, ToolCall{id, Call{fmt.Sprint(block["name"]), encode(input)}})
		case block["type"] == "tool_result":
			r.Messages = append(r.Messages, Message{Role: "tool", Content: block["content"], ToolCallID: fmt.Sprint(block["tool_use_id"])})
		case role == "assistant":
			reply := &r.Messages[len(r.Messages)-1]
			reply.Content = fmt.Sprint(reply.Content) + text
		case text != "":
			r.Messages = append(r.Messages, Message{Role: role, Content: text})
		}
	}
	return nil
}

// writeBlocks streams a reply in the Messages API. Its thinking is signed for the request that it answers.
func (r Reply) writeBlocks(ctx context.Context, w http.ResponseWriter, request Request, firstCall int) {
	send := func(kind string, fields Args) {
		fields["type"] = kind
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(fields))
		_ = http.NewResponseController(w).Flush() // the client may have gone
	}
	index := 0
	stream := func(start Args, deltas ...Args) {
		send("content_block_start", Args{"index": index, "content_block": start})
		for _, delta := range deltas {
			send("content_block_delta", Args{"index": index, "delta": delta})
		}
		send("content_block_stop", Args{"index": index})
		index++
	}
	usage, output := request.prompt.usage, any(20)
	if details, counted := r.Usage["prompt_tokens_details"].(Args); counted {
		cached := details["cached_tokens"].(int)
		usage, output = Args{"input_tokens": r.Usage["prompt_tokens"].(int) - cached, "cache_read_input_tokens": cached}, r.Usage["completion_tokens"]
	}
	usage["output_tokens"] = 1
	send("message_start", Args{"message": Args{"id": "msg_1", "type": "message", "role": "assistant", "model": request.Model, "content": []Args{}, "usage": usage}})
	if r.Reasoning != "" {
		stream(Args{"type": "thinking", "thinking": "", "signature": ""},
			Args{"type": "thinking_delta", "thinking": r.Reasoning}, Args{"type": "signature_delta", "signature": request.prompt.digest()})
	}
	if r.Text != "" {
		stream(Args{"type": "text", "text": ""}, Args{"type": "text_delta", "text": r.Text})
	}
	if !r.wait(ctx) {
		return
	}
	reason := "end_turn"
	for n, call := range r.Calls {
		reason = "tool_use"
		stream(Args{"type": "tool_use", "id": fmt.Sprintf("toolu_%d", firstCall+n), "name": call.Name, "input": Args{}},
			Args{"type": "input_json_delta", "partial_json": ""}, Args{"type": "input_json_delta", "partial_json": call.Arguments})
	}
	if r.Cut {
		reason = "max_tokens"
	}
	send("message_delta", Args{"delta": Args{"stop_reason": reason}, "usage": Args{"output_tokens": output}})
	send("message_stop", Args{})
}
