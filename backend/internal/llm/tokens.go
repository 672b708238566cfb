package llm

import (
	"cmp"
	"strings"

	"bottega/backend/event"
)

// Token counts are estimated from sizes, and corrected by Message.Scale. A tokenizer would
// be slow to load, and right for one family of models only.
const (
	// BytesPerToken is typical of English and of code.
	BytesPerToken = 4
	framingTokens = 12
	imageTokens   = 1500
)

// TextTokens estimates the tokens in text.
func TextTokens(text string) int { return (len(text) + BytesPerToken - 1) / BytesPerToken }

// Tokens estimates what the message adds to a request.
func (m Message) Tokens() int {
	tokens := framingTokens + TextTokens(m.Text) + imageTokens*len(m.Images)
	for _, call := range m.Calls {
		tokens += framingTokens + TextTokens(call.Name) + TextTokens(call.Arguments)
	}
	if len(m.Replay) == 0 { // ranging over an empty map would cost more than all the rest
		return tokens
	}
	for _, data := range m.Replay {
		tokens += len(data) / BytesPerToken / 2 // much of it is ciphertext, or dropped by the server
	}
	return tokens
}

// Tokens estimates what the tool adds to a request.
func (t ToolSpec) Tokens() int {
	return framingTokens + TextTokens(t.Description) + len(t.Parameters)/BytesPerToken
}

// Tokens estimates the size of the request.
func (r Request) Tokens() int {
	tokens := TextTokens(r.System)
	for _, tool := range r.Tools {
		tokens += tool.Tokens()
	}
	for n := range r.Messages {
		tokens += r.Messages[n].Tokens()
	}
	return tokens
}

// Clip keeps the start and the end of a text that is over limit bytes, with gap between them.
func Clip(text string, limit int, gap string) string {
	if len(text) <= limit {
		return text
	}
	half := max(limit-len(gap), 0) / 2
	return strings.ToValidUTF8(text[:half], "") + gap + strings.ToValidUTF8(text[len(text)-half:], "")
}

// Cost is what usage comes to in US dollars, or nil when the prices are unknown.
func (p Profile) Cost(usage event.Usage) *float64 {
	prices := p.Prices
	if p.LongPrices != nil && usage.Input > p.LongAbove {
		prices = p.LongPrices
	}
	if prices == nil {
		return nil
	}
	fresh := max(usage.Input-usage.CacheRead-usage.CacheWrite, 0)
	millionths := float64(fresh)*prices.Input + float64(usage.Output)*prices.Output +
		float64(usage.CacheRead)**cmp.Or(prices.CacheRead, &prices.Input) +
		float64(usage.CacheWrite)**cmp.Or(prices.CacheWrite, &prices.Input)
	return new(millionths / 1e6)
}
