package openai

import (
	"encoding/json"
	"strings"

	"bottega/backend/internal/llm/fit"
	"bottega/backend/internal/llm/transport"
)

// reasoningBlocks puts streamed blocks of reasoning back together. A signature or ciphertext ends a block.
type reasoningBlocks []fit.Object

// add returns how many more bytes are held.
func (b *reasoningBlocks) add(fragments []fit.Object) (size int) {
	for _, fragment := range fragments {
		if !b.isContinuedBy(fragment) {
			*b, size = append(*b, fit.Object{}), size+256
		}
		last := (*b)[len(*b)-1]
		for name, value := range fragment {
			more, isText := value.(string)
			if isText && (name == "text" || name == "summary" || name == "thinking") {
				text, begun := last[name].(*strings.Builder)
				if !begun {
					text = &strings.Builder{}
				}
				text.WriteString(more)
				last[name], size = text, size+len(more)
			} else if before, has := last[name]; !has || value != nil && value != "" && string(fit.Quote(value)) != string(fit.Quote(before)) {
				last[name], size = value, size+len(name)+len(fit.Quote(value))
			}
		}
	}
	return size
}

func (b *reasoningBlocks) isContinuedBy(fragment fit.Object) bool {
	if len(*b) == 0 {
		return false
	}
	last := (*b)[len(*b)-1]
	signature, _ := last["signature"].(string)
	return signature == "" && last["data"] == nil && string(fit.Quote(last["type"])) == string(fit.Quote(fragment["type"]))
}

func (b *reasoningBlocks) joined() json.RawMessage {
	for _, block := range *b {
		for name, value := range block {
			if text, ok := value.(*strings.Builder); ok {
				block[name] = text.String()
			}
		}
	}
	return fit.Quote(b)
}

const openingTag, closingTag = "<think>", "</think>"

// thinkTags separates the reasoning that some servers leave at the start of a reply's text.
type thinkTags struct {
	held  string
	state tagState
}

type tagState int

const (
	atStart tagState = iota
	// untagged text may yet prove to be reasoning, since some templates put the opening tag in the prompt.
	untagged
	insideTags
	justClosed
	pastTags
)

func (t *thinkTags) add(piece string, reply *transport.Reply) {
	switch t.state {
	case atStart:
		t.held += piece
		start := strings.TrimLeft(t.held, " \r\n")
		if len(t.held) < 100 && len(start) < len(openingTag) && strings.HasPrefix(openingTag, start) {
			return
		}
		piece, t.held, t.state = t.held, "", untagged
		if rest, opened := strings.CutPrefix(start, openingTag); opened {
			piece, t.state = rest, insideTags
		}
		t.add(piece, reply)
	case untagged:
		from := max(len(reply.Text())-len(closingTag), 0)
		if reply.Say(piece); strings.Contains(reply.Text()[from:], closingTag) {
			t.closeUnopened(reply)
		}
	case insideTags:
		reasoning, text, closed := strings.Cut(t.held+piece, closingTag)
		t.held = ""
		if at := strings.LastIndexByte(reasoning, '<'); !closed && at >= 0 && strings.HasPrefix(closingTag, reasoning[at:]) {
			reasoning, t.held = reasoning[:at], reasoning[at:]
		}
		if reply.Think(reasoning); closed {
			t.state = justClosed
			t.add(text, reply)
		}
	case justClosed:
		if piece = strings.TrimLeft(piece, "\r\n"); piece != "" {
			t.state = pastTags
		}
		fallthrough
	case pastTags:
		reply.Say(piece)
	}
}

// closeUnopened treats the text before a closing tag as reasoning, unless the reply only mentions the tag.
func (t *thinkTags) closeUnopened(reply *transport.Reply) {
	before, after, _ := strings.Cut(reply.Text(), closingTag)
	line := before[strings.LastIndexByte(before, '\n')+1:]
	quoted := strings.Count(before, "```")%2 == 1 || strings.Count(line, "`")%2 == 1 ||
		strings.HasSuffix(line, ` "`) || strings.HasSuffix(line, " '")
	if t.state = pastTags; !quoted && !strings.Contains(before, openingTag) && (reply.Reasoning() == "" || strings.TrimSpace(before) == "") {
		reply.Rethink(before)
		t.state = justClosed
		t.add(after, reply)
	}
}

func (t *thinkTags) flush(reply *transport.Reply) {
	if t.state == insideTags {
		reply.Think(t.held)
	} else {
		reply.Say(t.held)
	}
}
